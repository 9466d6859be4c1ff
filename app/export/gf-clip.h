/* A table for the clipboard, with its numbers as they are shown. */
#pragma once

#include "doc/gf-tabular.h"

/* Tab-separated. */
char *gf_clip_table_as_text (const GfTabular *table);

char *gf_clip_table_as_html (const GfTabular *table);

/* The text of a numeric entry, with the hyphen that a spreadsheet needs for a minus sign. */
char *gf_clip_number (const GfEntry *entry);
