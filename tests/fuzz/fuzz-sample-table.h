/* A small table with a column of each kind, for the text under test to name. */
#pragma once

#include "base/gf-init.h"
#include "table/gf-table.h"

#include <math.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static inline GfTable *
get_sample_table (void)
{
  static const double values[] = { 0, 1, NAN, 2.5 };
  static const gint32 codes[] = { 0, GF_NO_LEVEL, 1, 0 };
  static const char *const levels[] = { "no", "yes" };
  static const char *const names[] = { "y", "x", "n", "a b", "day", "g", "h" };
  static GfTable *table;

  if (table == NULL)
    {
      g_autoptr (GPtrArray) columns =
          g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
      g_autoptr (GBytes) numbers = g_bytes_new_static (values, sizeof values);
      g_autoptr (GBytes) categories = g_bytes_new_static (codes, sizeof codes);

      gf_init ();
      for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
        g_ptr_array_add (columns,
                         i > 4 ? gf_column_new_categories (names[i], categories, levels, 2)
                               : gf_column_new_numbers (
                                   names[i], i == 4 ? GF_COLUMN_DATE : GF_COLUMN_NUMBER, numbers));
      table = gf_table_new ((GfColumn *const *) columns->pdata, columns->len, G_N_ELEMENTS (values),
                            NULL);
    }
  return table;
}
