/* An R script with which a reviewer can check the models. */
#pragma once

#include "base/gf-source.h"
#include "view/gf-view.h"

/* Where the script at @path keeps its data: in a file beside it, so that sharing them is a choice.
 */
char *gf_script_dup_data_path (const char *path);

/* Writes both files, as gf_file_write () does. Takes the context of a page about all the models. */
gboolean gf_script_write (const GfViewContext *context, const char *path, const GfSource *source,
                          GError **error);
