/* Predictions of the current model for values that are typed in or read from a file. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_PREDICT_DIALOG (gf_predict_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfPredictDialog, gf_predict_dialog, GF, PREDICT_DIALOG, AdwWindow)

/* A modal window for @parent, ready to be presented. The engine has a current model. */
GtkWindow *gf_predict_dialog_new (GtkWindow *parent, GfEngine *engine);
