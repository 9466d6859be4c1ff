#pragma once

#include "table/steps/gf-step.h"

typedef struct
{
  const GfTable *table;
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

  /* These get the words after the verb, whose number has been checked. The second may be NULL. */
  char *(*describe) (const char *const *words);
  void (*get_effect) (const char *const *words, GfStepEffect *effect);
} GfStepKind;

extern const GfStepKind gf_step_rename, gf_step_compute, gf_step_categories;
extern const GfStepKind gf_step_merge, gf_step_rename_level, gf_step_order;
extern const GfStepKind gf_step_set;

/* The code of the level, or GF_NO_LEVEL. */
gint32 gf_step_lookup_level (const GfColumn *column, const char *level);
