/* How the sidebar's lists are searched. */
#pragma once

#include <glib.h>

/* Whether @text holds @query, whatever the letter case. An empty query matches everything. */
gboolean gf_search_matches (const char *query, const char *text);
