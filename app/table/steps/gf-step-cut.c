/* The step that cuts a number into bands: at given values, each of which begins a band; or at
 * quantiles, each of which ends one, as with R's cut (x, quantile (x)). */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_BANDS 100
#define LEAST_DIGITS 4
#define ALL_DIGITS 17

static gboolean
is_by_quantiles (const char *const *words)
{
  return g_str_equal (words[2], "quantiles");
}

static int
compare_cuts (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static GfColumn *
find_numbers (const GfTable *table, const char *name, GError **error)
{
  GfColumn *column = gf_table_find (table, name, error);

  if (column == NULL || !gf_column_check_usable (column, error)
      || !gf_column_check_exact (column, error))
    return NULL;
  if (gf_column_get_type (column) == GF_COLUMN_NUMBER)
    return column;

  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               _ ("“%s” does not hold numbers, so it cannot be cut into bands."), name);
  return NULL;
}

static gboolean
read_cuts (const GfStepInput *input, GArray *cuts, GError **error)
{
  for (const char *const *word = input->words + 3; *word != NULL; word++)
    {
      double cut = gf_step_parse_number (*word) + 0.0;

      if (isnan (cut))
        {
          g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                       _ ("“%s” is not a number, so no band can begin there."), *word);
          return FALSE;
        }
      if (!g_array_binary_search (cuts, &cut, compare_cuts, NULL))
        g_array_sort (g_array_append_val (cuts, cut), compare_cuts);
    }
  return TRUE;
}

/* Ties can leave fewer bands than were asked for, since no band is left without rows. */
static gboolean
find_quantiles (const GfColumn *column, guint n_bands, GArray *cuts, GfProgress *progress,
                GError **error)
{
  const double *values = gf_column_get_numbers (column);
  gsize n = gf_column_get_n_rows (column) - gf_column_get_n_missing (column), n_below = 0;
  g_autofree guint32 *order =
      gf_sort_order (values, gf_column_get_n_rows (column), progress, error);
  g_autofree double *sorted = order != NULL ? gf_memory_new (double, n, error) : NULL;

  if (sorted == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    sorted[i] = values[order[i]];

  for (guint band = 1; band < n_bands && n > 0; band++)
    {
      double cut = gf_sorted_quantile (sorted, n, (double) band / n_bands);
      gsize n_before = n_below;

      while (n_below < n && sorted[n_below] <= cut)
        n_below++;
      if (n_below > n_before && n_below < n)
        g_array_append_val (cuts, cut);
    }
  if (cuts->len == 0)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("Too many rows of “%s” share one value for it to be cut into equal groups. Cut "
                    "it at values that you choose."),
                 gf_column_get_name (column));
  return cuts->len > 0;
}

static gboolean
find_cuts (const GfStepInput *input, GArray *cuts, GError **error)
{
  const GfColumn *column = find_numbers (input->data, input->words[1], error);
  guint64 n_bands;

  if (column == NULL)
    return FALSE;
  if (g_str_equal (input->words[2], "at"))
    return read_cuts (input, cuts, error);
  if (is_by_quantiles (input->words) && input->n_words == 4
      && g_ascii_string_to_unsigned (input->words[3], 10, 2, MOST_BANDS, &n_bands, NULL))
    return find_quantiles (column, (guint) n_bands, cuts, input->progress, error);

  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               /* Translators: keep “at” and “quantiles” as they are. */
               _ ("After the column comes “at” with the values to cut at, or “quantiles” with a "
                  "number of groups from 2 to %d."),
               MOST_BANDS);
  return FALSE;
}

/* Levels go into model text and files, so they never follow the locale. */
static GfText
format_cut (double cut, int digits)
{
  char format[8], rounded[G_ASCII_DTOSTR_BUF_SIZE];

  if (digits >= ALL_DIGITS)
    return gf_format_exact (cut);
  g_snprintf (format, sizeof format, fabs (cut) >= pow (10, digits) ? "%%.0f" : "%%.%dg", digits);
  return gf_format_exact (fabs (cut) < 1e15 ? g_ascii_strtod (
                              g_ascii_formatd (rounded, sizeof rounded, format, cut), NULL)
                                            : cut);
}

