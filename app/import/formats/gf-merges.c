#include "import/formats/gf-merges.h"

/* Cells side by side, by the places of the first and the last. */
typedef struct
{
  guint64 first, last;
} Run;

static guint64
make_place (gsize row, gsize column)
{
  return (guint64) row << 32 | column;
}

static void
clear_merge (gpointer merge)
{
  g_free (((GfMerge *) merge)->field);
}

void
gf_merges_init (GfMerges *self)
{
  *self = (GfMerges){
    .all = g_array_new (FALSE, FALSE, sizeof (GfMerge)),
    .open = g_array_new (FALSE, FALSE, sizeof (GfMerge)),
    .runs = g_array_new (FALSE, FALSE, sizeof (Run)),
  };
  g_array_set_clear_func (self->open, clear_merge);
}

void
gf_merges_clear (GfMerges *self)
{
  g_array_unref (self->all);
  g_array_unref (self->open);
  g_array_unref (self->runs);
}

guint
gf_merges_find (const GfMerges *self, gsize column)
{
  guint low = 0, high = self->open->len;

  while (low < high)
    if (g_array_index (self->open, GfMerge, (low + high) / 2).right < column)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

/* Whether there has been a cell between two places. */
static gboolean
has_visited (const GfMerges *self, guint64 first, guint64 last)
{
  guint low = 0, high = self->runs->len;

  while (low < high)
    if (g_array_index (self->runs, Run, (low + high) / 2).last < first)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < self->runs->len && g_array_index (self->runs, Run, low).first <= last;
}

/* Of ranges that overlap, which no spreadsheet program allows, the first counts. */
static void
begin_due (GfMerges *self)
{
  for (; self->n_begun < self->all->len; self->n_begun++)
    {
      const GfMerge *merge = &g_array_index (self->all, GfMerge, self->n_begun);
      guint at = gf_merges_find (self, merge->left);

      if (merge->top > self->row)
        break;
      if (merge->bottom >= self->row
          && (at == self->open->len || g_array_index (self->open, GfMerge, at).left > merge->right))
        g_array_insert_vals (self->open, at, merge, 1);
    }
}

void
gf_merges_add (GfMerges *self, const GfMerge *merge)
{
  guint64 corner = make_place (merge->top, merge->left);

  if (merge->bottom < merge->top || merge->right < merge->left
      || (merge->bottom == merge->top && merge->right == merge->left))
    return;

  /* The commonest range, a title across empty cells, changes nothing. */
  self->late |= merge->bottom > merge->top
                    ? has_visited (self, corner, make_place (merge->bottom, merge->right))
                    : has_visited (self, corner + 1, make_place (merge->top, merge->right));
  g_array_append_vals (self->all, merge, 1);
  begin_due (self);
}

void
gf_merges_start_row (GfMerges *self, gsize row)
{
  self->row = row;
  for (guint i = self->open->len; i-- > 0;)
    if (g_array_index (self->open, GfMerge, i).bottom < row)
      g_array_remove_index (self->open, i);
  begin_due (self);
}

GfMerge *
gf_merges_visit (GfMerges *self, gsize left, gsize right)
{
  Run run = { make_place (self->row, left), make_place (self->row, right) };
  guint n_runs = self->runs->len, at = gf_merges_find (self, left);

  if (n_runs > 0 && g_array_index (self->runs, Run, n_runs - 1).last + 1 == run.first)
    g_array_index (self->runs, Run, n_runs - 1).last = run.last;
  else
    g_array_append_val (self->runs, run);

  if (at == self->open->len || g_array_index (self->open, GfMerge, at).left > left)
    return NULL;
  return &g_array_index (self->open, GfMerge, at);
}

static int
compare_tops (gconstpointer a, gconstpointer b)
{
  const GfMerge *first = a, *second = b;

  return (first->top > second->top) - (first->top < second->top);
}

void
gf_merges_rewind (GfMerges *self)
{
  g_array_sort (self->all, compare_tops);
  g_array_set_size (self->open, 0);
  g_array_set_size (self->runs, 0);
  self->n_begun = 0;
  self->row = 0;
}
