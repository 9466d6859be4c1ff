#pragma once

#include "base/gf-error.h"

/* Uninitialised room for an array whose size the data decide; release it with g_free ().
 * When memory is short it refuses with GF_ERROR_LIMIT, where g_malloc () would abort. */
gpointer gf_memory_alloc (gsize count, gsize size, GError **error) G_GNUC_MALLOC;

#define gf_memory_new(type, count, error)                                                          \
  ((type *) gf_memory_alloc ((count), sizeof (type), (error)))

/* Refuses in the same way unless @n_doubles could be had now. For work that makes several square
 * matrices, some of them inside libraries that abort. */
gboolean gf_memory_check (double n_doubles, GError **error);

/* Says that memory is short, and returns FALSE. */
gboolean gf_memory_refuse (GError **error);
