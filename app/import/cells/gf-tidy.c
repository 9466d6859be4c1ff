#include "import/cells/gf-tidy.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>

#define MOST_LETTERS 40

gsize
gf_tidy_unquote (char *text, gsize length)
{
  const char *from = text, *end = text + length;
  char *to = text;

  while (from < end && (*from == ' ' || *from == '\t'))
    from++;
  while (from < end && (end[-1] == ' ' || end[-1] == '\t'))
    end--;
  if (end - from >= 2 && *from == '"' && end[-1] == '"')
    {
      for (from++, end--; from < end; from++)
        {
          from += from[0] == '"' && from + 1 < end && from[1] == '"';
          *to++ = *from;
        }
      from = text;
      end = to;
    }

  /* ="007" is how exports keep a spreadsheet from dropping the zeros. */
  if (end - from >= 3 && from[0] == '=' && from[1] == '"' && end[-1] == '"')
    {
      from += 2;
      end--;
    }
  memmove (text, from, end - from);
  text[end - from] = '\0';
  return end - from;
}

static gboolean
is_invisible (gunichar character)
{
  /* The soft hyphen, the zero-width space, marks of direction, the word joiner, the byte-order
   * mark, and control characters. The joiners that shape some scripts are kept. */
  return character == 0xad || character == 0x200b || character == 0x200e || character == 0x200f
         || (character >= 0x202a && character <= 0x202e) || character == 0x2060
         || character == 0xfeff || g_unichar_iscntrl (character);
}

gboolean
gf_tidy_spaces (char *text)
{
  gboolean ascii = TRUE;
  char *to = text;
  char gap = 0;

  for (const char *from = text, *next; *from != '\0'; from = next)
    {
      gboolean simple = *from > ' ' && *from < 0x7f;
      gunichar character = simple ? (gunichar) *from : g_utf8_get_char (from);

      next = g_utf8_next_char (from);
      if (character == '\n' || character == '\r' || character == 0x2028)
        gap = '\n';
      else if (!simple && g_unichar_isspace (character))
        gap = gap != 0 ? gap : ' ';
      else if (simple || !is_invisible (character))
        {
          if (gap != 0 && to > text)
            *to++ = gap;
          gap = 0;
          ascii = ascii && simple;
          while (from < next)
            *to++ = *from++;
        }
    }
  *to = '\0';
  return ascii;
}

char *
gf_tidy_quote (const char *text)
{
  glong length = g_utf8_strlen (text, -1);
  g_autofree char *start = g_utf8_substring (text, 0, MIN (length, MOST_LETTERS));
  g_autofree char *shown =
      g_strconcat (g_strdelimit (start, "\n", ' '), length > MOST_LETTERS ? "…" : "", NULL);

  /* Translators: the user's own text, in quotation marks. */
  return g_strdup_printf (_ ("“%s”"), shown);
}

char *
gf_tidy_list (const char *const *texts, gsize n_texts)
{
  char *quoted[GF_MOST_LISTED] = { NULL };
  char *list;

  for (gsize i = 0; i < MIN (n_texts, GF_MOST_LISTED); i++)
    quoted[i] = gf_tidy_quote (texts[i]);
  list = gf_format_list ((const char *const *) quoted, n_texts, GF_MOST_LISTED);
  for (gsize i = 0; i < GF_MOST_LISTED; i++)
    g_free (quoted[i]);
  return list;
}
