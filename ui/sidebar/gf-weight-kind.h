/* Asks what the chosen weights mean. It hides while there are none. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_WEIGHT_KIND (gf_weight_kind_get_type ())
G_DECLARE_FINAL_TYPE (GfWeightKind, gf_weight_kind, GF, WEIGHT_KIND, AdwBin)

GtkWidget *gf_weight_kind_new (GfDraft *draft);
