#include "ui/data/gf-typed-value.h"

#include <locale.h>

char *
gf_typed_value_dup (const GfColumn *column, const char *typed)
{
  g_autofree char *trimmed = g_strstrip (g_utf8_normalize (typed, -1, G_NORMALIZE_NFC));
  GString *value = g_string_new (g_str_equal (trimmed, "NA") ? "" : trimmed);

  if (gf_column_get_type (column) == GF_COLUMN_NUMBER)
    {
      g_string_replace (value, "−", "-", 0);
      g_string_replace (value, localeconv ()->decimal_point, ".", 1);
    }
  return g_string_free (value, FALSE);
}
