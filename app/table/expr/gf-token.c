#include "table/expr/gf-syntax-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* Longer spellings come before their beginnings. The typographic ones arrive by pasting. */
static const struct
{
  const char *text;
  GfOp op;
} spellings[] = {
  { "%in%", GF_OP_IN },    { "%%", GF_OP_MODULO },   { "||", GF_OP_OR },
  { "&&", GF_OP_AND },     { "==", GF_OP_EQUAL },    { "!=", GF_OP_UNEQUAL },
  { "<>", GF_OP_UNEQUAL }, { "<=", GF_OP_AT_MOST },  { ">=", GF_OP_AT_LEAST },
  { "**", GF_OP_POWER },   { ";", GF_OP_SEMICOLON }, { "~", GF_OP_TILDE },
  { "|", GF_OP_OR },       { "&", GF_OP_AND },       { "!", GF_OP_NOT },
  { "=", GF_OP_EQUAL },    { "<", GF_OP_LESS },      { ">", GF_OP_MORE },
  { "+", GF_OP_PLUS },     { "-", GF_OP_MINUS },     { "*", GF_OP_TIMES },
  { "/", GF_OP_DIVIDE },   { ":", GF_OP_COLON },     { "^", GF_OP_POWER },
  { "≠", GF_OP_UNEQUAL },  { "≤", GF_OP_AT_MOST },   { "≥", GF_OP_AT_LEAST },
  { "−", GF_OP_MINUS },    { "×", GF_OP_TIMES },     { "∼", GF_OP_TILDE },
};

static const struct
{
  const char *text;
  double value;
} constants[] = { { "TRUE", 1 }, { "FALSE", 0 }, { "NA", (double) NAN } };

static const double *
find_constant (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++)
    if (g_str_equal (name, constants[i].text))
      return &constants[i].value;
  return NULL;
}

static const char *
skip_word (const char *p)
{
  for (;; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (!g_unichar_isalnum (c) && !g_unichar_ismark (c) && c != '.' && c != '_')
        return p;
    }
}

static gboolean
starts_number (const char *p)
{
  return g_ascii_isdigit (p[0]) || (p[0] == '.' && g_ascii_isdigit (p[1]));
}

gboolean
gf_token_is_plain_name (const char *name)
{
  return *name != '\0' && *skip_word (name) == '\0' && !starts_number (name)
         && !g_str_equal (name, ".") && find_constant (name) == NULL;
}

void
gf_token_write_quoted (const char *text, char quote, GString *out)
{
  g_string_append_c (out, quote);
  for (const char *p = text; *p != '\0'; p++)
    {
      if (*p == quote || *p == '\\' || *p == '\n' || *p == '\r')
        g_string_append_c (out, '\\');
      g_string_append_c (out, *p == '\n' ? 'n' : *p == '\r' ? 'r' : *p);
    }
  g_string_append_c (out, quote);
}

static gboolean
read_quoted (GfToken *token, gunichar closer, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *p = g_utf8_next_char (token->start);

  for (; *p != '\0' && g_utf8_get_char (p) != closer; p = g_utf8_next_char (p))
    if (p[0] == '\\' && p[1] != '\0' && strchr ("\\\"'`nr", p[1]) != NULL)
      {
        p++;
        g_string_append_c (text, *p == 'n' ? '\n' : *p == 'r' ? '\r' : *p);
      }
    else
      g_string_append_unichar (text, g_utf8_get_char (p));

  if (*p == '\0')
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_SYNTAX,
                           closer == '`' ? _ ("A name that starts with a backtick (`) must end "
                                              "with another.")
                                         : _ ("A quotation mark is opened and never closed."));
      return FALSE;
    }
  token->leaf = gf_syntax_new (closer == '`' ? GF_SYNTAX_NAME : GF_SYNTAX_STRING, text->str);
  token->end = g_utf8_next_char (p);
  return TRUE;
}

static gboolean
read_number (GfToken *token, GError **error)
{
  char *end = NULL;
  double value = g_ascii_strtod (token->start, &end);
  g_autofree char *word = NULL;

  token->end = skip_word (end);
  word = g_strndup (token->start, token->end - token->start);
  if (token->end != end || strpbrk (word, "xX") != NULL)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX,
                   /* Translators: what was typed, twice. */
                   _ ("“%s” is not a number. If it is the name of a column, put it in backticks: "
                      "`%s`."),
                   word, word);
      return FALSE;
    }
  if (!isfinite (value))
    {
      g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX, _ ("The number %s is too large."), word);
      return FALSE;
    }
  token->leaf = gf_syntax_new (GF_SYNTAX_NUMBER, NULL);
  token->leaf->number = value;
  return TRUE;
}

static void
read_word (GfToken *token)
{
  g_autofree char *word = NULL;
  const double *constant;

  token->end = skip_word (token->start);
  word = g_strndup (token->start, token->end - token->start);
  constant = find_constant (word);
  if (constant != NULL)
    {
      token->leaf = gf_syntax_new (GF_SYNTAX_NUMBER, word);
      token->leaf->number = *constant;
    }
  else
    token->leaf = gf_syntax_new (g_str_equal (word, ".") ? GF_SYNTAX_DOT : GF_SYNTAX_NAME, word);
}

static gboolean
read_operator (GfToken *token, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (strncmp (token->start, spellings[i].text, strlen (spellings[i].text)) == 0)
      {
        token->kind = GF_TOKEN_OP;
        token->op = spellings[i].op;
        token->end = token->start + strlen (spellings[i].text);
        return TRUE;
      }
  g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX,
               _ ("“%.*s” has no meaning here. If it is part of a column’s name, put the whole "
                  "name in backticks, as in `price in $`."),
               (int) (token->end - token->start), token->start);
  return FALSE;
}

gboolean
gf_token_advance (GfToken *token, GError **error)
{
  const char *p = token->end;
  gunichar c;

  while (g_unichar_isspace (g_utf8_get_char (p)))
    p = g_utf8_next_char (p);
  c = g_utf8_get_char (p);
  g_clear_pointer (&token->leaf, gf_syntax_free);
  *token = (GfToken){ .kind = GF_TOKEN_LEAF, .start = p, .end = c == 0 ? p : g_utf8_next_char (p) };

  if (c == '`' || c == '"' || c == '\'')
    return read_quoted (token, c, error);
  /* Curly quotes, whose closing form follows the opening one. */
  if (c == 0x2018 || c == 0x201c)
    return read_quoted (token, c + 1, error);
  if (starts_number (p))
    return read_number (token, error);

  if (c == 0)
    token->kind = GF_TOKEN_END;
  else if (c == '(')
    token->kind = GF_TOKEN_OPEN;
  else if (c == ')')
    token->kind = GF_TOKEN_CLOSE;
  else if (c == ',')
    token->kind = GF_TOKEN_COMMA;
  else if (c == '?')
    token->leaf = gf_syntax_new (GF_SYNTAX_BLANK, "?");
  else if (skip_word (p) != p)
    read_word (token);
  else
    return read_operator (token, error);
  return TRUE;
}
