#include "model/response/gf-response-private.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"
#include "model/family/gf-kernel.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define MOST_TALLIED 4096

typedef struct
{
  GfResponse shown;
  GBytes *sizes, *freq, *bounds;
} Response;

typedef struct
{
  double least, most;
  gboolean open, whole;
} Range;

static const Range counts = { 0, HUGE_VAL, FALSE, TRUE };

static const double *
get_values (GBytes *bytes)
{
  return bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;
}

/* The rows whose value is outside @range, as a phrase, or NULL. */
static char *
list_outside (const double *values, const GfSample *sample, Range range)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize n = gf_sample_get_n_rows (sample);
  double least = range.open ? nextafter (range.least, HUGE_VAL) : range.least;
  double most = range.open ? nextafter (range.most, -HUGE_VAL) : range.most;

  for (gsize i = 0; i < n; i++)
    {
      double x = values[i];

      if (G_UNLIKELY (x < least || x > most
                      || (range.whole && x < 0x1p52 && x != (double) (gint64) x)))
        {
          guint32 row = gf_sample_get_row (sample, i);

          g_array_append_val (rows, row);
        }
    }
  return rows->len > 0 ? gf_format_rows ((guint32 *) (gpointer) rows->data, rows->len) : NULL;
}

static GBytes *
read_amounts (const GfExpr *expr, gboolean whole, const GfSample *sample, GfProgress *progress,
              GError **error)
{
  g_autoptr (GBytes) bytes = gf_model_frame_evaluate_numbers (expr, sample, progress, error);
  g_autofree char *rows = bytes != NULL ? list_outside (get_values (bytes), sample,
                                                        (Range){ 0, HUGE_VAL, FALSE, whole })
                                        : NULL;

  if (rows == NULL)
    return g_steal_pointer (&bytes);

  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               /* Translators: a column, then a phrase such as "rows 3 and 7". */
               whole ? _ ("“%s” is used as a count, so it must hold whole numbers of 0 or more, "
                          "and does not in %s.")
                     /* Translators: a column, and rows such as "rows 3 and 7". */
                     : _ ("“%s” is used as a weight, which cannot be negative as it is in %s."),
               gf_expr_get_text (expr), rows);
  return NULL;
}

/* Survey weights count as frequencies with a mean of 1, so that their scale does not matter. */
static GBytes *
read_sampling (const GfExpr *expr, const GfSample *sample, GfProgress *progress, GError **error)
{
  g_autoptr (GBytes) given = read_amounts (expr, FALSE, sample, progress, error);
  gsize n = gf_sample_get_n_rows (sample);
  double *scaled = given != NULL ? gf_memory_new (double, n, error) : NULL, mean;

  if (scaled == NULL)
    return NULL;
  mean = gsl_stats_mean (get_values (given), 1, n);
  for (gsize i = 0; i < n; i++)
    scaled[i] = get_values (given)[i] / mean;
  return g_bytes_new_take (scaled, n * sizeof (double));
}

