#pragma once

#include "engine/gf-run.h"

/* A cache key: the key of the file as read, then a digest of all else that the result depends on.
 */
typedef struct
{
  char text[96];
} GfKey;

typedef struct
{
  GfSpec *spec; /* This and the sample are lent, and NULL until asked for. */
  char *text;   /* The spec's. */
  GfSample *sample;
  GfKey fit_key; /* Of the fit last asked for. */
  char *refusal;
} GfRunModel;

struct _GfRun
{
  GfCache *cache;
  GPtrArray *lease;
  GfRecipe *recipe;
  GfProgress *progress;
  GfTable *new_rows;

  GfTable *table; /* Lent. Once it is there, so are the first two keys. */
  GfKey file_key, table_key;
  GfExpr *where; /* The filter, less any rows that are set aside; */
  GfExpr *aside; /* and those rows, within the filter. */
  char *validation_refusal;
  GfKey rows_key; /* Empty until the filter has been parsed. */

  GfRunModel models[GF_MAX_MODELS];        /* By slot. */
  GfViewModel alone[GF_MAX_MODELS];        /* By slot. */
  GfViewModel side_by_side[GF_MAX_MODELS]; /* In the recipe's order. */
};

/* What every key of the recipe's results begins with. */
GfKey gf_key_for_file (const GfRecipe *recipe);

/* The key of what is made from @parent and the further texts, which end with NULL. */
GfKey gf_key_derive (const GfKey *parent, ...) G_GNUC_NULL_TERMINATED;

/* Makes the table, the filter and the rows key ready. */
gboolean gf_run_prepare_rows (GfRun *self, GError **error);

/* Once the rows are ready. A file that cannot be read is no error here, but a refusal in them. */
GfTestRows gf_run_get_test_rows (GfRun *self);
