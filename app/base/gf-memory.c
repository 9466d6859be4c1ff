#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((gsize) 2 << 20)
#define CACHE_LINE 64

gboolean
gf_memory_refuse (GError **error)
{
  g_set_error_literal (
      error, GF_ERROR, GF_ERROR_LIMIT,
      _ ("There is not enough memory. Close other programs, or use fewer rows or columns."));
  return FALSE;
}

gpointer
gf_memory_alloc (gsize count, gsize size, GError **error)
{
  gpointer memory = NULL;
  gsize bytes = 0;

  if (!g_size_checked_mul (&bytes, MAX (count, 1), size)
      || posix_memalign (&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
    {
      gf_memory_refuse (error);
      return NULL;
    }

#ifdef MADV_HUGEPAGE
  /* Faulting small pages in costs more than filling them. */
  if (bytes >= HUGE_PAGE)
    madvise (memory, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE);
#endif

  return memory;
}

gboolean
gf_memory_check (double n_doubles, GError **error)
{
  g_autofree double *room = gf_memory_new (double, (gsize) n_doubles, error);

  return room != NULL;
}
