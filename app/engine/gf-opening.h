/* Reading an analysis, on another thread, before it replaces the one that is open. */
#pragma once

#include "engine/gf-keeper.h"
#include "engine/gf-table-edits.h"

typedef enum
{
  GF_OPEN_AFRESH,
  GF_OPEN_KEEP_MODELS, /* If the new table has every column that they use. */
} GfOpenMode;

typedef struct
{
  /* One of these three says what to open. The job fills in the recipe for the other two. */
  char *path;
  char *recovery;
  GfRecipe *recipe;

  GfOptions *import;
  GfOptions *defaults;
  GfOpenMode mode;

  /* What the job finds. */
  gboolean modified; /* It holds work that no saved analysis does. */
  char *mark;        /* Of its saved analysis, or NULL. */
  GfKeeper *keeper;  /* That it was recovered from, or NULL. */
  GfSource *source;  /* After a failure: what other import settings might yet read, or NULL. */
} GfOpening;

void gf_opening_free (GfOpening *self);

/* @run is on the analysis that is open, if any is. */
GfPrepared *gf_opening_run (GfOpening *self, GfRun *run, GError **error);
