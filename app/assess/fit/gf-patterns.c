#include "assess/fit/gf-patterns.h"

#include "base/gf-memory.h"

#define EMPTY G_MAXUINT32
#define LOOK_AHEAD 16
#define CHECK_EVERY (1 << 18)

static void
free_patterns (GfPatterns *self)
{
  g_free (self->of_row);
  g_free (self->first);
  g_free (self->sizes);
  g_free (self->means);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPatterns, free_patterns)

/* An open-addressed table of first rows. Two of even 50 million different rows share a 64-bit hash
 * with a chance of 1 in 15,000, and pooling one such pair would not move any test. */
static gboolean
number_patterns (GfPatterns *self, const guint64 *hashes, gsize n, GfProgress *progress,
                 GError **error)
{
  gsize mask = ((gsize) 1 << g_bit_storage (n + n / 2)) - 1;
  g_autofree guint32 *slots = gf_memory_new (guint32, mask + 1, error);

  if (slots == NULL)
    return FALSE;
  memset (slots, 0xff, (mask + 1) * sizeof *slots);
  for (gsize i = 0; i < n; i++)
    {
      gsize slot = gf_random_mix (hashes[i]) & mask;

      if (i % CHECK_EVERY == 0 && !gf_progress_check (progress, error))
        return FALSE;
      if (i + LOOK_AHEAD < n)
        __builtin_prefetch (&slots[gf_random_mix (hashes[i + LOOK_AHEAD]) & mask]);
      while (slots[slot] != EMPTY && hashes[slots[slot]] != hashes[i])
        slot = (slot + 1) & mask;
      if (slots[slot] == EMPTY)
        {
          slots[slot] = i;
          self->first[self->n_patterns] = i;
          self->of_row[i] = self->n_patterns++;
        }
      else
        self->of_row[i] = self->of_row[slots[slot]];
    }
  return TRUE;
}

static double
get_row_size (const GfResponse *response, gsize i)
{
  return gf_response_get_size (response, i) * gf_response_get_freq (response, i);
}

static void
pool_rows (GfPatterns *self, const GfResponse *response)
{
  for (gsize i = 0; i < response->n_rows; i++)
    {
      guint32 pattern = self->of_row[i];
      double size = get_row_size (response, i);

      if (self->first[pattern] == i)
        {
          self->sizes[pattern] = size;
          self->means[pattern] = gf_response_get_value (response, i);
        }
      else if (size > 0)
        {
          /* A running mean, which stays exact while the responses agree. */
          self->sizes[pattern] += size;
          self->means[pattern] += (gf_response_get_value (response, i) - self->means[pattern])
                                  * (size / self->sizes[pattern]);
        }
    }
}

static gpointer
compute_patterns (gpointer data, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (data);
  g_autoptr (GfPatterns) self = g_new0 (GfPatterns, 1);
  g_autofree guint64 *hashes =
      gf_design_hash_rows (gf_fit_get_design (data, GF_PART_MEAN), progress, error);

  if (hashes == NULL || (self->of_row = gf_memory_new (guint32, response->n_rows, error)) == NULL
      || (self->first = gf_memory_new (guint32, response->n_rows, error)) == NULL
      || !number_patterns (self, hashes, response->n_rows, progress, error))
    return NULL;
  g_clear_pointer (&hashes, g_free);
  self->response = response;
  if (self->n_patterns == response->n_rows)
    {
      g_clear_pointer (&self->of_row, g_free);
      g_clear_pointer (&self->first, g_free);
      return g_steal_pointer (&self);
    }

  if ((self->sizes = gf_memory_new (double, self->n_patterns, error)) == NULL
      || (self->means = gf_memory_new (double, self->n_patterns, error)) == NULL)
    return NULL;

  pool_rows (self, response);
  return g_steal_pointer (&self);
}

const GfPatterns *
gf_fit_get_patterns (const GfFit *fit, GfProgress *progress, GError **error)
{
  return gf_memo_get (gf_fit_get_memo (fit), "patterns", compute_patterns, (gpointer) fit,
                      (GDestroyNotify) free_patterns, progress, error);
}

gsize
gf_patterns_find (const GfPatterns *self, gsize row)
{
  return self->of_row != NULL ? self->of_row[row] : row;
}

gsize
gf_patterns_get_first (const GfPatterns *self, gsize pattern)
{
  return self->first != NULL ? self->first[pattern] : pattern;
}

double
gf_patterns_get_size (const GfPatterns *self, gsize pattern)
{
  return self->sizes != NULL ? self->sizes[pattern] : get_row_size (self->response, pattern);
}

double
gf_patterns_get_mean (const GfPatterns *self, gsize pattern)
{
  return self->means != NULL ? self->means[pattern]
                             : gf_response_get_value (self->response, pattern);
}
