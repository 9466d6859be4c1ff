#include "base/gf-init.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "config.h"

#include <blis.h>
#include <glib.h>
#include <gsl/gsl_errno.h>
#include <libintl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

/* Arrays that grow with the data are refused where they are asked for. But the last of the memory
 * may go on a small buffer or a thread inside a library, which cannot go on without it. */
static void
on_fatal_error (const char *domain, GLogLevelFlags level, const char *message, gpointer refusal)
{
  if (strstr (message, "failed to allocate") != NULL || strstr (message, "creating thread") != NULL)
    {
      fprintf (stderr, "%s: %s\n", g_get_prgname (), ((const GError *) refusal)->message);
      _exit (1);
    }
  g_log_default_handler (domain, level, message, NULL);
}

void
gf_init (void)
{
  /* The build folder's environment names its own translations. */
  const char *locale_dir = g_getenv ("GOODFIT_LOCALE_DIR");
  GError *refusal = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, locale_dir != NULL ? locale_dir : GF_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* GSL's own handler aborts; we check each status instead. */
  gsl_set_error_handler_off ();

  /* BLIS takes AMD's processors from Zen 5 on for unknown ones, and is then six times slower. */
#ifdef __x86_64__
  if (__builtin_cpu_is ("amd") && __builtin_cpu_supports ("avx512f"))
    g_setenv ("BLIS_ARCH_TYPE", gf_format_exact (BLIS_ARCH_HASWELL).text, FALSE);
#endif

  gf_memory_refuse (&refusal);
  g_log_set_handler_full ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                          on_fatal_error, refusal, (GDestroyNotify) g_error_free);
}
