#pragma once

#include "base/gf-error.h"

/* Uninitialised room for an array whose size the data decide; release it with g_free ().
 * When memory is short it refuses with GF_ERROR_LIMIT, where g_malloc () would abort. */
gpointer gf_memory_alloc (gsize count, gsize size, GError **error) G_GNUC_MALLOC;

#define gf_memory_new(type, count, error)                                                          \
  ((type *) gf_memory_alloc ((count), sizeof (type), (error)))