static gboolean
check_support (const GfSpec *spec, const double *y, const GfSample *sample, GError **error)
{
  GfSupport support = spec->family->kernel->support;
  gboolean unit = support == GF_SUPPORT_OPEN_UNIT || support == GF_SUPPORT_CLOSED_UNIT;
  gboolean open = support == GF_SUPPORT_OPEN_UNIT || support == GF_SUPPORT_POSITIVE;
  const char *name = spec->response->label, *family = _ (spec->family->title);
  g_autofree char *rows = NULL;

  if (support == GF_SUPPORT_REAL)
    return TRUE;

  /* Translators: in these, a family, a column, then a phrase such as "rows 3 and 7". */
  if ((rows = list_outside (y, sample, (Range){ 0, unit ? 1 : HUGE_VAL, open, FALSE })) != NULL
      && unit && !open)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family, the response, and rows such as "rows 3 and 7". */
                 _ ("The %s family needs values from 0 to 1, and “%s” is outside that range in %s. "
                    "Divide percentages by 100."),
                 family, name, rows);
  else if (rows != NULL && unit)
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a family, the response, and rows such as "rows 3 and 7". */
        _ ("The %s family needs values strictly between 0 and 1, and “%s” is not in %s. Divide "
           "percentages by 100; for exact 0s and 1s, use the ordered beta family (ordbeta)."),
        family, name, rows);
  else if (rows != NULL && open)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family, the response, and rows such as "rows 3 and 7". */
                 _ ("The %s family needs values above 0, and “%s” is 0 or less in %s. Choose "
                    "another family, such as Tweedie for amounts with zeros."),
                 family, name, rows);
  else if (rows != NULL && !gf_family_has (spec->family, GF_TRAIT_COUNTS))
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family, the response, and rows such as "rows 3 and 7". */
                 _ ("The %s family needs amounts of 0 or more, and “%s” is negative in %s. Choose "
                    "another family."),
                 family, name, rows);
  else if (rows != NULL)
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a family, the response, and rows such as "rows 3 and 7". */
        _ ("The %s family needs counts, and “%s” is negative in %s. Choose another family."),
        family, name, rows);
  else if (gf_family_has (spec->family, GF_TRAIT_COUNTS | GF_TRAIT_LIKELIHOOD)
           && (rows = list_outside (y, sample, counts)) != NULL)
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        /* Translators: a family, the response, and rows such as "rows 3 and 7". */
        _ ("The %s family needs counts, and “%s” is not a whole number in %s. Use the "
           "quasi-Poisson family (quasipoisson), or for a rate, the count with an offset."),
        family, name, rows);
  return rows == NULL;
}

/* Successes with their trials or failures. */
static gboolean
read_proportions (Response *self, const GfSpec *spec, const GfSample *sample, GfProgress *progress,
                  GError **error)
{
  gsize n = self->shown.n_rows;
  g_autoptr (GBytes) successes = read_amounts (spec->response->expr, TRUE, sample, progress, error);
  g_autoptr (GBytes) others = NULL;
  g_autofree double *y = NULL, *trials = NULL;
  g_autofree char *rows = NULL;

  if (successes == NULL
      || (others = read_amounts (spec->trials != NULL ? spec->trials : spec->failures, TRUE, sample,
                                 progress, error))
             == NULL
      || (y = gf_memory_new (double, n, error)) == NULL
      || (trials = gf_memory_new (double, n, error)) == NULL)
    return FALSE;

  for (gsize i = 0; i < n; i++)
    {
      trials[i] = get_values (others)[i] + (spec->trials != NULL ? 0 : get_values (successes)[i]);
      y[i] = get_values (successes)[i] / trials[i];
    }
  if ((rows = list_outside (y, sample, (Range){ 0, 1 })) != NULL)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                   /* Translators: a column, and rows such as "rows 3 and 7". */
                   _ ("“%s” has more successes than there are trials in %s. Check which column "
                      "holds which."),
                   spec->response->label, rows);
      return FALSE;
    }

  self->shown.y_bytes = g_bytes_new_take (g_steal_pointer (&y), n * sizeof (double));
  self->sizes = g_bytes_new_take (g_steal_pointer (&trials), n * sizeof (double));
  return TRUE;
}

/* A column of mostly numbers is categories because of its other cells, and no family mends that.
 * Returns whether @column is such a one. */
static gboolean
refuse_stray_words (const GfSpec *spec, const GfColumn *column, GError **error)
{
  const guint32 *sizes = gf_column_get_summary (column)->level_counts;
  gsize n_numbers = 0, n_words = 0, most = 0;
  const char *example = NULL;

  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    {
      const char *level = gf_column_get_level (column, code);

      if (strpbrk (level, G_CSET_DIGITS) != NULL
          && level[strspn (level, G_CSET_DIGITS "+-.,eE %$")] == '\0'
          && strchr (level + 1, '-') == NULL)
        n_numbers += sizes[code];
      else
        {
          n_words += sizes[code];
          example = sizes[code] > most ? level : example;
          most = MAX (most, sizes[code]);
        }
    }
  if (n_numbers < n_words)
    return FALSE;

  if (example != NULL)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family such as "Gaussian", the response, and one of its cells. */
                 _ ("The %s family needs numbers, and “%s” is read as categories because of cells "
                    "such as “%s”. Correct them, or change the column to numbers on the Data page, "
                    "which makes them missing."),
                 _ (spec->family->title), spec->response->label, example);
  else
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 /* Translators: a family such as "Gaussian", and the response. */
                 _ ("The %s family needs numbers, and those in “%s” are read as categories. Change "
                    "the column to numbers on the Data page."),
                 _ (spec->family->title), spec->response->label);
  return TRUE;
}

