#include "model/design/gf-coding.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "base/gf-sort.h"
#include "base/gf-subsample.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define SAMPLED_ROWS 256
#define MOST_NAMES 6

static void
refuse_single_level (const GfFrameColumn *values, const GfSample *sample, const char *level,
                     GError **error)
{
  const char *const *causes = gf_sample_get_incomplete_columns (sample);
  g_autofree char *list = gf_format_list (causes, g_strv_length ((GStrv) causes), MOST_NAMES);

  if (causes[0] != NULL && gf_column_get_n_levels (values->column) > 1)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a column, a level, and a list of columns. */
                 _ ("“%s” has only the level “%s” left once the rows with missing values in %s are "
                    "left out, so it has nothing to compare. Remove it from the model, or remove "
                    "the columns with missing values."),
                 values->variable->label, level, list);
  else
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a column, and one of its levels. */
                 _ ("“%s” has only the level “%s” in the rows used, so it has nothing to compare. "
                    "Remove it from the model."),
                 values->variable->label, level);
}

static gboolean
check_not_identifier (const GfFrameColumn *values, guint n_levels, gsize n_rows, GError **error)
{
  /* Whoever writes factor () round a number may mean a saturated model of a small table. */
  guint tolerated = values->variable->kind == GF_VARIABLE_FACTOR ? 100 : 15;

  if (n_levels <= GF_MAX_COEFFICIENTS && (n_levels <= tolerated || n_levels < 0.9 * n_rows))
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               /* Translators: a column, and two counts. */
               _ ("“%s” has %s different values in %s rows, so it looks like an identifier, not a "
                  "predictor. Remove it from the model; if it names subjects measured several "
                  "times, group the rows by it."),
               values->variable->label, gf_format_count (n_levels).text,
               gf_format_count (n_rows).text);
  return FALSE;
}

static gboolean
learn_levels (GfCoding *self, GfFrameColumn *values, const GfModelFrame *frame,
              const GfSample *sample, GError **error)
{
  const char *reference = values->variable->reference;
  guint n_codes = gf_column_get_n_levels (values->column), next = 1;
  g_autofree gboolean *used = g_new0 (gboolean, n_codes);
  gint32 first = 0;

  for (gsize i = 0; i < frame->n_rows && self->width < n_codes; i++)
    {
      gint32 code = values->codes[gf_model_frame_get_row (frame, i)];

      self->width += !used[code];
      used[code] = TRUE;
    }
  if (!check_not_identifier (values, self->width, frame->n_rows, error))
    return FALSE;

  if (reference != NULL
      && (first = gf_expr_find_level (values->column, reference, error)) == GF_NO_LEVEL)
    return FALSE;
  while (reference == NULL && !used[first])
    first++;
  if (!used[first])
    {
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   /* Translators: a column, and one of its levels. */
                   _ ("“%s” has no level “%s” in the rows used. Choose another reference level."),
                   values->variable->label, reference);
      return FALSE;
    }
  if (self->width == 1)
    {
      refuse_single_level (values, sample, gf_column_get_level (values->column, first), error);
      return FALSE;
    }

  self->levels = g_new0 (char *, self->width + 1);
  values->levels = g_new (gint32, n_codes + 1);
  values->levels[0] = GF_NO_LEVEL;
  for (guint code = 0; code < n_codes; code++)
    {
      gint32 level = !used[code] ? GF_NO_LEVEL : (gint32) code == first ? 0 : (gint32) next++;

      values->levels[code + 1] = level;
      if (level != GF_NO_LEVEL)
        self->levels[level] = g_strdup (gf_column_get_level (values->column, code));
    }
  return TRUE;
}

/* A rough median and spread serve: they only keep the arithmetic well conditioned. */
static gboolean
learn_scale (GfCoding *self, const GfFrameColumn *values, const GfModelFrame *frame, GError **error)
{
  GfSubsample rows = gf_subsample_of (frame->n_rows, SAMPLED_ROWS, 0);
  gsize count = rows.n;
  double sampled[2 * SAMPLED_ROWS] = { 0 }, spread = 0;

  for (gsize i = 0; i < count; i++)
    sampled[i] = values->numbers[gf_model_frame_get_row (frame, gf_subsample_get (&rows, i))];
  self->centre = gsl_stats_select (sampled, 1, count, count / 2);
  for (gsize i = 0; i < count; i++)
    spread = fmax (spread, fabs (sampled[i] - self->centre));
  for (gsize i = 0; i < frame->n_rows && spread == 0; i++)
    spread = fabs (values->numbers[gf_model_frame_get_row (frame, i)] - self->centre);
  self->scale = isnormal (spread) ? ldexp (1, -ilogb (spread)) : 1;
  return gf_model_frame_check_magnitude (values->variable, spread, error);
}

