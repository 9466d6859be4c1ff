/* Variables, terms and formulas. */
#include "model/spec/gf-spec-private.h"

static char *
write_expr (const GfExpr *expr, gboolean for_people)
{
  return for_people ? gf_syntax_to_label (gf_expr_get_syntax (expr))
                    : g_strdup (gf_expr_get_text (expr));
}

/* Arithmetic needs I () round it wherever its signs could be taken for those of a formula. */
static char *
write_protected (const GfExpr *expr, gboolean for_people)
{
  GfSyntaxKind kind = gf_expr_get_syntax (expr)->kind;
  g_autofree char *text = write_expr (expr, for_people);

  if (kind == GF_SYNTAX_NAME || kind == GF_SYNTAX_CALL)
    return g_steal_pointer (&text);
  return g_strdup_printf ("I(%s)", text);
}

char *
gf_variable_write (const GfVariable *self, gboolean for_people)
{
  g_autofree char *inner = NULL;
  g_autofree char *reference = NULL;

  if (self->kind == GF_VARIABLE_PLAIN)
    return write_protected (self->expr, for_people);

  inner = write_expr (self->expr, for_people);
  if (self->kind != GF_VARIABLE_FACTOR)
    return g_strdup_printf ("%s(%s, %u)", self->kind == GF_VARIABLE_POLY ? "poly" : "ns", inner,
                            self->degree);
  if (self->reference == NULL || for_people)
    return g_strdup_printf ("factor(%s)", inner);
  reference = gf_expr_quote_string (self->reference);
  return g_strdup_printf ("factor(%s, ref=%s)", inner, reference);
}

GfVariable *
gf_variable_new (GfVariableKind kind, GfExpr *expr, guint degree, const char *reference)
{
  GfVariable *self = g_atomic_rc_box_new0 (GfVariable);

  self->kind = kind;
  self->expr = gf_expr_ref (expr);
  self->degree = kind == GF_VARIABLE_POLY || kind == GF_VARIABLE_SPLINE ? degree : 0;
  self->reference = kind == GF_VARIABLE_FACTOR ? g_strdup (reference) : NULL;
  self->text = gf_variable_write (self, FALSE);
  self->label = write_protected (expr, TRUE);
  return self;
}

GfVariable *
gf_variable_ref (GfVariable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
variable_clear (gpointer data)
{
  GfVariable *self = data;

  gf_expr_unref (self->expr);
  g_free (self->reference);
  g_free (self->text);
  g_free (self->label);
}

void
gf_variable_unref (GfVariable *self)
{
  g_atomic_rc_box_release_full (self, variable_clear);
}

static gboolean
has_variable (const GfTerm *term, const GfVariable *variable)
{
  for (guint i = 0; i < term->variables->len; i++)
    if (g_str_equal (((GfVariable *) term->variables->pdata[i])->text, variable->text))
      return TRUE;
  return FALSE;
}

GfTerm *
gf_term_new (GfVariable *const *variables, guint n_variables)
{
  GfTerm *self = g_atomic_rc_box_new0 (GfTerm);
  GString *label = g_string_new (NULL);

  self->variables = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_variable_unref);
  for (guint i = 0; i < n_variables; i++)
    if (!has_variable (self, variables[i]))
      {
        g_autofree char *name = gf_variable_write (variables[i], TRUE);

        g_string_append_printf (label, "%s%s", i > 0 ? ":" : "", name);
        g_ptr_array_add (self->variables, gf_variable_ref (variables[i]));
      }
  self->label = g_string_free (label, FALSE);
  return self;
}

static void
term_clear (gpointer data)
{
  GfTerm *self = data;

  g_ptr_array_unref (self->variables);
  g_free (self->label);
}

void
gf_term_unref (GfTerm *self)
{
  g_atomic_rc_box_release_full (self, term_clear);
}

gboolean
gf_term_contains (const GfTerm *outer, const GfTerm *inner)
{
  for (guint i = 0; i < inner->variables->len; i++)
    if (!has_variable (outer, inner->variables->pdata[i]))
      return FALSE;
  return TRUE;
}

GfFormula *
gf_formula_new (void)
{
  GfFormula *self = g_new0 (GfFormula, 1);

  self->intercept = TRUE;
  self->terms = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_term_unref);
  self->offsets = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_expr_unref);
  return self;
}

GfFormula *
gf_formula_copy (const GfFormula *self)
{
  GfFormula *copy = gf_formula_new ();

  copy->intercept = self->intercept;
  for (guint i = 0; i < self->terms->len; i++)
    g_ptr_array_add (copy->terms, g_atomic_rc_box_acquire (self->terms->pdata[i]));
  for (guint i = 0; i < self->offsets->len; i++)
    g_ptr_array_add (copy->offsets, gf_expr_ref (self->offsets->pdata[i]));
  return copy;
}

void
gf_formula_free (GfFormula *self)
{
  g_ptr_array_unref (self->terms);
  g_ptr_array_unref (self->offsets);
  g_free (self);
}

static int
compare_orders (gconstpointer a, gconstpointer b)
{
  return (int) (*(GfTerm *const *) a)->variables->len
         - (int) (*(GfTerm *const *) b)->variables->len;
}

void
gf_formula_sort (GfFormula *self)
{
  g_ptr_array_sort (self->terms, compare_orders);
}

static int
get_rank (GHashTable *ranks, const GfVariable *variable)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (ranks, variable->text));
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer ranks)
{
  return get_rank (ranks, *(GfVariable *const *) a) - get_rank (ranks, *(GfVariable *const *) b);
}

void
gf_formula_tidy (GfFormula *self)
{
  g_autoptr (GPtrArray) given = self->terms;
  g_autoptr (GHashTable) ranks = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  gf_formula_sort (self);
  self->terms = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_term_unref);
  for (guint t = 0; t < given->len; t++)
    {
      const GfTerm *term = given->pdata[t];
      guint n = term->variables->len;
      g_autofree GfVariable **sorted = g_memdup2 (term->variables->pdata, n * sizeof (gpointer));
      GString *key = g_string_new (NULL);

      for (guint i = 0; i < n; i++)
        if (get_rank (ranks, sorted[i]) == 0)
          g_hash_table_insert (ranks, sorted[i]->text,
                               GUINT_TO_POINTER (g_hash_table_size (ranks) + 1));
      g_qsort_with_data (sorted, (int) n, sizeof (gpointer), compare_ranks, ranks);
      for (guint i = 0; i < n; i++)
        g_string_append_printf (key, "%d:", get_rank (ranks, sorted[i]));
      if (g_hash_table_add (seen, g_string_free (key, FALSE)))
        g_ptr_array_add (self->terms, gf_term_new (sorted, n));
    }
}

int
gf_formula_find_term (const GfFormula *self, const GfTerm *term)
{
  for (guint t = 0; t < self->terms->len; t++)
    if (gf_term_contains (self->terms->pdata[t], term)
        && gf_term_contains (term, self->terms->pdata[t]))
      return (int) t;
  return -1;
}
