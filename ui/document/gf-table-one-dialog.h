#pragma once

#include "engine/gf-engine.h"

#include <gtk/gtk.h>

/* Table 1 as the report will have it, with the controls that shape it. */
void gf_table_one_dialog_present (GtkWindow *window, GfEngine *engine);
