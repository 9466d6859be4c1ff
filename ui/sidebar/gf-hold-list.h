/* An entry for each parameter of a response with no predictors, to hold it at a value. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_HOLD_LIST (gf_hold_list_get_type ())
G_DECLARE_FINAL_TYPE (GfHoldList, gf_hold_list, GF, HOLD_LIST, AdwBin)

GtkWidget *gf_hold_list_new (GfDraft *draft);
