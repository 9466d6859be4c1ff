/* A row to fill in for each value that a prediction needs.
 *
 * Signal: "changed" (), after any edit. */
#pragma once

#include "view/predict/gf-prediction-form.h"

#include <adwaita.h>

#define GF_TYPE_PREDICT_FORM (gf_predict_form_get_type ())
G_DECLARE_FINAL_TYPE (GfPredictForm, gf_predict_form, GF, PREDICT_FORM, AdwPreferencesGroup)

/* Takes over @fields. */
GfPredictForm *gf_predict_form_new (GfPredictionForm *fields);

/* The values as a table of one row. One that cannot be read is marked, and refused. */
GfTable *gf_predict_form_read (GfPredictForm *self, GError **error);