static gboolean
read_y (Response *self, const GfResponse *like, const GfSpec *spec, const GfSample *sample,
        GfProgress *progress, GError **error)
{
  const GfTable *table = gf_sample_get_table (sample);
  const char *name = gf_expr_get_column (spec->response->expr);
  gboolean is_text =
      name != NULL && gf_column_get_type (gf_table_lookup (table, name)) == GF_COLUMN_CATEGORY;

  if (!gf_response_check_bounded_cells (spec, sample, error))
    return FALSE;
  if (spec->trials != NULL || spec->failures != NULL)
    return read_proportions (self, spec, sample, progress, error);
  if (like != NULL && (like->event != NULL || like->levels != NULL))
    return gf_response_match_levels (&self->shown,
                                     like->levels != NULL
                                         ? (const char *const *) like->levels
                                         : (const char *[]){ like->non_event, like->event, NULL },
                                     spec, sample, progress, error);
  if (gf_family_has (spec->family, GF_TRAIT_BINOMIAL) && like == NULL)
    return gf_response_read_events (&self->shown, spec, sample, progress, error);
  if (gf_family_has (spec->family, GF_TRAIT_CATEGORIES))
    return gf_response_read_levels (&self->shown, spec, sample, progress, error);

  if (is_text && refuse_stray_words (spec, gf_table_lookup (table, name), error))
    return FALSE;
  if (is_text || spec->response->kind == GF_VARIABLE_FACTOR)
    {
      g_set_error (
          error, GF_ERROR, GF_ERROR_MODEL,
          /* Translators: a family such as "Binomial", and the response. */
          _ ("The %s family needs numbers, and “%s” holds categories. Use the binomial family "
             "for two categories, and the ordinal or multinomial family for more."),
          _ (spec->family->title), spec->response->label);
      return FALSE;
    }
  if (gf_response_may_have_bounds (spec, sample))
    gf_response_read_bounds (&self->shown, &self->bounds, spec, sample, progress, error);
  else
    self->shown.y_bytes =
        gf_model_frame_evaluate_numbers (spec->response->expr, sample, progress, error);
  return self->shown.y_bytes != NULL
         && check_support (spec, get_values (self->shown.y_bytes), sample, error);
}

/* Equal counts or equal proportions can still be fitted, unless they are all at an extreme. */
static gboolean
check_varies (const GfResponse *self, const GfSpec *spec, GError **error)
{
  double value = self->y[0], reach = gf_vector_reach (self->y, self->n_rows, value);
  gboolean has_trials = gf_family_has (spec->family, GF_TRAIT_BINOMIAL) && self->sizes != NULL;
  gboolean has_exposure =
      gf_family_has (spec->family, GF_TRAIT_COUNTS) && spec->parts[GF_PART_MEAN]->offsets->len > 0;

  if (reach > 0)
    return gf_model_frame_check_magnitude (spec->response, reach, error);
  if (value > 0 && ((has_trials && value < 1) || has_exposure))
    return TRUE;

  gf_response_refuse_constant (spec, gf_format_exact (value).text, error);
  return FALSE;
}

