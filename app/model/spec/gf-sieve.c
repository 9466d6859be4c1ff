#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-simd.h"
#include "model/spec/gf-sample-private.h"
#include "model/spec/gf-spec-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define TASK_ROWS 32768
#define COLUMNS_NAMED 5

/* Losing this share of the rows to missing cells may well bias what is left. */
#define WORRYING_SHARE 0.1

typedef struct
{
  const GfColumn *column;
  gint n_lost;
} Gap;

static gboolean
ensure_fates (GfSieve *self, GError **error)
{
  if (self->fates == NULL && (self->fates = gf_memory_new (guint8, self->n_rows + 1, error)))
    memset (self->fates, GF_FATE_USED, self->n_rows);
  return self->fates != NULL;
}

/* Checks every column that the expression reads, and notes those with missing cells, unless @noted
 * is NULL. */
static gboolean
find_gaps_of_expr (GfSieve *self, const GfTable *table, const GfExpr *expr, GHashTable *noted,
                   GError **error)
{
  for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
    {
      GfColumn *column = gf_table_find (table, *name, error);
      Gap gap = { column };

      if (column == NULL || !gf_column_check_usable (column, error))
        return FALSE;
      if (noted != NULL && gf_column_get_n_missing (column) > 0
          && !gf_expr_allows_missing (expr, *name) && g_hash_table_add (noted, column))
        g_array_append_val (self->gaps, gap);
    }
  return TRUE;
}

static gboolean
find_gaps (GfSieve *self, const GfTable *table, GfSpec *const *specs, guint n_specs, GError **error)
{
  g_autoptr (GHashTable) noted = g_hash_table_new (NULL, NULL);

  for (guint s = 0; s < n_specs; s++)
    {
      g_autoptr (GPtrArray) exprs = gf_spec_list_exprs (specs[s]);

      for (guint i = 0; i < exprs->len; i++)
        {
          const GfExpr *expr = exprs->pdata[i];
          gboolean is_end = specs[s]->up_to != NULL && (i == 0 || expr == specs[s]->up_to);

          if (!find_gaps_of_expr (self, table, expr, is_end ? NULL : noted, error))
            return FALSE;
          for (const char *const *name = gf_expr_get_columns (expr); *name != NULL; name++)
            if ((i > 0 || gf_family_has (specs[s]->family, GF_TRAIT_BINOMIAL))
                && gf_expr_get_type (expr) != GF_EXPR_CONDITION
                && !gf_column_check_exact (gf_table_lookup (table, *name), error))
              return FALSE;
        }
    }
  return TRUE;
}

static gboolean
apply_filter (GfSieve *self, const GfTable *table, GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) passes = gf_expr_evaluate (self->where, table, progress, error);
  const double *values;

  if (passes == NULL || !ensure_fates (self, error))
    return FALSE;
  values = gf_column_get_numbers (passes);
  g_return_val_if_fail (values != NULL || self->n_rows == 0, FALSE);

  for (gsize row = 0; row < self->n_rows; row++)
    self->fates[row] = isnan (values[row]) ? GF_FATE_UNDECIDED
                       : values[row] == 0  ? GF_FATE_FILTERED
                                           : GF_FATE_USED;
  return TRUE;
}

static gboolean
apply_exclusions (GfSieve *self, const GfRowSet *excluded, GError **error)
{
  for (guint32 row = gf_row_set_next (excluded, 0); row != GF_NO_ROW;
       row = gf_row_set_next (excluded, row + 1))
    {
      if (row >= self->n_rows)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("Row %s cannot be excluded: the table ends at row %s."),
                       gf_format_fixed (row + 1.0, 0).text,
                       gf_format_fixed ((double) self->n_rows, 0).text);
          return FALSE;
        }
      if (!ensure_fates (self, error))
        return FALSE;
      self->fates[row] = GF_FATE_EXCLUDED;
    }
  return TRUE;
}

GF_VECTORISED static int
mark_gap (const GfColumn *column, gsize first, gsize end, guint8 *restrict fates)
{
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  int n_lost = 0;

  for (gsize row = first; row < end; row++)
    {
      int is_missing = codes != NULL ? codes[row] == GF_NO_LEVEL : isnan (numbers[row]) != 0;
      int is_lost =
          is_missing & ((fates[row] == GF_FATE_USED) | (fates[row] == GF_FATE_INCOMPLETE));

      fates[row] = is_lost ? GF_FATE_INCOMPLETE : fates[row];
      n_lost += is_lost;
    }
  return n_lost;
}

static void
mark_gaps (gsize task, guint worker, gpointer data)
{
  GfSieve *self = data;
  gsize first = task * TASK_ROWS;

  for (guint i = 0; i < self->gaps->len; i++)
    {
      Gap *gap = &g_array_index (self->gaps, Gap, i);

      g_atomic_int_add (
          &gap->n_lost,
          mark_gap (gap->column, first, MIN (first + TASK_ROWS, self->n_rows), self->fates));
    }
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return ((const Gap *) b)->n_lost - ((const Gap *) a)->n_lost;
}

