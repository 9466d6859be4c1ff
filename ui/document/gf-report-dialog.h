/* Reports of the open analysis. @parent is any widget inside the window. */
#pragma once

#include "engine/gf-engine.h"

#include <gtk/gtk.h>

/* Asks for the title, notes, format and sections, then where to save, and says how it went. */
void gf_report_dialog_present (GtkWidget *parent, GfEngine *engine);

/* Opens the print dialog on the report as its outline stands. */
void gf_report_print (GtkWidget *parent, GfEngine *engine);
