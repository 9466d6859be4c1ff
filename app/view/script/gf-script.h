/* An R script with which a reviewer can check the models. */
#pragma once

#include "view/gf-view.h"

/* Takes the context of the Compare page, with one model or more. The script holds the rows and
 * columns that were used, so it runs anywhere; @source names the data in its opening comment. */
GBytes *gf_script_write (const GfViewContext *context, const char *source, GError **error);
