/* A row for each import option that has a say in the file, with what was worked out for it.
 *
 * Signal: "changed" (const char *id, const char *value), where NULL means automatic. */
#pragma once

#include "import/gf-import.h"

#include <adwaita.h>

#define GF_TYPE_IMPORT_FORM (gf_import_form_get_type ())
G_DECLARE_FINAL_TYPE (GfImportForm, gf_import_form, GF, IMPORT_FORM, AdwPreferencesGroup)

/* Shows the chosen @options, and what a reading with them found. */
void gf_import_form_update (GfImportForm *self, const GfOptions *options, const GfImportInfo *info);
