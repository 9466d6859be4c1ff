#include "base/gf-error.h"

GQuark
gf_error_quark (void)
{
  return g_quark_from_static_string ("gf-error-quark");
}
