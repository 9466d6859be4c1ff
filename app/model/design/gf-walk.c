#include "model/design/gf-walk.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-subsample.h"

#define MOST_TASKS 64
#define LEAST_BLOCKS_IN_TASK 8
#define SUMS_IN_ALL ((gsize) 1 << 20)

typedef struct
{
  GfBlock *blocks[GF_N_PARTS];
  double *scratch;
} Workspace;

typedef struct
{
  const GfWalk *walk;
  GfProgress *progress;
  GfSubsample blocks;
  gsize n_tasks, spacing;
  double *sums;
  Workspace *workspaces;
} Pass;

static void
run_task (gsize task, guint worker, gpointer data)
{
  const Pass *pass = data;
  const GfWalk *walk = pass->walk;
  Workspace *space = &pass->workspaces[worker];
  double *sums = pass->sums + task * pass->spacing;
  gsize n_rows = walk->designs[0]->frame->n_rows;
  gsize end = (task + 1) * pass->blocks.n / pass->n_tasks;

  if (space->scratch == NULL)
    space->scratch = g_aligned_alloc (walk->scratch_width + 1, GF_STRIDE * sizeof (double), 64);
  memset (sums, 0, walk->n_sums * sizeof (double));

  for (gsize i = task * pass->blocks.n / pass->n_tasks;
       i < end && !gf_progress_is_cancelled (pass->progress); i++)
    {
      gsize first = gf_subsample_get (&pass->blocks, i) * GF_BLOCK;

      for (guint part = 0; part < GF_N_PARTS; part++)
        if (walk->designs[part] != NULL)
          {
            if (space->blocks[part] == NULL)
              space->blocks[part] = gf_block_new (walk->designs[part]);
            gf_block_load (space->blocks[part], first, MIN (GF_BLOCK, n_rows - first));
          }
      walk->visit (space->blocks, sums, space->scratch, walk->data);
    }
}

double *
gf_walk_run (const GfWalk *walk, GfProgress *progress, GError **error)
{
  gsize n_blocks = (walk->designs[0]->frame->n_rows + GF_BLOCK - 1) / GF_BLOCK;
  guint n_workers = gf_parallel_get_n_threads ();
  g_autofree Workspace *workspaces = g_new0 (Workspace, n_workers);
  g_autofree double *sums = NULL;
  Pass pass = { walk, progress,
                gf_subsample_of (n_blocks, MAX (n_blocks / MAX (walk->stride, 1), 1), 0),
                .workspaces = workspaces };
  gboolean done;

  /* Whole cache lines for each task, and fewer tasks when each needs a large matrix. */
  pass.spacing = (walk->n_sums / 8 + 1) * 8;
  pass.n_tasks = CLAMP (SUMS_IN_ALL / pass.spacing, 4, MOST_TASKS);
  pass.n_tasks =
      MIN (pass.n_tasks, pass.blocks.n / (walk->designs[0]->width < 64 ? LEAST_BLOCKS_IN_TASK : 2));

  /* Clearing and adding up a task's sums must not cost more than its rows do. */
  pass.n_tasks = MIN (
      pass.n_tasks,
      pass.blocks.n * GF_BLOCK
          * (16 + walk->designs[0]->encoding->n_dense * walk->designs[0]->encoding->n_dense / 16)
          / pass.spacing);
  pass.n_tasks = MAX (pass.n_tasks & ~(gsize) 1, 1);
  if ((pass.sums = sums = gf_memory_new (double, pass.n_tasks *pass.spacing, error)) == NULL)
    return NULL;

  gf_progress_spend (progress, 1);
  done = gf_parallel_for (pass.n_tasks, run_task, &pass, progress, error);
  for (guint worker = 0; worker < n_workers; worker++)
    {
      for (guint part = 0; part < GF_N_PARTS; part++)
        g_clear_pointer (&workspaces[worker].blocks[part], gf_block_free);
      g_aligned_free (workspaces[worker].scratch);
    }
  if (!done)
    return NULL;

  for (gsize task = 1; task < pass.n_tasks; task++)
    for (gsize i = 0; i < walk->n_sums; i++)
      sums[i] += sums[task * pass.spacing + i];
  return g_steal_pointer (&sums);
}
