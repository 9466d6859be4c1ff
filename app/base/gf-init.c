#include "base/gf-init.h"

#include "config.h"

#include <glib.h>
#include <gsl/gsl_errno.h>
#include <libintl.h>
#include <locale.h>

void
gf_init (void)
{
  /* The build folder's environment names its own translations. */
  const char *locale_dir = g_getenv ("GOODFIT_LOCALE_DIR");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, locale_dir != NULL ? locale_dir : GF_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* GSL's own handler aborts; we check each status instead. */
  gsl_set_error_handler_off ();
}
