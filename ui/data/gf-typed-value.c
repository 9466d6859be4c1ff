#include "ui/data/gf-typed-value.h"

#include "base/gf-format.h"
#include "import/gf-import.h"

#include <math.h>

char *
gf_typed_value_dup (const GfColumn *column, const char *typed)
{
  g_autofree char *trimmed = g_strstrip (g_utf8_normalize (typed, -1, G_NORMALIZE_NFC));
  GfColumnType type = gf_column_get_type (column);
  double value = type != GF_COLUMN_CATEGORY ? gf_import_parse_cell (trimmed, type) : (double) NAN;

  if (type == GF_COLUMN_NUMBER && !isnan (value))
    return g_strdup (gf_format_exact (value).text);
  if (type == GF_COLUMN_DATE && value == floor (value))
    return g_strdup (gf_format_date (value).text);
  return g_strdup (g_str_equal (trimmed, "NA") ? "" : trimmed);
}
