/* The clauses that give numbers by name. */
#include "model/spec/gf-spec-clauses.h"
#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMES 1000

static const char *const keywords[GF_N_CLAUSES] = { "hold", "start", "expect" };

static void
clear_number (gpointer number)
{
  g_free (((GfNamedNumber *) number)->name);
}

double
gf_spec_lookup_number (const GfSpec *self, GfClause clause, const char *name)
{
  const GArray *numbers = self->clauses[clause];

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    if (g_str_equal (g_array_index (numbers, GfNamedNumber, i).name, name))
      return g_array_index (numbers, GfNamedNumber, i).value;
  return NAN;
}

void
gf_spec_set_number (GfSpec *self, GfClause clause, const char *name, double value)
{
  g_autoptr (GArray) old = self->clauses[clause];
  GArray *numbers = self->clauses[clause] = g_array_new (FALSE, FALSE, sizeof (GfNamedNumber));
  guint n_old = old != NULL ? old->len : 0;
  double unplaced = value;

  g_array_set_clear_func (numbers, clear_number);
  for (guint i = 0; name != NULL && i <= n_old; i++)
    {
      GfNamedNumber number = i < n_old ? g_array_index (old, GfNamedNumber, i)
                                       : (GfNamedNumber){ (char *) name, unplaced };

      if (i < n_old && g_str_equal (number.name, name))
        {
          number.value = value;
          unplaced = NAN;
        }
      if (isnan (number.value))
        continue;
      number.name = g_strdup (number.name);
      g_array_append_val (numbers, number);
    }
  if (numbers->len == 0 && isnan (value))
    g_clear_pointer (&self->clauses[clause], g_array_unref);
}

/* A number, perhaps with a sign, or a fraction such as 9/16; else NAN. */
static double
read_number (const GfSyntax *node)
{
  if (node->kind == GF_SYNTAX_CHAIN && node->n_children == 2 && node->op == GF_OP_DIVIDE)
    return read_number (node->children[0]) / read_number (node->children[1]);
  if (node->kind == GF_SYNTAX_PREFIX && node->op == GF_OP_MINUS)
    return -read_number (node->children[0]);
  return node->kind == GF_SYNTAX_NUMBER ? node->number : (double) NAN;
}

gboolean
gf_spec_parser_read_clause (GfSpecParser *self, const GfSyntax *node, gboolean *taken)
{
  GfClause clause = 0;

  while (clause < GF_N_CLAUSES && !gf_syntax_is_call (node, keywords[clause]))
    clause++;
  if (!(*taken = clause < GF_N_CLAUSES))
    return TRUE;
  if (clause == GF_CLAUSE_EXPECT && node->n_children == 1 && node->children[0]->keyword == NULL
      && g_strcmp0 (node->children[0]->text, "equal") == 0)
    {
      gf_spec_set_number (self->spec, clause, NULL, 1);
      return TRUE;
    }
  for (guint i = 0; i < node->n_children; i++)
    {
      const char *name = node->children[i]->keyword;
      double value = read_number (node->children[i]);

      if (name == NULL || *name == '\0' || !isfinite (value) || i == MOST_NAMES)
        return gf_spec_parser_refuse (
            self,
            /* Translators: a word of model text such as "hold", twice. */
            _ ("After “%s” come names with their numbers, as in “%s a = 1, b = 2”."), node->text,
            node->text);
      if (!isnan (gf_spec_lookup_number (self->spec, clause, name)))
        return gf_spec_parser_refuse (self, _ ("“%s” is given twice."), name);
      gf_spec_set_number (self->spec, clause, name, value);
    }
  return TRUE;
}

void
gf_spec_write_clauses (const GfSpec *self, GString *out)
{
  for (GfClause clause = 0; clause < GF_N_CLAUSES; clause++)
    {
      const GArray *numbers = self->clauses[clause];

      if (numbers != NULL)
        g_string_append_printf (out, "; %s%s", keywords[clause], numbers->len == 0 ? " equal" : "");
      for (guint i = 0; numbers != NULL && i < numbers->len; i++)
        {
          const GfNamedNumber *number = &g_array_index (numbers, GfNamedNumber, i);
          g_autoptr (GfSyntax) name = gf_syntax_new (
              clause == GF_CLAUSE_EXPECT ? GF_SYNTAX_STRING : GF_SYNTAX_NAME, number->name);

          g_string_append (out, i > 0 ? ", " : " ");
          gf_syntax_write (name, out, NULL, NULL);
          g_string_append_printf (out, " = %s", gf_format_exact (number->value).text);
        }
    }
}

gboolean
gf_spec_check_clauses (const GfSpec *self, guint allowed, GError **error)
{
  for (GfClause clause = 0; clause < GF_N_CLAUSES; clause++)
    if (self->clauses[clause] != NULL && !(allowed & 1 << clause))
      {
        /* Translators: a word of model text, such as "hold". */
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     _ ("“%s” does not apply to this kind of model. Remove it."), keywords[clause]);
        return FALSE;
      }
  return TRUE;
}
