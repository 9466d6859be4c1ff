/* One pass over the rows of a design for each part, a block at a time, on all cores. The rows are
 * cut into tasks by their number alone, and the tasks' sums are added in order. */
#pragma once

#include "model/design/gf-block.h"

typedef struct
{
  const GfDesign *designs[GF_N_PARTS]; /* The first is not NULL. */
  guint stride;                        /* Above 1, only one of so many blocks is visited. */
  gsize n_sums;
  guint scratch_width; /* Of a panel that @visit may use as it likes. */
  void (*visit) (GfBlock *const *blocks, double *sums, double *scratch, gpointer data);
  gpointer data;
} GfWalk;

/* Hands over the sums; NULL if cancelled or short of memory. */
double *gf_walk_run (const GfWalk *walk, GfProgress *progress, GError **error);
