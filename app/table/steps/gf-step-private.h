#pragma once

#include "table/steps/gf-step.h"

typedef struct
{
  const GfTable *table;
  const GfTable *data;      /* What is learnt, such as quantiles, is learnt from this one. */
  GfColumn *column;         /* NULL for a step that creates one. */
  const char *const *words; /* The column's name, then the rest. */
  guint n_words;
  GfProgress *progress;
} GfStepInput;

typedef struct
{
  const char *verb; /* Saved in analyses: never renamed, never translated. */
  guint least_words, most_words;
  gboolean creates;

  /* Returns the column that takes the place of the input's, or that is added. */
  GfColumn *(*apply) (const GfStepInput *input, GError **error);

  /* In its stead, for a step that changes the rows. */
  GfTable *(*reshape) (const GfStepInput *input, GError **error);

  /* These get the words after the verb, whose number has been checked. The second may be NULL. */
  char *(*describe) (const char *const *words);
  void (*get_effect) (const char *const *words, GfStepEffect *effect);
} GfStepKind;

extern const GfStepKind gf_step_rename, gf_step_compute, gf_step_categories;
extern const GfStepKind gf_step_merge, gf_step_rename_level, gf_step_order;
extern const GfStepKind gf_step_set, gf_step_label, gf_step_number_rows, gf_step_cut, gf_step_stack;

/* gf_step_apply (), with the @data of a GfStepInput. */
GfTable *gf_step_apply_like (const char *step, GfTable *table, const GfTable *data,
                             GfProgress *progress, GError **error);

/* The code of the level, or GF_NO_LEVEL. */
gint32 gf_step_lookup_level (const GfColumn *column, const char *level);

/* A number with a decimal point, or NAN. */
double gf_step_parse_number (const char *text);

/* Such as “a”, “b” and 5 more, from @words that end with NULL. */
char *gf_step_dup_quoted_list (const char *const *words);

/* A copy of a finding, with no rows, that concerns the column @name instead, or none. */
GfFinding *gf_step_redirect_finding (const GfFinding *finding, const char *text, const char *name);
