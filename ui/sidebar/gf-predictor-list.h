/* The columns to tick, with a search. However wide the table, only a screenful or two are widgets.
 */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_PREDICTOR_LIST (gf_predictor_list_get_type ())
G_DECLARE_FINAL_TYPE (GfPredictorList, gf_predictor_list, GF, PREDICTOR_LIST, GtkBox)

GtkWidget *gf_predictor_list_new (GfDraft *draft);

void gf_predictor_list_focus_search (GfPredictorList *self);