/* The fewest that tell the cuts apart. */
static int
choose_digits (const double *cuts, guint n_cuts)
{
  int digits = LEAST_DIGITS;

  for (guint i = 1; i < n_cuts && digits < ALL_DIGITS; i++)
    if (g_str_equal (format_cut (cuts[i - 1], digits).text, format_cut (cuts[i], digits).text))
      {
        digits++;
        i = 0;
      }
  return digits;
}

static GPtrArray *
name_bands (const double *cuts, guint n_cuts, gboolean quantiles)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  int digits = quantiles ? choose_digits (cuts, n_cuts) : ALL_DIGITS;

  g_ptr_array_add (names,
                   g_strconcat (quantiles ? "≤" : "<", format_cut (cuts[0], digits).text, NULL));
  for (guint i = 1; i < n_cuts; i++)
    g_ptr_array_add (names, g_strdup_printf (quantiles ? ">%s–%s" : "%s–<%s",
                                             format_cut (cuts[i - 1], digits).text,
                                             format_cut (cuts[i], digits).text));
  g_ptr_array_add (
      names, g_strconcat (quantiles ? ">" : "≥", format_cut (cuts[n_cuts - 1], digits).text, NULL));
  return names;
}

static GfColumn *
make_bands (const GfStepInput *input, const GfColumn *column, const double *cuts, guint n_cuts,
            GError **error)
{
  gboolean quantiles = is_by_quantiles (input->words);
  const double *values = gf_column_get_numbers (column);
  gsize n_rows = gf_column_get_n_rows (column);
  gint32 *codes = gf_memory_new (gint32, n_rows, error);
  g_autoptr (GPtrArray) names = name_bands (cuts, n_cuts, quantiles);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) bands = NULL;
  g_autoptr (GfColumn) labelled = NULL;

  if (codes == NULL)
    return NULL;
  for (gsize row = 0; row < n_rows; row++)
    {
      codes[row] = isnan (values[row]) ? GF_NO_LEVEL : 0;
      for (guint i = 0; i < n_cuts; i++)
        codes[row] += quantiles ? values[row] > cuts[i] : values[row] >= cuts[i];
    }

  bytes = g_bytes_new_take (codes, n_rows * sizeof *codes);
  bands = gf_column_new_categories (input->words[0], bytes, (const char *const *) names->pdata,
                                    names->len);
  labelled = gf_column_new_labelled (bands, NULL, gf_column_get_unit (column));
  return gf_column_new_ordered (labelled, TRUE);
}

static GfColumn *
apply_cut (const GfStepInput *input, GError **error)
{
  const GfColumn *column = find_numbers (input->table, input->words[1], error);
  g_autoptr (GArray) cuts = g_array_new (FALSE, FALSE, sizeof (double));

  if (column == NULL || !find_cuts (input, cuts, error))
    return NULL;
  return make_bands (input, column, (const double *) cuts->data, cuts->len, error);
}

static char *
describe_cut (const char *const *words)
{
  guint n_cuts = g_strv_length ((GStrv) words + 3);
  g_autofree char *cuts = gf_format_list (words + 3, n_cuts, MOST_BANDS);

  if (is_by_quantiles (words))
    /* Translators: the new column, the old one, and a number that is 2 or more. */
    return g_strdup_printf (_ ("“%s” was made by cutting “%s” at its quantiles into %s groups."),
                            words[0], words[1], words[3]);
  /* Translators: the new column, the old one, and a list of numbers. */
  return g_strdup_printf (_ ("“%s” was made by cutting “%s” at %s."), words[0], words[1], cuts);
}

const GfStepKind gf_step_cut = {
  .verb = "cut",
  .least_words = 4,
  .most_words = MOST_BANDS + 2,
  .creates = TRUE,
  .apply = apply_cut,
  .describe = describe_cut,
};
