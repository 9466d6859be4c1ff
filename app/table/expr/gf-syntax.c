#include "base/gf-format.h"
#include "table/expr/gf-syntax-private.h"

/* The precedence is that of R's ?Syntax. */
const GfOpInfo gf_op_info[GF_N_OPS] = {
  [GF_OP_NONE] = { "", 0, 0 },      [GF_OP_SEMICOLON] = { "; ", 1, 0 },
  [GF_OP_TILDE] = { " ~ ", 2, 0 },  [GF_OP_OR] = { " | ", 3, 0 },
  [GF_OP_AND] = { " & ", 4, 0 },    [GF_OP_NOT] = { "!", 0, 5 },
  [GF_OP_EQUAL] = { " == ", 6, 0 }, [GF_OP_UNEQUAL] = { " != ", 6, 0 },
  [GF_OP_LESS] = { " < ", 6, 0 },   [GF_OP_AT_MOST] = { " <= ", 6, 0 },
  [GF_OP_MORE] = { " > ", 6, 0 },   [GF_OP_AT_LEAST] = { " >= ", 6, 0 },
  [GF_OP_PLUS] = { " + ", 7, 11 },  [GF_OP_MINUS] = { " - ", 7, 11 },
  [GF_OP_TIMES] = { " * ", 8, 0 },  [GF_OP_DIVIDE] = { "/", 8, 0 },
  [GF_OP_IN] = { " %in% ", 9, 0 },  [GF_OP_MODULO] = { "%%", 9, 0 },
  [GF_OP_COLON] = { ":", 10, 0 },   [GF_OP_POWER] = { "^", 12, 0 },
};

GfSyntax *
gf_syntax_new (GfSyntaxKind kind, const char *text)
{
  GfSyntax *self = g_new0 (GfSyntax, 1);

  self->kind = kind;
  self->text = g_strdup (text);
  return self;
}

void
gf_syntax_add (GfSyntax *self, GfSyntax *child)
{
  /* The room doubles whenever the count reaches a power of two. */
  if ((self->n_children & (self->n_children - 1)) == 0)
    self->children = g_renew (GfSyntax *, self->children, MAX (2 * self->n_children, 1));
  self->children[self->n_children++] = child;
}

GfSyntax *
gf_syntax_copy (const GfSyntax *self)
{
  GfSyntax *copy = gf_syntax_new (self->kind, self->text);

  copy->op = self->op;
  copy->number = self->number;
  for (guint i = 0; i < self->n_children; i++)
    {
      GfSyntax *child = gf_syntax_copy (self->children[i]);

      child->join = self->children[i]->join;
      child->keyword = g_strdup (self->children[i]->keyword);
      gf_syntax_add (copy, child);
    }
  return copy;
}

void
gf_syntax_free (GfSyntax *self)
{
  for (guint i = 0; i < self->n_children; i++)
    gf_syntax_free (self->children[i]);
  g_free (self->children);
  g_free (self->text);
  g_free (self->keyword);
  g_free (self);
}

gboolean
gf_syntax_is_call (const GfSyntax *self, const char *function)
{
  return self->kind == GF_SYNTAX_CALL && g_str_equal (self->text, function);
}

gboolean
gf_syntax_is_chain (const GfSyntax *self, GfOp op)
{
  return self->kind == GF_SYNTAX_CHAIN && gf_op_info[self->op].binary == gf_op_info[op].binary;
}

const GfSyntax *
gf_syntax_unwrap (const GfSyntax *self)
{
  while (self->kind == GF_SYNTAX_BRACKETS)
    self = self->children[0];
  return self;
}

static void
write_arguments (const GfSyntax *self, GString *out, GfSyntaxWriter writer, gconstpointer data)
{
  g_string_append_c (out, '(');
  for (guint i = 0; i < self->n_children; i++)
    {
      if (i > 0)
        g_string_append (out, ", ");
      if (self->children[i]->keyword != NULL)
        g_string_append_printf (out, "%s=", self->children[i]->keyword);
      gf_syntax_write (self->children[i], out, writer, data);
    }
  g_string_append_c (out, ')');
}

void
gf_syntax_write (const GfSyntax *self, GString *out, GfSyntaxWriter writer, gconstpointer data)
{
  if (writer != NULL && writer (self, out, data))
    return;

  if (self->kind == GF_SYNTAX_STRING)
    gf_token_write_quoted (self->text, '"', out);
  else if (self->kind == GF_SYNTAX_NAME && !gf_token_is_plain_name (self->text))
    gf_token_write_quoted (self->text, '`', out);
  else if (self->text != NULL)
    g_string_append (out, self->text);
  else if (self->kind == GF_SYNTAX_NUMBER)
    g_string_append (out, gf_format_exact (self->number).text);
  else if (self->kind == GF_SYNTAX_PREFIX)
    g_string_append (out, self->op == GF_OP_NOT ? "!" : self->op == GF_OP_MINUS ? "-" : "+");

  if (self->kind == GF_SYNTAX_CALL || self->kind == GF_SYNTAX_BRACKETS)
    write_arguments (self, out, writer, data);
  else
    for (guint i = 0; i < self->n_children; i++)
      {
        g_string_append (out, gf_op_info[self->children[i]->join].written);
        gf_syntax_write (self->children[i], out, writer, data);
      }
}

char *
gf_syntax_to_text (const GfSyntax *self)
{
  GString *out = g_string_new (NULL);

  gf_syntax_write (self, out, NULL, NULL);
  return g_string_free (out, FALSE);
}

static gboolean
write_bare_name (const GfSyntax *node, GString *out, gconstpointer data)
{
  if (node->kind == GF_SYNTAX_NAME)
    g_string_append (out, node->text);
  return node->kind == GF_SYNTAX_NAME;
}

char *
gf_syntax_to_label (const GfSyntax *self)
{
  GString *out = g_string_new (NULL);

  gf_syntax_write (self, out, write_bare_name, NULL);
  return g_string_free (out, FALSE);
}
