/* The current model as text. What is typed takes effect on Enter, or after a pause if it parses. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_MODEL_TEXT (gf_model_text_get_type ())
G_DECLARE_FINAL_TYPE (GfModelText, gf_model_text, GF, MODEL_TEXT, GtkBox)

GtkWidget *gf_model_text_new (GfDraft *draft);

void gf_model_text_focus (GfModelText *self);