/* Knots at evenly spaced quantiles (type 7) of the rows, each counted as often as it occurs. */
static void
place_knots (const double *x, const guint32 *order, const double *freq, gsize n, guint n_pieces,
             double *knots)
{
  double total = 0, passed = 0;
  gsize i = 0;

  for (gsize j = 0; j < n; j++)
    total += freq != NULL ? freq[j] : 1;
  for (guint k = 0; k <= n_pieces; k++)
    {
      double position = (total - 1) * k / n_pieces, copies;

      while (i + 1 < n && passed + (copies = freq != NULL ? freq[order[i]] : 1) <= position)
        {
          passed += copies;
          i++;
        }
      knots[k] = x[order[i]];
      if (i + 1 < n)
        knots[k] += fmax (position - (passed + (freq != NULL ? freq[order[i]] : 1) - 1), 0)
                    * (x[order[i + 1]] - x[order[i]]);
    }
}

/* As R does, moves inner knots that lie on a boundary an eighth of the way to the next knot. */
static void
move_off_boundary (double *knots, int n_pieces, int direction)
{
  double *edge = direction > 0 ? knots : knots + n_pieces;
  int next = 1;

  while (next < n_pieces && edge[(gssize) direction * next] == *edge)
    next++;
  for (int k = 1; k < next && next < n_pieces; k++)
    edge[(gssize) direction * k] += (edge[(gssize) direction * next] - *edge) / 8;
}

static gboolean
learn_spline (GfCoding *self, const GfFrameColumn *values, const GfModelFrame *frame,
              const double *freq, GfProgress *progress, GError **error)
{
  g_autofree double *x = gf_memory_new (double, frame->n_rows, error);
  g_autofree double *knots = g_new (double, self->width + 1);
  g_autofree guint32 *order = NULL;

  for (gsize i = 0; x != NULL && i < frame->n_rows; i++)
    x[i] = values->numbers[gf_model_frame_get_row (frame, i)];
  if (x == NULL || (order = gf_sort_order (x, frame->n_rows, progress, error)) == NULL)
    return FALSE;

  place_knots (x, order, freq, frame->n_rows, self->width, knots);
  move_off_boundary (knots, (int) self->width, 1);
  move_off_boundary (knots, (int) self->width, -1);
  for (guint k = 0; k < self->width; k++)
    if (!(knots[k] < knots[k + 1]))
      {
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     /* Translators: a column, and a term such as "ns(age, 4)". */
                     _ ("“%s” has too many equal values for %s: two of its knots would coincide. "
                        "Use fewer degrees of freedom, a polynomial or a category."),
                     values->variable->label, values->variable->text);
        return FALSE;
      }
  self->spline = gf_spline_new (knots, self->width);
  return TRUE;
}

gboolean
gf_coding_learn (GfCoding *self, GfFrameColumn *values, const GfModelFrame *frame,
                 const GfSample *sample, const double *freq, GfProgress *progress, GError **error)
{
  const GfVariable *variable = values->variable;

  self->scale = 1;
  if (values->codes != NULL)
    return learn_levels (self, values, frame, sample, error);

  self->width = variable->kind == GF_VARIABLE_PLAIN ? 1 : variable->degree;
  if (variable->kind == GF_VARIABLE_SPLINE)
    return learn_spline (self, values, frame, freq, progress, error);
  return learn_scale (self, values, frame, error);
}

static gint32
find_level (const GfCoding *self, const char *text)
{
  for (guint level = 0; level < self->width; level++)
    if (g_str_equal (self->levels[level], text))
      return (gint32) level;
  return GF_NO_LEVEL;
}

gboolean
gf_coding_adopt (const GfCoding *self, GfFrameColumn *values, GError **error)
{
  guint n_codes;

  if (self->levels == NULL && gf_column_get_type (values->column) == GF_COLUMN_CATEGORY)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   _ ("“%s” is a number in the model, but the new rows have text there."),
                   values->variable->label);
      return FALSE;
    }
  if (self->levels == NULL)
    return TRUE;
  if (!gf_frame_column_make_categories (values, error))
    return FALSE;

  n_codes = gf_column_get_n_levels (values->column);
  values->levels = g_new (gint32, n_codes + 1);
  values->levels[0] = GF_NO_LEVEL;
  for (guint code = 0; code < n_codes; code++)
    values->levels[code + 1] = find_level (self, gf_column_get_level (values->column, code));
  return TRUE;
}

void
gf_coding_clear (GfCoding *self)
{
  g_strfreev (self->levels);
  g_clear_pointer (&self->spline, gf_spline_free);
}
