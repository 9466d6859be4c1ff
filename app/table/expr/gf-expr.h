/* Arithmetic and conditions on columns, as in model text, filters and computed columns. Immutable.
 */
#pragma once

#include "base/gf-progress.h"
#include "table/expr/gf-syntax.h"
#include "table/gf-table.h"

typedef struct _GfExpr GfExpr;

typedef enum
{
  GF_EXPR_NUMBER,
  GF_EXPR_DATE,
  GF_EXPR_CONDITION,
  GF_EXPR_CATEGORY, /* Only ever a bare column. */
} GfExprType;

/* Names are checked against @table, and take its spelling; with NULL, they are taken as typed. */
GfExpr *gf_expr_parse (const char *text, const GfTable *table, GError **error);

/* The same, but refuses what is not a condition, such as `age + 1`. */
GfExpr *gf_expr_parse_filter (const char *text, const GfTable *table, GError **error);

/* The same for part of a larger text. Brackets or I () round the whole are dropped. */
GfExpr *gf_expr_new_from_syntax (const GfSyntax *syntax, const GfTable *table, GError **error);

GfExpr *gf_expr_new_column (const char *name);

/* @function is one that takes a single number: "log", "sqrt", "exp"... */
GfExpr *gf_expr_new_call (const char *function, const GfExpr *argument);

/* A copy that reads the column @to wherever @self reads @from. */
GfExpr *gf_expr_new_renamed (const GfExpr *self, const char *from, const char *to);

/* A copy in which @column is compared with the label @to wherever it was with @from. */
GfExpr *gf_expr_new_relabelled (const GfExpr *self, const char *column, const char *from,
                                const char *to);

GfExpr *gf_expr_ref (GfExpr *self);
void gf_expr_unref (GfExpr *self);

/* Canonical text, which parses back to the same expression. */
const char *gf_expr_get_text (const GfExpr *self);
const GfSyntax *gf_expr_get_syntax (const GfExpr *self);

/* As found in the table that it was parsed with; with none, a column counts as a number. */
GfExprType gf_expr_get_type (const GfExpr *self);

/* The column's name if the expression is nothing but a column, else NULL. */
const char *gf_expr_get_column (const GfExpr *self);

/* The distinct columns that it reads, ended by NULL. */
const char *const *gf_expr_get_columns (const GfExpr *self);

/* Whether it asks is.na (@column), and so has a use for the rows where that is missing. */
gboolean gf_expr_allows_missing (const GfExpr *self, const char *column);

/* A value for every row of @table; a bare column is returned as it is. A condition gives 0 or 1.
 * The value is missing where an input is missing or the result is undefined, as for log (0).
 * A column that waits for a decision is refused. */
GfColumn *gf_expr_evaluate (const GfExpr *self, const GfTable *table, GfProgress *progress,
                            GError **error);

/* For an expression of one number column: its value and its derivative at @x. */
double gf_expr_apply (const GfExpr *self, double x, double *slope);

/* The other way: the @x at which it equals @value, or NAN if there is no single one. */
double gf_expr_invert (const GfExpr *self, double value);

/* The code of a typed label, which may differ in letter case if that leaves no doubt.
 * An unknown one is refused, and gives GF_NO_LEVEL. */
gint32 gf_expr_find_level (const GfColumn *column, const char *label, GError **error);

/* For writing expressions: a column's name, in backticks if it needs them; and a level or a date
 * in double quotes. A filter reads like `age >= 20 & race %in% c("a", "b") & !is.na(lwt)`. */
char *gf_expr_quote_name (const char *name);
char *gf_expr_quote_string (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfExpr, gf_expr_unref)
