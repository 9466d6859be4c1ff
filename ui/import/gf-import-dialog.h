/* The import settings, above a live preview of the table that they give. It is also the sheet
 * chooser and the encoding chooser. */
#pragma once

#include "import/gf-import.h"

#include <adwaita.h>

#define GF_TYPE_IMPORT_DIALOG (gf_import_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfImportDialog, gf_import_dialog, GF, IMPORT_DIALOG, AdwWindow)

/* Present it with gtk_window_present (). When the user accepts, it emits "chosen", with the
 * GfOptions as a borrowed pointer, and closes; otherwise it just closes. For text that is not in
 * UTF-8, it starts from the encoding that the user chose last. */
GtkWidget *gf_import_dialog_new (GtkWindow *parent, GfSource *source, GfOptions *options);

/* Whether other settings might mend this refusal of gf_import_read (), so that the dialog, which
 * repeats the message, is the best answer to it. */
gboolean gf_import_dialog_can_mend (const GError *error);
