/* A response whose values are levels, and any shares that are expected of them. */
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"
#include "model/response/gf-response-private.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMED 8

/* The distinct numbers or codes, rising, each with a row of the table that has it. */
typedef struct
{
  const double *numbers;
  const gint32 *codes;
  guint n;
  double values[GF_MOST_LEVELS + 1];
  guint32 rows[GF_MOST_LEVELS + 1];
} Distinct;

static inline double
get_value (const Distinct *self, gsize row)
{
  return self->numbers != NULL ? self->numbers[row] : self->codes[row];
}

/* With no branch on the data, which come in any order. */
static inline guint
find_position (const Distinct *self, double value)
{
  guint position = 0;

  for (guint k = 0; k < self->n; k++)
    position += self->values[k] < value;
  return position;
}

/* With NULL for @rows, the first @n. It stops once there are too many values. */
static void
add_rows (Distinct *self, const guint32 *rows, gsize n)
{
  for (gsize i = 0; i < n && self->n <= GF_MOST_LEVELS; i++)
    {
      guint32 row = rows != NULL ? rows[i] : i;
      double value = get_value (self, row);
      guint position = find_position (self, value);

      if ((position < self->n && self->values[position] == value) || isnan (value))
        continue;
      for (guint k = self->n++; k > position; k--)
        {
          self->values[k] = self->values[k - 1];
          self->rows[k] = self->rows[k - 1];
        }
      self->values[position] = value;
      self->rows[position] = row;
    }
}

/* Levels go into model text, so they never follow the locale. */
static GPtrArray *
name_levels (const Distinct *distinct, const GfColumn *column)
{
  GPtrArray *levels = g_ptr_array_new_null_terminated (distinct->n, g_free, TRUE);

  for (guint k = 0; k < distinct->n; k++)
    g_ptr_array_add (levels, gf_column_get_type (column) == GF_COLUMN_NUMBER
                                 ? g_strdup (gf_format_exact (distinct->values[k] + 0.0).text)
                                 : gf_column_dup_text (column, distinct->rows[k]));
  return levels;
}

static gboolean
are_rising_numbers (const GPtrArray *levels)
{
  double last = -HUGE_VAL;

  for (guint k = 0; k < levels->len; k++)
    {
      char *end;
      double value = g_ascii_strtod (levels->pdata[k], &end);

      if (*end != '\0' || !(value > last))
        return FALSE;
      last = value;
    }
  return TRUE;
}

static gboolean
check_order (const GfSpec *spec, const GfColumn *column, const GPtrArray *levels, GError **error)
{
  g_autofree char *list = NULL;

  if (gf_column_get_type (column) != GF_COLUMN_CATEGORY || gf_column_is_ordered (column)
      || levels->len == 2 || are_rising_numbers (levels))
    return TRUE;
  list = gf_format_list ((const char *const *) levels->pdata, levels->len, MOST_NAMED);
  g_set_error (error, GF_ERROR, GF_ERROR_AMBIGUOUS,
               /* Translators: the response, and a list of its levels. */
               _ ("An ordinal model needs the levels of “%s” in order, and nothing says that they "
                  "are: %s. Put them in order from lowest to highest (in the sidebar, or by naming "
                  "them all in an “order” step), or use the multinomial family."),
               spec->response->label, list);
  return FALSE;
}

/* Puts the reference level first, and returns where it was. */
static gboolean
move_reference (const GfSpec *spec, GPtrArray *levels, guint *position, GError **error)
{
  const char *reference = spec->response->reference;

  if (reference == NULL || gf_family_has (spec->family, GF_TRAIT_ORDERED))
    return TRUE;
  if (g_ptr_array_find_with_equal_func (levels, reference, g_str_equal, position))
    {
      g_ptr_array_insert (levels, 0, g_ptr_array_steal_index (levels, *position));
      return TRUE;
    }
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               _ ("“%s” has no level “%s” in the rows used. Choose another reference level."),
               spec->response->label, reference);
  return FALSE;
}