/* A family that is a mixture cannot be told from its parts unless the response shows them. */
static gboolean
check_mixture (const GfResponse *self, const GfSpec *spec, GError **error)
{
  gboolean needs_trials =
      spec->family->own_id != NULL && gf_family_has (spec->family, GF_TRAIT_BINOMIAL);
  gboolean needs_inside = spec->family->kernel->support == GF_SUPPORT_CLOSED_UNIT
                          && gf_family_has (spec->family, GF_TRAIT_ATOMS);
  gboolean needs_twos = gf_family_has (spec->family, GF_TRAIT_HURDLE);

  if (!needs_trials && !needs_inside && !needs_twos)
    return TRUE;
  for (gsize i = 0; i < self->n_rows; i++)
    if (needs_trials ? gf_response_get_size (self, i) > 1 : self->y[i] != 0 && self->y[i] != 1)
      return TRUE;
  g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
               /* Translators: a family such as "Beta-binomial", and the response. */
               needs_trials ? _ ("The %s family needs rows with more than one trial, and “%s” has "
                                 "none. Choose the column of trials, or the binomial family.")
                            /* Translators: a family such as "Hurdle", and the response. */
                            : _ ("The %s family needs other values than 0 and 1, and “%s” has "
                                 "none. Use the binomial family."),
               _ (spec->family->title), spec->response->label);
  return FALSE;
}

/* A density on the scale of the column itself is that of the transform times the slope. */
static double
sum_log_slopes (const GfResponse *self, const GfSpec *spec, const GfSample *sample)
{
  const GfExpr *expr = spec->response->expr;
  const char *const *names = gf_expr_get_columns (expr);
  gboolean rises = FALSE, falls = FALSE;
  const double *x;
  double sum = 0;

  if (gf_expr_get_column (expr) != NULL || names[0] == NULL || names[1] != NULL
      || gf_family_has (spec->family, GF_TRAIT_DISCRETE))
    return 0;
  if ((x = gf_column_get_numbers (gf_table_lookup (gf_sample_get_table (sample), names[0])))
      == NULL)
    return 0;

  for (gsize i = 0; i < self->n_rows; i++)
    if ((self->freq == NULL || self->freq[i] > 0) && gf_response_is_exact (self, i))
      {
        double slope;

        gf_expr_apply (expr, x[gf_sample_get_row (sample, i)], &slope);
        rises |= slope > 0;
        falls |= slope < 0;
        sum += (self->freq != NULL ? self->freq[i] : 1) * log (fabs (slope));
      }
  return rises && falls ? (double) NAN : sum;
}

static void
settle (Response *self)
{
  GfResponse *shown = &self->shown;

  shown->y = get_values (shown->y_bytes);
  shown->sizes = get_values (self->sizes);
  shown->freq = get_values (self->freq);
  shown->lower = get_values (self->bounds);
  shown->upper = shown->lower != NULL ? shown->lower + shown->n_rows : NULL;
  shown->n = shown->freq != NULL ? 0 : shown->n_rows;
  for (gsize i = 0; shown->freq != NULL && i < shown->n_rows; i++)
    shown->n += shown->freq[i];
}

static void
copy_coding (GfResponse *self, const GfResponse *original)
{
  self->event = g_strdup (original->event);
  self->non_event = g_strdup (original->non_event);
  self->n_levels = original->n_levels;
  self->levels = g_strdupv (original->levels);
  self->shares = g_memdup2 (original->shares, original->n_levels * sizeof (double));
}

GfResponse *
gf_response_new_like (const GfResponse *original, const GfSpec *spec, const GfSample *sample,
                      GfProgress *progress, GError **error)
{
  Response *self = g_atomic_rc_box_new0 (Response);
  g_autoptr (GfResponse) shown = &self->shown;

  shown->n_rows = gf_sample_get_n_rows (sample);
  if (!read_y (self, original, spec, sample, progress, error))
    return NULL;
  if (spec->weights != NULL && self->sizes != NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("The trials already say how much each row weighs. Remove the "
                              "weights, or use frequencies for repeated rows."));
      return NULL;
    }
  if (spec->weights != NULL
      && (self->sizes = read_amounts (spec->weights, FALSE, sample, progress, error)) == NULL)
    return NULL;
  if (spec->freq != NULL
      && (self->freq = read_amounts (spec->freq, TRUE, sample, progress, error)) == NULL)
    return NULL;
  if (spec->sampling != NULL
      && (self->freq = read_sampling (spec->sampling, sample, progress, error)) == NULL)
    return NULL;

  settle (self);
  if (spec->sampling != NULL)
    shown->n = (double) shown->n_rows;
  if (original != NULL)
    copy_coding (shown, original);
  else if ((shown->levels == NULL && !check_varies (shown, spec, error))
           || !check_mixture (shown, spec, error))
    return NULL;
  shown->log_jacobian = sum_log_slopes (shown, spec, sample);
  return g_steal_pointer (&shown);
}

