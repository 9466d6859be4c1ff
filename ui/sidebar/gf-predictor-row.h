/* One column in the list of predictors: its tick, its type and the form in which it is used. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_PREDICTOR_ROW (gf_predictor_row_get_type ())
G_DECLARE_FINAL_TYPE (GfPredictorRow, gf_predictor_row, GF, PREDICTOR_ROW, GtkBox)

GtkWidget *gf_predictor_row_new (GfDraft *draft);

/* @variable is how the model uses @column, or NULL if it does not. */
void gf_predictor_row_show (GfPredictorRow *self, GfColumn *column, const GfVariable *variable);

void gf_predictor_row_toggle (GfPredictorRow *self);

/* A few words for a form, such as "square root". */
char *gf_form_dup_title (GfForm form, guint degree);
