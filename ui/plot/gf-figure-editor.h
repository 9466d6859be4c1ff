/* Lists the plots of the analysis's figure, to be ordered, edited and removed.
 * Signal: "figure-changed" (). */
#pragma once

#include "engine/gf-engine.h"
#include "plot/gf-plot.h"

#include <gtk/gtk.h>

#define GF_TYPE_FIGURE_EDITOR (gf_figure_editor_get_type ())
G_DECLARE_FINAL_TYPE (GfFigureEditor, gf_figure_editor, GF, FIGURE_EDITOR, GtkBox)

GtkWidget *gf_figure_editor_new (GfEngine *engine);

/* NULL while it has no plots. */
GfPlot *gf_figure_editor_get_figure (GfFigureEditor *self);
