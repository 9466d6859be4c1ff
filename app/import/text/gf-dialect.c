#include "import/text/gf-dialect.h"

#include "base/gf-memory.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* In the order of gf_param_separator's choices. */
static const char separators[] = { ',', ';', '\t', '|', ' ', GF_NO_SEPARATOR };

GfSource *
gf_dialect_decode (GfReading *reading, GfSource *source, GError **error)
{
  const char *encoding = gf_options_get_text (reading->options, &gf_param_encoding);
  gsize size = gf_source_get_size (source), n_read, n_written;
  gsize length = reading->preview ? MIN (size, 2 * GF_PREVIEW_BYTES) : size;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *raw = NULL;
  char *text;

  gf_reading_set_used (reading, &gf_param_encoding, encoding != NULL ? encoding : "UTF-8");
  if (encoding == NULL || g_ascii_strcasecmp (encoding, "UTF-8") == 0)
    return gf_source_ref (source);

  if ((raw = gf_memory_new (char, length, error)) == NULL
      || !gf_source_read (source, 0, raw, length, error))
    return NULL;
  text = g_convert (raw, (gssize) length, "UTF-8", encoding, length < size ? &n_read : NULL,
                    &n_written, &cause);
  if (text != NULL)
    {
      bytes = g_bytes_new_take (text, n_written);
      return gf_source_new_for_bytes (gf_source_get_name (source), bytes);
    }

  if (g_error_matches (cause, G_CONVERT_ERROR, G_CONVERT_ERROR_NO_CONVERSION))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("There is no encoding called “%s”. Try WINDOWS-1252 or UTF-16."), encoding);
  else
    gf_reading_refuse_encoding (reading, error);
  return NULL;
}

static gboolean
can_separate (char character)
{
  return character == '\t' || character == ' ' || (g_ascii_ispunct (character) && character != '"');
}

static gboolean
parse_separator (const char *value, char *separator, GError **error)
{
  static const char *const synonyms[][2] = { { "\\t", "tab" },
                                             { "pipe", "bar" },
                                             { "spaces", "space" } };

  for (gsize i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (g_str_equal (value, synonyms[i][0]))
      value = synonyms[i][1];
  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    if (g_str_equal (value, gf_param_separator.choices[i].id))
      *separator = separators[i];
  if (strlen (value) == 1 && can_separate (*value))
    *separator = *value;
  if (*separator != 0)
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               _ ("“%s” cannot separate cells. Use comma, semicolon, tab, bar, space, none, or "
                  "one punctuation mark."),
               value);
  return FALSE;
}

/* Moves @start past a byte-order mark and a line such as "sep=;", whose separator it gives. */
static gboolean
read_opening (const GfSource *source, gsize *start, char *separator, GError **error)
{
  char text[32] = "";
  const char *at = text;
  gboolean quoted;

  if (!gf_source_read (source, 0, text, MIN (sizeof text - 1, gf_source_get_size (source)), error))
    return FALSE;
  while (g_str_has_prefix (at, BYTE_ORDER_MARK))
    at += strlen (BYTE_ORDER_MARK);
  *start = at - text;

  at += quoted = *at == '"';
  if (g_ascii_strncasecmp (at, "sep=", 4) == 0 && can_separate (at[4])
      && (at[5 + quoted] == '\n' || at[5 + quoted] == '\r'))
    {
      *separator = at[4];
      *start = at + 6 + quoted - text;
    }
  return TRUE;
}

/* Moves @start to the end of the first @n_lines, if that is further on. */
static gboolean
skip_lines (const GfSource *source, gsize n_lines, gsize *start, GError **error)
{
  gsize size = gf_source_get_size (source), at = 0;
  char block[16384], previous = 0;

  for (; n_lines > 0 && at < size; at++)
    {
      char character;

      if (at % sizeof block == 0
          && !gf_source_read (source, at, block, MIN (sizeof block, size - at), error))
        return FALSE;
      character = block[at % sizeof block];
      n_lines -= character == '\r' || (character == '\n' && previous != '\r');
      previous = character;
    }
  *start = MAX (*start, at);
  return TRUE;
}

GfHead *
gf_dialect_read_head (GfReading *reading, const GfSource *source, char separator, GError **error)
{
  const char *chosen = gf_options_get_text (reading->options, &gf_param_separator);
  double n_skipped = gf_options_get_number (reading->options, &gf_param_skip);
  const char *known;
  char declared = 0;
  gsize start, size = gf_source_get_size (source);
  GfHead *head;

  if (!read_opening (source, &start, &declared, error)
      || (n_skipped > 0 && !skip_lines (source, (gsize) n_skipped, &start, error)))
    return NULL;
  if (separator != 0)
    return gf_head_new (reading, source, start, size, separator, error);
  if (chosen != NULL && !parse_separator (chosen, &separator, error))
    return NULL;

  separator = separator != 0 ? separator : declared;
  head = separator != 0 ? gf_head_new (reading, source, start, size, separator, error)
                        : gf_head_new_guessing (reading, source, start, error);
  if (head == NULL)
    return NULL;

  known = memchr (separators, head->separator, sizeof separators);
  gf_reading_set_used (reading, &gf_param_separator,
                       known != NULL ? gf_param_separator.choices[known - separators].id
                                     : (const char[]){ head->separator, '\0' });
  return head;
}
