/* Any text is refused with a reason or gives a sound table, and the same in chunks of any size. */
#include "gf-test-import.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autofree char *whole = gf_test_spell_text (bytes, size + 1);
  g_autofree char *pieces = gf_test_spell_text (bytes, size / 8 + 3);

  g_assert_true (g_utf8_validate (whole, -1, NULL));
  g_assert_cmpstr (whole, ==, pieces);
  return 0;
}
