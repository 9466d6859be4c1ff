/* An edit of a table, as text: a verb and its words, quoted as for a shell.
 *
 *   rename COLUMN NAME                  merge COLUMN LEVEL LEVEL...   (into the first)
 *   compute NAME EXPRESSION             rename-level COLUMN LEVEL NAME
 *   categories COLUMN                   order COLUMN LEVEL...         (the others follow)
 *   set COLUMN ROW VALUE                cut NAME COLUMN at NUMBER...
 *   label COLUMN LABEL [UNIT]           cut NAME COLUMN quantiles COUNT
 *   number-rows NAME                    stack GROUP VALUE COLUMN...
 *
 * Rows count from 1. A value is a level, a number with a decimal point or an ISO date, and is
 * empty for a missing cell. */
#pragma once

#include "base/gf-row-set.h"
#include "table/gf-table.h"

/* A new table, which shares with @table every column that the step leaves alone. */
GfTable *gf_step_apply (const char *step, GfTable *table, GfProgress *progress, GError **error);

/* Edits new @rows as the @steps edited @data, a table as it was read. Their labels take the data's
 * spelling, quantiles are the data's, and steps about columns that they lack are passed over. */
GfTable *gf_steps_apply_to_new_rows (const char *const *steps, GfTable *data, GfTable *rows,
                                     GfProgress *progress, GError **error);

/* The columns of the file whose cells end up in the column @name: several after stacking, and none
 * for a computed column. */
GStrv gf_steps_trace_column (const char *const *steps, const char *name);

/* Refuses a name that a renamed or a computed column cannot take. */
gboolean gf_step_check_name (const GfTable *table, const char *name, GError **error);

/* What the step does, as a sentence. */
char *gf_step_describe (const char *step);

/* A step from its words, which end with NULL; and back. */
char *gf_step_new (const char *verb, ...) G_GNUC_NULL_TERMINATED;
char *gf_step_join (const char *const *words);
GStrv gf_step_split (const char *step, GError **error);

/* The same step, or any text of that form, about the column @name instead of its own. */
char *gf_step_dup_for_column (const char *step, const char *name);

/* The steps that give the levels of @column the @names, one for each code, and then the @order,
 * which lists the codes. Levels that share a name are merged, at the place of the first. */
GStrv gf_step_plan_levels (const GfColumn *column, const char *const *names, const guint *order);

/* The step that puts the levels of @column in the order that they have in @model; or NULL if they
 * are in it already. */
char *gf_step_plan_order (const GfColumn *column, const GfColumn *model);

/* What a step means for the models, the filter and the other steps. Each is NULL if it does not
 * apply; the strings are lent by @words, which come from gf_step_split (). */
typedef struct
{
  const char *column;
  const char *new_name;          /* The column is renamed. */
  const char *const *old_levels; /* These levels, of which there are n_old_levels, */
  guint n_old_levels;
  const char *new_level;      /* become this one. */
  gboolean merges;            /* That level was there already. */
  gboolean creates;           /* The column is a new one. */
  const char *const *stacked; /* These columns, ended by NULL, */
  const char *stacked_as;     /* become this one. */
  gboolean is_for_data;       /* It makes no sense for other rows. */
  guint32 row;                /* The one row, counted from 0, that it changes; else GF_NO_ROW. */
} GfStepEffect;

GfStepEffect gf_step_get_effect (GStrv words);

/* The same correction, of another @row. */
char *gf_step_dup_for_row (const char *step, guint32 row);
