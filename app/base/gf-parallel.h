/* Work shared between the cores. Callers fix the size of their tasks and merge in task order,
 * so that the number of threads never changes a digit. */
#pragma once

#include "base/gf-progress.h"

/* @worker is below gf_parallel_get_n_threads (), and no two running tasks of a call share one. */
typedef void (*GfTaskFunc) (gsize task, guint worker, gpointer data);

/* 0 means one for each core. Set it while no work is running. */
void gf_parallel_set_n_threads (guint n_threads);
guint gf_parallel_get_n_threads (void);

/* Runs tasks 0 to @n_tasks - 1 and waits for them. A call from within a task runs on that thread
 * alone. Returns FALSE if @progress was cancelled; some tasks have then not run. */
gboolean gf_parallel_for (gsize n_tasks, GfTaskFunc func, gpointer data, GfProgress *progress,
                          GError **error);

/* The same for a few long and unlike tasks. Each may still share its work between the cores, and
 * the others fill in while it does not. */
gboolean gf_parallel_overlap (gsize n_tasks, GfTaskFunc func, gpointer data, GfProgress *progress,
                              GError **error);
