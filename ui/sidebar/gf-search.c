#include "ui/sidebar/gf-search.h"

#include <string.h>

gboolean
gf_search_matches (const char *query, const char *text)
{
  g_autofree char *needle = NULL;
  g_autofree char *haystack = NULL;

  if (*query == '\0')
    return TRUE;

  needle = g_utf8_casefold (query, -1);
  haystack = g_utf8_casefold (text, -1);
  return strstr (haystack, needle) != NULL;
}