/* A level that is expected and never seen has a count of 0. */
static double *
read_shares (const GfSpec *spec, GPtrArray *levels, GError **error)
{
  const GArray *given = spec->clauses[GF_CLAUSE_EXPECT];
  g_autofree double *shares = g_new (double, levels->len + given->len);
  double total = 0;

  for (guint k = 0; k < given->len; k++)
    if (!g_ptr_array_find_with_equal_func (levels, g_array_index (given, GfNamedNumber, k).name,
                                           g_str_equal, NULL))
      g_ptr_array_add (levels, g_strdup (g_array_index (given, GfNamedNumber, k).name));
  for (guint k = 0; k < levels->len; k++)
    total += shares[k] =
        given->len > 0 ? gf_spec_lookup_number (spec, GF_CLAUSE_EXPECT, levels->pdata[k]) : 1;
  for (guint k = 0; k < levels->len; k++)
    if (!(shares[k] > 0) || shares[k] < 1e-12 * total)
      {
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     /* Translators: the response, and one of its levels. */
                     _ ("Each level of “%s” needs an expected share above 0, and “%s” has none. "
                        "Give it one, or leave its rows out."),
                     spec->response->label, (const char *) levels->pdata[k]);
        return NULL;
      }
  for (guint k = 0; k < levels->len; k++)
    shares[k] /= total;
  return g_steal_pointer (&shares);
}

static gboolean
check_count (const GfSpec *spec, const GPtrArray *levels, GError **error)
{
  if (levels->len == 1)
    gf_response_refuse_constant (spec, levels->pdata[0], error);
  else if (levels->len > GF_MOST_LEVELS)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family such as "Ordinal", a count, and the response. */
                 _ ("The %s family takes up to %d levels, and “%s” has more. Merge levels or cut "
                    "the values into bands on the Data page, or choose another family."),
                 _ (spec->family->title), GF_MOST_LEVELS, spec->response->label);
  return levels->len > 1 && levels->len <= GF_MOST_LEVELS;
}

gboolean
gf_response_read_levels (GfResponse *self, const GfSpec *spec, const GfSample *sample,
                         GfProgress *progress, GError **error)
{
  g_autoptr (GfColumn) column =
      gf_model_frame_evaluate (spec->response->expr, sample, progress, error);
  gboolean has_shares = spec->clauses[GF_CLAUSE_EXPECT] != NULL;
  const guint32 *rows = gf_sample_get_rows (sample);
  const GArray *weightless = gf_sample_get_weightless (sample);
  g_autoptr (GPtrArray) levels = NULL;
  guint reference = 0;
  Distinct distinct;
  double *y;

  if (column == NULL)
    return FALSE;
  distinct = (Distinct){ gf_column_get_numbers (column), gf_column_get_codes (column) };
  add_rows (&distinct, rows, self->n_rows);
  if (has_shares)
    add_rows (&distinct, (const guint32 *) (gconstpointer) weightless->data, weightless->len);
  levels = name_levels (&distinct, column);
  if (!move_reference (spec, levels, &reference, error)
      || (has_shares && levels->len <= GF_MOST_LEVELS
          && !(self->shares = read_shares (spec, levels, error)))
      || !check_count (spec, levels, error)
      || (gf_family_has (spec->family, GF_TRAIT_ORDERED)
          && !check_order (spec, column, levels, error))
      || !(y = gf_memory_new (double, self->n_rows, error)))
    return FALSE;

  for (gsize i = 0; i < self->n_rows; i++)
    {
      guint position = find_position (&distinct, get_value (&distinct, rows != NULL ? rows[i] : i));

      y[i] = (position != reference) * (position + (position < reference));
    }
  self->y_bytes = g_bytes_new_take (y, self->n_rows * sizeof (double));
  self->n_levels = levels->len;
  self->levels = (GStrv) g_ptr_array_free (g_steal_pointer (&levels), FALSE);
  return TRUE;
}

void
gf_response_count_levels (const GfResponse *self, double *counts)
{
  memset (counts, 0, self->n_levels * sizeof (double));
  for (gsize i = 0; i < self->n_rows; i++)
    counts[(guint) self->y[i]] += gf_response_get_freq (self, i);
}
