#include "export/gf-markup.h"

#include <glib/gi18n.h>

void
gf_markup_append (GString *out, const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (c == '&' || c == '<' || c == '>' || c == '"')
        g_string_append (out, c == '&'   ? "&amp;"
                              : c == '<' ? "&lt;"
                              : c == '>' ? "&gt;"
                                         : "&quot;");
      else if ((g_unichar_iscntrl (c) && c != '\n') || c == 0xfffe || c == 0xffff)
        g_string_append_c (out, ' ');
      else
        g_string_append_unichar (out, c);
    }
}

const char *
gf_markup_get_language (void)
{
  /* Translators: the tag of your language, such as "de" or "es". */
  return C_ ("language tag", "en-GB");
}