GfResponse *
gf_response_new (const GfSpec *spec, const GfSample *sample, GfProgress *progress, GError **error)
{
  return gf_response_new_like (NULL, spec, sample, progress, error);
}

static GBytes *
share (GBytes *bytes)
{
  return bytes != NULL ? g_bytes_ref (bytes) : NULL;
}

GfResponse *
gf_response_new_changed (const GfResponse *original, const GfSpec *spec, const GfSample *sample,
                         const double *y, const double *freq, GError **error)
{
  const Response *old = (const Response *) original;
  gsize size = original->n_rows * sizeof (double);
  Response *self;

  if (!gf_memory_check (2.0 * original->n_rows, error))
    return NULL;
  self = g_atomic_rc_box_new0 (Response);
  self->shown.n_rows = original->n_rows;
  copy_coding (&self->shown, original);
  self->shown.y_bytes = y != NULL ? g_bytes_new (y, size) : share (original->y_bytes);
  self->sizes = share (old->sizes);
  self->bounds = y != NULL ? NULL : share (old->bounds);
  self->freq = freq != NULL ? g_bytes_new (freq, size) : share (old->freq);
  settle (self);
  self->shown.log_jacobian =
      freq != NULL ? sum_log_slopes (&self->shown, spec, sample) : original->log_jacobian;
  return &self->shown;
}

GfResponse *
gf_response_new_tally (const GfResponse *original, GArray *positions)
{
  guint32 tally[MOST_TALLIED] = { 0 };
  double *y, *freq;
  Response *self;

  if (original->sizes != NULL || original->freq != NULL || original->lower != NULL)
    return NULL;
  for (guint32 i = 0; i < original->n_rows; i++)
    {
      double value = original->y[i];

      if (!(value >= 0 && value < MOST_TALLIED) || value != (int) value)
        return NULL;
      if (tally[(int) value]++ == 0)
        g_array_append_vals (positions, &(guint32){ i }, 1);
    }

  y = g_new (double, positions->len);
  freq = g_new (double, positions->len);
  for (guint k = 0; k < positions->len; k++)
    {
      y[k] = original->y[g_array_index (positions, guint32, k)];
      freq[k] = tally[(int) y[k]];
    }
  self = g_atomic_rc_box_new0 (Response);
  self->shown.n_rows = positions->len;
  copy_coding (&self->shown, original);
  self->shown.y_bytes = g_bytes_new_take (y, positions->len * sizeof (double));
  self->freq = g_bytes_new_take (freq, positions->len * sizeof (double));
  self->shown.log_jacobian = original->log_jacobian;
  settle (self);
  return &self->shown;
}

GfResponse *
gf_response_ref (GfResponse *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_response (gpointer data)
{
  Response *self = data;

  g_clear_pointer (&self->shown.y_bytes, g_bytes_unref);
  g_clear_pointer (&self->sizes, g_bytes_unref);
  g_clear_pointer (&self->freq, g_bytes_unref);
  g_clear_pointer (&self->bounds, g_bytes_unref);
  g_free (self->shown.event);
  g_free (self->shown.non_event);
  g_strfreev (self->shown.levels);
  g_free (self->shown.shares);
}

void
gf_response_unref (GfResponse *self)
{
  g_atomic_rc_box_release_full (self, clear_response);
}
