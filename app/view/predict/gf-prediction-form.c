#include "view/predict/gf-prediction-form.h"

#include "assess/effects/gf-reference-grid.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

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

/* As it could be typed: with no grouping, and no zeros at the end. */
static char *
dup_typed (const GfColumn *column, double value, int digits)
{
  return gf_column_get_type (column) == GF_COLUMN_DATE ? g_strdup (gf_format_date (value).text)
                                                       : g_strdup_printf ("%.*g", digits, value);
}

static void
describe_number (Field *field, const GfColumn *column, const GfFit *fit)
{
  const GfSample *sample = gf_fit_get_sample (fit);
  const guint32 *rows = gf_sample_get_rows (sample);
  const double *numbers = gf_column_get_numbers (column);
  double least = HUGE_VAL, most = -HUGE_VAL;
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;

  for (gsize i = 0, n = gf_sample_get_n_rows (sample); i < n; i++)
    {
      least = MIN (least, numbers[rows != NULL ? rows[i] : i]);
      most = MAX (most, numbers[rows != NULL ? rows[i] : i]);
    }
  from = dup_typed (column, least, 8);
  to = dup_typed (column, most, 8);
  field->shown.typical = dup_typed (column, field->typical, 8);
  /* Translators: the least and the greatest value of a predictor. */
  field->shown.range = g_strdup_printf (_ ("Data: %s to %s"), from, to);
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
      field->shown.type = gf_column_get_type (predictor->column);
      field->typical =
          gf_predictor_get_value (predictor, gf_predictor_find_typical (predictor, fit, NULL));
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

GfTable *
gf_prediction_form_fill (const GfPredictionForm *self, const double *answers, guint n_answers)
{
  g_autofree double *values = g_new (double, self->predictors->len + 1);

  for (guint k = 0; k < self->predictors->len; k++)
    {
      const Field *field = &self->fields[k];

      if (k >= n_answers)
        values[k] = field->typical;
      else if (field->values != NULL)
        values[k] = g_array_index (field->values, double, (guint) answers[k]);
      else
        values[k] = answers[k];
    }
  return gf_reference_grid_new (self->predictors, values, NULL, 0);
}