static gboolean
apply_gaps (GfSieve *self, GfProgress *progress, GError **error)
{
  if (!ensure_fates (self, error)
      || !gf_parallel_for ((self->n_rows + TASK_ROWS - 1) / TASK_ROWS, mark_gaps, self, progress,
                           error))
    return FALSE;
  g_array_sort (self->gaps, compare_gaps);
  while (self->gaps->len > 0 && g_array_index (self->gaps, Gap, self->gaps->len - 1).n_lost == 0)
    g_array_set_size (self->gaps, self->gaps->len - 1);
  return TRUE;
}

/* Drops the rows in which @size is 0, and @also too if that is given. */
static gboolean
apply_size (GfSieve *self, const GfTable *table, const GfExpr *size, const GfExpr *also,
            GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) first = gf_expr_evaluate (size, table, progress, error);
  g_autoptr (GfColumn) second = NULL;
  const double *a, *b;
  gboolean any = FALSE;

  if (first == NULL
      || (also != NULL && !(second = gf_expr_evaluate (also, table, progress, error))))
    return FALSE;
  a = gf_column_get_numbers (first);
  b = second != NULL ? gf_column_get_numbers (second) : a;

  /* A column of categories is left for the response to refuse. */
  for (gsize row = 0; a != NULL && b != NULL && row < self->n_rows; row++)
    if (a[row] == 0 && b[row] == 0 && (self->fates == NULL || self->fates[row] == GF_FATE_USED))
      {
        if (!ensure_fates (self, error))
          return FALSE;
        self->fates[row] = GF_FATE_WEIGHTLESS;
        any = TRUE;
      }
  if (any)
    g_ptr_array_add (self->weightless, g_strdup (gf_column_get_name (first)));
  if (any && second != NULL)
    g_ptr_array_add (self->weightless, g_strdup (gf_column_get_name (second)));
  return TRUE;
}

/* An interval may lack either end, but not both. */
static gboolean
apply_ends (GfSieve *self, const GfTable *table, const GfSpec *spec, GfProgress *progress,
            GError **error)
{
  g_autoptr (GfColumn) from = gf_expr_evaluate (spec->response->expr, table, progress, error);
  g_autoptr (GfColumn) to =
      from != NULL ? gf_expr_evaluate (spec->up_to, table, progress, error) : NULL;
  Gap gap = { gf_table_lookup (table, gf_expr_get_columns (spec->response->expr)[0]) };

  if (to == NULL || !ensure_fates (self, error))
    return FALSE;
  for (gsize row = 0; row < self->n_rows; row++)
    if (self->fates[row] == GF_FATE_USED && gf_column_is_missing (from, row)
        && gf_column_is_missing (to, row))
      {
        self->fates[row] = GF_FATE_INCOMPLETE;
        gap.n_lost++;
      }
  if (gap.n_lost > 0)
    g_array_append_val (self->gaps, gap);
  return TRUE;
}

static gboolean
apply_sizes (GfSieve *self, const GfTable *table, const GfSpec *spec, GfProgress *progress,
             GError **error)
{
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (GF_SPEC_ATTACHMENT (spec, i) != NULL && !gf_attachments[i].is_bound
        && !apply_size (self, table, GF_SPEC_ATTACHMENT (spec, i), NULL, progress, error))
      return FALSE;
  return spec->failures == NULL
         || apply_size (self, table, spec->response->expr, spec->failures, progress, error);
}

GfSieve *
gf_sieve_new (const GfTable *table, GfSpec *const *specs, guint n_specs, const GfExpr *where,
              const GfRowSet *excluded, GfProgress *progress, GError **error)
{
  g_autoptr (GfSieve) self = g_new0 (GfSieve, 1);

  self->n_rows = gf_table_get_n_rows (table);
  self->where = where;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (Gap));
  self->weightless = g_ptr_array_new_with_free_func (g_free);
  if (!find_gaps (self, table, specs, n_specs, error)
      || (where != NULL && !apply_filter (self, table, progress, error))
      || !apply_exclusions (self, excluded, error)
      || (self->gaps->len > 0 && !apply_gaps (self, progress, error)))
    return NULL;
  for (guint s = 0; s < n_specs; s++)
    if ((specs[s]->up_to != NULL && !apply_ends (self, table, specs[s], progress, error))
        || !apply_sizes (self, table, specs[s], progress, error))
      return NULL;

  self->counts[GF_FATE_USED] = self->n_rows;
  for (gsize row = 0; self->fates != NULL && row < self->n_rows; row++)
    if (self->fates[row] != GF_FATE_USED)
      self->counts[self->fates[row]]++;
  for (int fate = GF_FATE_USED + 1; fate < GF_N_FATES; fate++)
    self->counts[GF_FATE_USED] -= self->counts[fate];
  return g_steal_pointer (&self);
}

void
gf_sieve_free (GfSieve *self)
{
  g_free (self->fates);
  g_array_unref (self->gaps);
  g_ptr_array_unref (self->weightless);
  g_free (self);
}

GStrv
gf_sieve_list_incomplete (const GfSieve *self)
{
  GStrv names = g_new0 (char *, self->gaps->len + 1);

  for (guint i = 0; i < self->gaps->len; i++)
    names[i] = g_strdup (gf_column_get_name (g_array_index (self->gaps, Gap, i).column));
  return names;
}

