/* Any page of views: the engine's results, or why there are none. */
#pragma once

#include "engine/gf-engine.h"
#include "ui/plot/gf-selection.h"

#include <adwaita.h>

#define GF_TYPE_RESULT_PAGE (gf_result_page_get_type ())
G_DECLARE_FINAL_TYPE (GfResultPage, gf_result_page, GF, RESULT_PAGE, GtkBox)

GtkWidget *gf_result_page_new (GfEngine *engine, GfSelection *selection, GfPage page);

void gf_result_page_show_plot (GfResultPage *self, const char *plot_id);
