/* The models, each with its letter and colour. Selecting one makes it current. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_MODEL_LIST (gf_model_list_get_type ())
G_DECLARE_FINAL_TYPE (GfModelList, gf_model_list, GF, MODEL_LIST, AdwBin)

GtkWidget *gf_model_list_new (GfEngine *engine);
