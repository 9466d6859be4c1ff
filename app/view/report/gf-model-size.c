#include "assess/describe/gf-description.h"
#include "base/gf-format.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

/* What the rows hold or stand for, each after a @separator. */
static void
write_counts (const GfFit *fit, const char *separator, GString *out)
{
  double n_cases = gf_fit_count_cases (fit), n_events = gf_fit_count_events (fit);
  const GfGroups *groups = gf_fit_get_groups (fit);

  if (n_cases != (double) gf_fit_get_response (fit)->n_rows)
    g_string_append_printf (g_string_append (out, separator),
                            ngettext ("%s observation", "%s observations", (gulong) n_cases),
                            gf_format_count (n_cases).text);
  if (!isnan (n_events))
    g_string_append_printf (g_string_append (out, separator),
                            ngettext ("%s event", "%s events", (gulong) n_events),
                            gf_format_count (n_events).text);
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    g_string_append_printf (g_string_append (out, separator),
                            ngettext ("%s group", "%s groups", groups->n_groups),
                            gf_format_count (groups->n_groups).text);
}

char *
gf_model_dup_size (const GfFit *fit)
{
  gsize n_rows = gf_fit_get_response (fit)->n_rows;
  GString *size = g_string_new (NULL);

  g_string_printf (size, ngettext ("%s row", "%s rows", n_rows), gf_format_count (n_rows).text);
  write_counts (fit, ", ", size);
  return g_string_free (size, FALSE);
}
