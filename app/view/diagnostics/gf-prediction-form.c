#include "view/diagnostics/gf-prediction-form.h"

#include "base/gf-format.h"
#include "view/gf-predictors.h"

#include <glib/gi18n.h>
#include <math.h>

#define SECONDS_IN_DAY 86400

typedef struct
{
  GfFormField shown;
  double typical;
  GArray *values; /* A double for each choice. */
} Field;

struct _GfPredictionForm
{
  GfTable *table; /* Lends the predictors their columns. */
  GArray *predictors;
  Field *fields;
};

static gboolean
list_choices (Field *field, const GfPredictor *predictor, const GfFit *fit, GError **error)
{
  g_autoptr (GfLevelRows) levels = gf_level_rows_new (predictor, gf_fit_get_sample (fit), error);

  if (levels == NULL)
    return FALSE;
  field->values = g_array_new (FALSE, FALSE, sizeof (double));
  field->shown.choices = g_new0 (char *, levels->names->len + 1);
  for (guint k = 0; k < levels->names->len; k++)
    if (levels->rows[k] != GF_NO_ROW)
      {
        double value = gf_predictor_get_value (predictor, levels->rows[k]);

        field->shown.choices[field->values->len] = g_strdup (levels->names->pdata[k]);
        g_array_append_val (field->values, value);
        if (value == field->typical)
          field->shown.typical = g_strdup (levels->names->pdata[k]);
      }
  return TRUE;
}

/* As it could be typed: in full, and with no grouping. */
static char *
dup_typed (const GfColumn *column, double value)
{
  return gf_column_get_type (column) == GF_COLUMN_DATE ? g_strdup (gf_format_date (value).text)
                                                       : g_strdup_printf ("%.15g", value);
}

static void
describe_number (Field *field, const GfColumn *column, const GfFit *fit)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  const guint32 *rows = gf_sample_get_rows (sample);
  const double *numbers = gf_column_get_numbers (column);
  double least = INFINITY, most = -INFINITY;
  gboolean dates = gf_column_get_type (column) == GF_COLUMN_DATE;
  int digits = 4;

  for (gsize i = 0, n = gf_sample_get_n_rows (sample); i < n; i++)
    {
      least = MIN (least, numbers[rows != NULL ? rows[i] : i]);
      most = MAX (most, numbers[rows != NULL ? rows[i] : i]);
    }
  if (least == floor (least) && most == floor (most))
    digits = 1 + 9 * (fmax (most, -least) >= 1e9);
  field->shown.typical = dup_typed (column, field->typical);
  /* Translators: the least and the greatest value of a predictor. */
  field->shown.range = g_strdup_printf (_ ("The data run from %s to %s"),
                                        (dates ? gf_format_date (least) : gf_format_number (least, digits)).text,
                                        (dates ? gf_format_date (most) : gf_format_number (most, digits)).text);
}

GfPredictionForm *
gf_prediction_form_new (const GfFit *fit, GError **error)
{
  g_autoptr (GfPredictionForm) self = g_new0 (GfPredictionForm, 1);

  self->table = gf_table_ref (gf_sample_get_table (gf_fit_get_sample (fit)));
  self->predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));
  gf_predictors_add_fit (self->predictors, fit);
  self->fields = g_new0 (Field, self->predictors->len);

  for (guint k = 0; k < self->predictors->len; k++)
    {
      const GfPredictor *predictor = &g_array_index (self->predictors, GfPredictor, k);
      Field *field = &self->fields[k];

      field->shown.name = gf_column_get_name (predictor->column);
      field->typical = gf_predictor_get_value (predictor, gf_predictor_find_typical (predictor, fit, NULL));
      if (!predictor->as_levels)
        describe_number (field, predictor->column, fit);
      else if (!list_choices (field, predictor, fit, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
gf_prediction_form_free (GfPredictionForm *self)
{
  for (guint k = 0; k < self->predictors->len; k++)
    {
      g_strfreev (self->fields[k].shown.choices);
      g_free (self->fields[k].shown.typical);
      g_free (self->fields[k].shown.range);
      g_clear_pointer (&self->fields[k].values, g_array_unref);
    }
  g_free (self->fields);
  g_array_unref (self->predictors);
  gf_table_unref (self->table);
  g_free (self);
}

guint
gf_prediction_form_get_n_fields (const GfPredictionForm *self)
{
  return self->predictors->len;
}

const GfFormField *
gf_prediction_form_get_field (const GfPredictionForm *self, guint index)
{
  return &self->fields[index].shown;
}

static double
read_date (const char *text)
{
  g_autofree char *stamp = g_strconcat (text, "T00:00:00Z", NULL);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (stamp, NULL);

  return time != NULL ? (double) g_date_time_to_unix (time) / SECONDS_IN_DAY : (double) NAN;
}

/* Only the locale's decimal mark counts: the other may be meant to group thousands. */
static double
read_number (const char *text)
{
  g_autoptr (GString) plain = g_string_new (text);
  char *end;
  double value;

  g_string_replace (plain, "\u2212", "-", 0);
  value = strtod (plain->str, &end);
  return end > plain->str && *end == '\0' && isfinite (value) ? value : (double) NAN;
}

static double
read_field (const Field *field, const GfColumn *column, const char *given, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (given));
  double value = NAN;

  for (guint k = 0; field->values != NULL && k < field->values->len; k++)
    if (g_str_equal (field->shown.choices[k], given))
      value = g_array_index (field->values, double, k);
  if (field->values == NULL)
    value = gf_column_get_type (column) == GF_COLUMN_DATE ? read_date (text) : read_number (text);
  if (isnan (value))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("Give “%s” a value such as %s."),
                 field->shown.name, field->shown.typical);
  return value;
}

GfTable *
gf_prediction_form_fill (const GfPredictionForm *self, const char *const *texts, guint n_texts,
                         guint *culprit, GError **error)
{
  g_autofree double *values = g_new (double, self->predictors->len + 1);

  for (guint k = 0; k < self->predictors->len; k++)
    {
      const GfColumn *column = g_array_index (self->predictors, GfPredictor, k).column;

      values[k] = k < n_texts ? read_field (&self->fields[k], column, texts[k], error) : self->fields[k].typical;
      if (isnan (values[k]))
        {
          *culprit = k;
          return NULL;
        }
    }
  return gf_predictors_make_table (self->predictors, values, NULL, NULL, 1);
}