static GPtrArray *
list_causes (const GfSieve *self, GfFate fate)
{
  GPtrArray *names = g_ptr_array_new ();

  if (fate == GF_FATE_WEIGHTLESS)
    g_ptr_array_extend (names, self->weightless, NULL, NULL);
  else if (fate == GF_FATE_INCOMPLETE)
    for (guint i = 0; i < self->gaps->len; i++)
      g_ptr_array_add (names,
                       (char *) gf_column_get_name (g_array_index (self->gaps, Gap, i).column));
  else if (fate != GF_FATE_EXCLUDED)
    for (const char *const *name = gf_expr_get_columns (self->where); *name != NULL; name++)
      g_ptr_array_add (names, (char *) *name);
  return names;
}

static char *
name_causes (const GfSieve *self, GfFate fate, const GPtrArray *names)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < MIN (names->len, COLUMNS_NAMED); i++)
    if (fate == GF_FATE_INCOMPLETE && names->len > 1)
      /* Translators: a column, and how many of its cells are missing. */
      g_ptr_array_add (
          items,
          /* Translators: a column, and its count of missing values. */
          g_strdup_printf (_ ("“%s” (%s)"), (char *) names->pdata[i],
                           gf_format_count (g_array_index (self->gaps, Gap, i).n_lost).text));
    else
      g_ptr_array_add (items, g_strdup_printf (_ ("“%s”"), (char *) names->pdata[i]));
  return gf_format_list ((const char *const *) items->pdata, names->len, COLUMNS_NAMED);
}

static char *
describe (const GfSieve *self, GfFate fate, const char *causes, const GArray *rows)
{
  gsize n = self->counts[fate];
  GfText count = gf_format_count ((double) n);
  g_autofree char *listed = NULL;

  switch (fate)
    {
    case GF_FATE_EXCLUDED:
      listed = gf_format_rows ((const guint32 *) rows->data, rows->len);
      return g_strdup_printf (
          /* Translators: a count, and a list of rows. */
          ngettext ("%s row was excluded by hand: %s.", "%s rows were excluded by hand: %s.", n),
          count.text, listed);
    case GF_FATE_FILTERED:
      /* Translators: a count, and the text of the filter. */
      return g_strdup_printf (ngettext ("%s row was left out by the filter %s.",
                                        "%s rows were left out by the filter %s.", n),
                              count.text, gf_expr_get_text (self->where));
    case GF_FATE_UNDECIDED:
      return g_strdup_printf (
          /* Translators: a count, and a list of columns. */
          ngettext ("%s row was left out because the filter has no value to go on in %s.",
                    "%s rows were left out because the filter has no value to go on in %s.", n),
          count.text, causes);
    case GF_FATE_INCOMPLETE:
      /* Translators: a count, and a list of columns. */
      return g_strdup_printf (ngettext ("%s row was left out because of a missing value in %s.",
                                        "%s rows were left out because of missing values in %s.",
                                        n),
                              count.text, causes);
    default:
      return g_strdup_printf (
          /* Translators: a count, and a list of columns. */
          ngettext ("%s row was left out because a 0 in %s makes it count for nothing.",
                    "%s rows were left out because a 0 in %s makes them count for nothing.", n),
          count.text, causes);
    }
}

static GfFinding *
make_finding (const GfSieve *self, GfFate fate)
{
  double share = (double) self->counts[fate] / (self->counts[fate] + self->counts[GF_FATE_USED]);
  gboolean worrying = fate == GF_FATE_INCOMPLETE && share >= WORRYING_SHARE;
  GfFinding *finding =
      gf_finding_new ("rows-dropped", worrying ? GF_SEVERITY_CAUTION : GF_SEVERITY_NOTE, "%s", "");
  g_autoptr (GPtrArray) names = list_causes (self, fate);
  g_autofree char *causes = name_causes (self, fate, names);

  for (guint i = 0; i < names->len; i++)
    gf_finding_add_column (finding, names->pdata[i]);

  /* A filter describes its rows better than a list of them would. */
  for (gsize row = 0; fate != GF_FATE_FILTERED && row < self->n_rows; row++)
    if (self->fates[row] == fate)
      gf_finding_add_row (finding, row);
  g_free (finding->text);
  finding->text = describe (self, fate, causes, finding->rows);
  finding->strength = share;
  return finding;
}

gboolean
gf_sieve_explain (const GfSieve *self, GPtrArray *findings, GError **error)
{
  g_autoptr (GString) refusal = NULL;

  for (int fate = GF_FATE_USED + 1; fate < GF_N_FATES; fate++)
    if (self->counts[fate] > 0)
      g_ptr_array_add (findings, make_finding (self, fate));
  if (self->counts[GF_FATE_USED] > 0)
    return TRUE;

  refusal = g_string_new (_ ("There are no rows to work with."));
  for (guint i = 0; i < findings->len; i++)
    g_string_append_printf (refusal, " %s", ((GfFinding *) findings->pdata[i])->text);
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL, refusal->str);
  return FALSE;
}
