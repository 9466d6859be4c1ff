#pragma once

#include <glib.h>

/* Appends one field of a CSV or tab-separated file, quoted if need be. Text that a spreadsheet
 * would run as a formula gets an apostrophe in front. */
void gf_csv_append_text (GString *out, const char *text);
