/* Dialogs that add steps to the recipe. Each opens over the window that holds @parent. */
#pragma once

#include "engine/gf-engine.h"

#include <gtk/gtk.h>

void gf_rename_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column);
void gf_missing_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column);
void gf_levels_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column);
void gf_label_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column);
void gf_cut_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column);
void gf_stack_dialog_present (GtkWidget *parent, GfEngine *engine);
void gf_compute_dialog_present (GtkWidget *parent, GfEngine *engine);
