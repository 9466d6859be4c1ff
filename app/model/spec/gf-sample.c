#include "model/spec/gf-sample.h"

#include "base/gf-memory.h"
#include "model/spec/gf-sample-private.h"

struct _GfSample
{
  GfTable *table;
  gsize n_rows;
  GBytes *rows; /* NULL when every row is used. */
  GStrv incomplete;
  GArray *weightless;
  GPtrArray *findings;
};

static GfSample *
sample_new (GfTable *table)
{
  GfSample *self = g_atomic_rc_box_new0 (GfSample);

  self->table = gf_table_ref (table);
  self->n_rows = gf_table_get_n_rows (table);
  self->findings = gf_findings_new ();
  self->weightless = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

static gboolean
keep_rows (GfSample *self, const GfSieve *sieve, GError **error)
{
  gsize n = sieve->counts[GF_FATE_USED];
  guint32 *rows;

  if (n == self->n_rows)
    return TRUE;
  /* The spare place lets the loop store before it knows whether the row is kept. */
  rows = gf_memory_new (guint32, n + 1, error);
  if (rows == NULL)
    return FALSE;
  for (gsize row = 0, i = 0; row < self->n_rows; row++)
    {
      rows[i] = row;
      i += sieve->fates[row] == GF_FATE_USED;
    }
  for (guint32 row = 0; self->weightless->len < sieve->counts[GF_FATE_WEIGHTLESS]; row++)
    if (sieve->fates[row] == GF_FATE_WEIGHTLESS)
      g_array_append_val (self->weightless, row);
  self->rows = g_bytes_new_take (rows, n * sizeof *rows);
  self->n_rows = n;
  return TRUE;
}

GfSample *
gf_sample_new (GfTable *table, GfSpec *const *specs, guint n_specs, const GfExpr *where,
               const GfRowSet *excluded, GfProgress *progress, GError **error)
{
  g_autoptr (GfSieve) sieve =
      gf_sieve_new (table, specs, n_specs, where, excluded, progress, error);
  g_autoptr (GfSample) self = NULL;

  if (sieve == NULL)
    return NULL;
  self = sample_new (table);
  self->incomplete = gf_sieve_list_incomplete (sieve);
  if (!gf_sieve_explain (sieve, self->findings, error) || !keep_rows (self, sieve, error))
    return NULL;
  return g_steal_pointer (&self);
}

GfSample *
gf_sample_new_subset (GfSample *self, const guint32 *positions, gsize n_positions)
{
  GfSample *subset = sample_new (self->table);
  guint32 *rows = g_new (guint32, n_positions + 1);
  gboolean is_whole = n_positions == subset->n_rows;

  for (gsize i = 0; i < n_positions; i++)
    is_whole &= (rows[i] = gf_sample_get_row (self, positions[i])) == i;
  subset->rows = g_bytes_new_take (rows, n_positions * sizeof *rows);
  if (is_whole)
    g_clear_pointer (&subset->rows, g_bytes_unref);
  subset->n_rows = n_positions;
  subset->incomplete = g_strdupv (self->incomplete);
  g_array_append_vals (subset->weightless, self->weightless->data, self->weightless->len);
  gf_findings_extend (subset->findings, self->findings);
  return subset;
}

GfSample *
gf_sample_ref (GfSample *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
sample_clear (gpointer data)
{
  GfSample *self = data;

  gf_table_unref (self->table);
  g_clear_pointer (&self->rows, g_bytes_unref);
  g_strfreev (self->incomplete);
  g_array_unref (self->weightless);
  g_ptr_array_unref (self->findings);
}

void
gf_sample_unref (GfSample *self)
{
  g_atomic_rc_box_release_full (self, sample_clear);
}

GfTable *
gf_sample_get_table (const GfSample *self)
{
  return self->table;
}

gsize
gf_sample_get_n_rows (const GfSample *self)
{
  return self->n_rows;
}

const guint32 *
gf_sample_get_rows (const GfSample *self)
{
  return self->rows != NULL ? g_bytes_get_data (self->rows, NULL) : NULL;
}

GBytes *
gf_sample_get_bytes (const GfSample *self)
{
  return self->rows;
}

guint32
gf_sample_get_row (const GfSample *self, gsize position)
{
  return self->rows != NULL ? gf_sample_get_rows (self)[position] : (guint32) position;
}

gboolean
gf_sample_equal (const GfSample *a, const GfSample *b)
{
  if (a->table != b->table || a->n_rows != b->n_rows)
    return FALSE;
  return a->rows == b->rows || g_bytes_equal (a->rows, b->rows);
}

const char *const *
gf_sample_get_incomplete_columns (const GfSample *self)
{
  return (const char *const *) self->incomplete;
}

const GPtrArray *
gf_sample_get_findings (const GfSample *self)
{
  return self->findings;
}

const GArray *
gf_sample_get_weightless (const GfSample *self)
{
  return self->weightless;
}
