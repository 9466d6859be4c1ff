#pragma once

#include "model/spec/gf-random-term.h"

/* The word before ~ that starts each part but the mean. */
extern const char *const gf_part_keywords[GF_N_PARTS];

/* The columns that can follow the response after a bar, as in y | trials (n). */
typedef struct
{
  const char *keyword;
  glong offset;      /* Of its GfExpr in the spec. */
  gboolean is_bound; /* Else it is a size, and a row where it is 0 does not count. */
} GfAttachment;

#define GF_N_ATTACHMENTS 7

extern const GfAttachment gf_attachments[GF_N_ATTACHMENTS];

#define GF_SPEC_ATTACHMENT(spec, i) G_STRUCT_MEMBER (GfExpr *, spec, gf_attachments[i].offset)

/* Says that there are too many coefficients, and returns FALSE. */
gboolean gf_spec_refuse_size (GError **error);

/* Every expression in the model, lent. */
GPtrArray *gf_spec_list_exprs (const GfSpec *self);

/* As a term is written, or for people, without backticks and without its reference level. */
char *gf_variable_write (const GfVariable *self, gboolean for_people);

/* Takes a reference to each variable, and leaves out repeats. */
GfTerm *gf_term_new (GfVariable *const *variables, guint n_variables);
void gf_term_unref (GfTerm *self);
gboolean gf_term_reads (const GfTerm *self, const char *column);

GfFormula *gf_formula_new (void);
GfFormula *gf_formula_copy (const GfFormula *self);
void gf_formula_free (GfFormula *self);

/* Puts main effects first, then interactions of two, and so on, as R does. */
void gf_formula_sort (GfFormula *self);

/* After an edit: sorts, drops repeated terms, and orders the variables in each as reading the
 * formula's text would. */
void gf_formula_tidy (GfFormula *self);

/* What the parsers of the two sides of ~ share. */
typedef struct
{
  GfSpec *spec;
  const GfTable *table; /* Or NULL. */
  GError **error;
} GfSpecParser;

gboolean gf_spec_parser_refuse (GfSpecParser *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The one argument of a call such as offset (), which must be a number that varies by row. */
GfExpr *gf_spec_parser_read_argument (GfSpecParser *self, const GfSyntax *call);
GfExpr *gf_spec_parser_read_number (GfSpecParser *self, const GfSyntax *node, const char *function);
GfVariable *gf_spec_parser_read_variable (GfSpecParser *self, const GfSyntax *node);

/* Adds the random terms of (effects | groups), given what stands before its bar. */
gboolean gf_spec_parser_read_grouping (GfSpecParser *self, const GfSyntax *node,
                                       const GfFormula *effects);

/* Fills in the parts of the spec from their right-hand sides, which may be NULL. */
gboolean gf_spec_parser_read_terms (GfSpecParser *self, const GfSyntax *const *sides);
