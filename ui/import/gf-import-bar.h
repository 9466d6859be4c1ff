/* Says what was guessed, skipped or merged when the table was read, with a button for each
 * remedy. It takes no room while there is nothing to say. Its buttons activate win.add-step, with
 * a step as text, and win.import-settings. */
#pragma once

#include "import/gf-import.h"

#include <adwaita.h>

#define GF_TYPE_IMPORT_BAR (gf_import_bar_get_type ())
G_DECLARE_FINAL_TYPE (GfImportBar, gf_import_bar, GF, IMPORT_BAR, AdwBin)

GtkWidget *gf_import_bar_new (void);

/* Shows the findings of @table, which may be NULL. A bar that was closed stays closed until there
 * is something new to say. */
void gf_import_bar_set_table (GfImportBar *self, GfTable *table);
