#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "model/curve/gf-curve-text.h"
#include "model/spec/gf-spec-clauses.h"
#include "model/spec/gf-spec-serial.h"

#include <glib/gi18n.h>

const GfAttachment gf_attachments[GF_N_ATTACHMENTS] = {
  { "trials", G_STRUCT_OFFSET (GfSpec, trials) },
  { "weights", G_STRUCT_OFFSET (GfSpec, weights) },
  { "freq", G_STRUCT_OFFSET (GfSpec, freq) },
  { "sampling", G_STRUCT_OFFSET (GfSpec, sampling) },
  { "event", G_STRUCT_OFFSET (GfSpec, event), TRUE },
  { "at_most", G_STRUCT_OFFSET (GfSpec, at_most), TRUE },
  { "up_to", G_STRUCT_OFFSET (GfSpec, up_to), TRUE },
};

GfSpec *
gf_spec_new_draft (void)
{
  GfSpec *self = g_atomic_rc_box_new0 (GfSpec);

  self->family = gf_family_list ()[0];
  self->link = self->family->links[0];
  self->parts[GF_PART_MEAN] = gf_formula_new ();
  self->random = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_random_term_free);
  return self;
}

GfSpec *
gf_spec_copy (const GfSpec *self)
{
  GfSpec *copy = g_atomic_rc_box_new (GfSpec);
  GfExpr *exprs[] = { self->time, self->series, self->failures };

  *copy = *self;
  copy->curve = self->curve != NULL ? gf_curve_copy (self->curve) : NULL;
  copy->random = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_random_term_free);
  for (guint t = 0; t < self->random->len; t++)
    g_ptr_array_add (copy->random, gf_random_term_copy (self->random->pdata[t]));
  if (self->response != NULL)
    gf_variable_ref (self->response);
  for (gsize i = 0; i < G_N_ELEMENTS (exprs); i++)
    if (exprs[i] != NULL)
      gf_expr_ref (exprs[i]);
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (GF_SPEC_ATTACHMENT (self, i) != NULL)
      gf_expr_ref (GF_SPEC_ATTACHMENT (self, i));
  for (int part = 0; part < GF_N_PARTS; part++)
    if (self->parts[part] != NULL)
      copy->parts[part] = gf_formula_copy (self->parts[part]);
  for (int clause = 0; clause < GF_N_CLAUSES; clause++)
    if (self->clauses[clause] != NULL)
      g_array_ref (self->clauses[clause]);
  return copy;
}

const GfExpr *
gf_spec_get_case_weight (const GfSpec *self)
{
  if (self->case_weight == GF_CASE_WEIGHT_NONE)
    return NULL;
  return self->case_weight == GF_CASE_WEIGHT_FREQUENCY ? self->freq : self->sampling;
}

GfSpec *
gf_spec_ref (GfSpec *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
spec_clear (gpointer data)
{
  GfSpec *self = data;

  g_clear_pointer (&self->response, gf_variable_unref);
  g_clear_pointer (&self->curve, gf_curve_free);
  g_clear_pointer (&self->failures, gf_expr_unref);
  gf_spec_clear_serial (self);
  g_ptr_array_unref (self->random);
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    g_clear_pointer (&GF_SPEC_ATTACHMENT (self, i), gf_expr_unref);
  for (int part = 0; part < GF_N_PARTS; part++)
    g_clear_pointer (&self->parts[part], gf_formula_free);
  for (int clause = 0; clause < GF_N_CLAUSES; clause++)
    g_clear_pointer (&self->clauses[clause], g_array_unref);
}

void
gf_spec_unref (GfSpec *self)
{
  g_atomic_rc_box_release_full (self, spec_clear);
}

static void
write_left_side (const GfSpec *self, GString *out)
{
  const char *joint = " | ";

  if (self->link != self->family->links[0])
    g_string_append_printf (out, "%s(%s): ", self->family->id, self->link->id);
  else if (self->family != gf_family_list ()[0])
    g_string_append_printf (out, "%s: ", self->family->id);

  if (self->response != NULL && self->failures != NULL)
    g_string_append_printf (out, "cbind(%s, %s)", gf_expr_get_text (self->response->expr),
                            gf_expr_get_text (self->failures));
  else
    g_string_append (out, self->response != NULL ? self->response->text : "?");

  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (GF_SPEC_ATTACHMENT (self, i) != NULL
        && GF_SPEC_ATTACHMENT (self, i) != gf_spec_get_case_weight (self))
      {
        g_string_append_printf (out, "%s%s(%s)", joint, gf_attachments[i].keyword,
                                gf_expr_get_text (GF_SPEC_ATTACHMENT (self, i)));
        joint = " + ";
      }
}

static void
write_formula (const GfFormula *formula, const char *curve, GString *out)
{
  gboolean has_number = !formula->intercept || (formula->terms->len == 0 && curve == NULL);

  g_string_append (out, " ~ ");
  if (curve != NULL)
    g_string_append_printf (out, "%s%s", curve, has_number ? " + " : "");
  if (has_number)
    g_string_append_c (out, formula->intercept ? '1' : '0');
  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GfTerm *term = formula->terms->pdata[t];

      if (t > 0 || has_number || curve != NULL)
        g_string_append (out, " + ");
      for (guint i = 0; i < term->variables->len; i++)
        g_string_append_printf (out, "%s%s", i > 0 ? ":" : "",
                                ((GfVariable *) term->variables->pdata[i])->text);
    }
  for (guint i = 0; i < formula->offsets->len; i++)
    g_string_append_printf (out, " + offset(%s)", gf_expr_get_text (formula->offsets->pdata[i]));
}

static void
write_mean (const GfSpec *self, GString *out)
{
  g_autofree char *curve = self->curve != NULL ? gf_curve_dup_call (self->curve, FALSE) : NULL;
  GfFormula *rest = curve != NULL ? gf_spec_dup_beside_curve (self) : NULL;

  write_formula (rest != NULL ? rest : self->parts[GF_PART_MEAN], curve, out);
  g_clear_pointer (&rest, gf_formula_free);
}

char *
gf_spec_to_text (const GfSpec *self)
{
  GString *out = g_string_new (NULL);

  write_left_side (self, out);
  write_mean (self, out);
  gf_spec_write_random (self, FALSE, out);
  for (int part = GF_PART_MEAN + 1; part < GF_N_PARTS; part++)
    if (self->parts[part] != NULL)
      {
        g_string_append_printf (out, "; %s", gf_parts[part].id);
        write_formula (self->parts[part], NULL, out);
      }
  gf_spec_write_serial (self, out);
  gf_spec_write_curve_groups (self, out);
  gf_spec_write_clauses (self, out);
  return g_string_free (out, FALSE);
}

static void
add_formula_exprs (const GfFormula *formula, GPtrArray *exprs)
{
  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GfTerm *term = formula->terms->pdata[t];

      for (guint i = 0; i < term->variables->len; i++)
        g_ptr_array_add (exprs, ((GfVariable *) term->variables->pdata[i])->expr);
    }
  g_ptr_array_extend (exprs, formula->offsets, NULL, NULL);
}

static void
add_predictor_exprs (const GfSpec *self, GPtrArray *exprs)
{
  for (int part = 0; part < GF_N_PARTS; part++)
    if (self->parts[part] != NULL)
      add_formula_exprs (self->parts[part], exprs);
  for (guint t = 0; t < self->random->len; t++)
    {
      const GfRandomTerm *term = self->random->pdata[t];

      add_formula_exprs (term->effects, exprs);
      g_ptr_array_extend (exprs, term->factors, NULL, NULL);
    }
}

GPtrArray *
gf_spec_list_exprs (const GfSpec *self)
{
  GPtrArray *exprs = g_ptr_array_new ();

  if (self->response != NULL)
    g_ptr_array_add (exprs, self->response->expr);
  if (self->failures != NULL)
    g_ptr_array_add (exprs, self->failures);
  for (int i = 0; i < GF_N_ATTACHMENTS; i++)
    if (GF_SPEC_ATTACHMENT (self, i) != NULL)
      g_ptr_array_add (exprs, GF_SPEC_ATTACHMENT (self, i));
  add_predictor_exprs (self, exprs);
  if (self->time != NULL)
    g_ptr_array_add (exprs, self->time);
  if (self->series != NULL)
    g_ptr_array_add (exprs, self->series);
  return exprs;
}

GStrv
gf_spec_list_columns (const GfSpec *self)
{
  g_autoptr (GPtrArray) exprs = gf_spec_list_exprs (self);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) columns = g_strv_builder_new ();

  for (guint i = 0; i < exprs->len; i++)
    for (const char *const *name = gf_expr_get_columns (exprs->pdata[i]); *name != NULL; name++)
      if (g_hash_table_add (seen, (char *) *name))
        g_strv_builder_add (columns, *name);
  return g_strv_builder_end (columns);
}

static char *
list_families (GfTrait trait)
{
  GString *list = g_string_new (NULL);

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    if (gf_family_has (*family, trait))
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", (*family)->id);
  return g_string_free (list, FALSE);
}

static gboolean
check_family (const GfSpec *self, GError **error)
{
  const struct
  {
    gconstpointer given;
    GfTrait trait;
    const char *refusal;
  } needs[] = {
    { self->failures != NULL ? self->failures : self->trials, GF_TRAIT_BINOMIAL,
      _ ("This family does not count successes out of trials.") },
    { self->weights, GF_TRAIT_SCALED, _ ("This family takes no precision weights.") },

    { gf_spec_has_bounds (self) ? self : NULL, GF_TRAIT_BOUNDS,
      _ ("This family cannot take values that are known only as bounds.") },
    { self->parts[GF_PART_DISPERSION], GF_TRAIT_DISPERSION_MODEL,
      _ ("This family cannot have a model for its dispersion.") },
    { self->parts[GF_PART_ZERO], GF_TRAIT_ZERO_INFLATED,
      _ ("This family has no zero part to model.") },
  };

  /* Whoever weights events or counts wants the same family, with the column in another role. */
  if (self->weights != NULL && gf_family_has (self->family, GF_TRAIT_DISCRETE)
      && !gf_family_has (self->family, GF_TRAIT_SCALED))
    {
      g_set_error_literal (
          error, GF_ERROR, GF_ERROR_MODEL,
          gf_family_has (self->family, GF_TRAIT_BINOMIAL)
              ? _ ("A binomial model takes no weights(). If the column counts the attempts behind "
                   "each row, give it as trials(); if it counts repeats of a row, as freq(); and "
                   "if it is a survey’s weight, as sampling().")
              : _ ("A model of counts takes no weights(). If the column counts repeats of a row, "
                   "give it as freq(); if it is a survey’s weight, as sampling(); if it is an "
                   "exposure, such as time at risk, add "
                   "offset(log(…)) of it."));
      return FALSE;
    }
  if (self->random->len > 0 && !gf_family_takes_groups (self->family))
    {
      g_set_error (
          error, GF_ERROR, GF_ERROR_MODEL,
          /* Translators: %s is a family. */
          _ ("%s: This family has no ordinary likelihood, so it cannot have random effects "
             "for grouped rows. Choose one that has, such as binomial or negbin."),
          self->family->id);
      return FALSE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (needs); i++)
    if (needs[i].given != NULL && !gf_family_has (self->family, needs[i].trait))
      {
        g_autofree char *others = list_families (needs[i].trait);

        /* Translators: a family, a sentence on what it cannot do, and a list of families. */
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL, _ ("%s: %s The families for that are: %s."),
                     self->family->id, needs[i].refusal, others);
        return FALSE;
      }
  return TRUE;
}

static gboolean
check_response (const GfSpec *self, GError **error)
{
  const char *const *columns = gf_expr_get_columns (self->response->expr);
  g_autoptr (GPtrArray) predictors = g_ptr_array_new ();

  if (self->failures != NULL && self->trials != NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("Give either cbind(successes, failures) or trials(), not both."));
      return FALSE;
    }
  add_predictor_exprs (self, predictors);
  for (guint i = 0; i < predictors->len && columns[1] == NULL; i++)
    if (g_strv_contains (gf_expr_get_columns (predictors->pdata[i]), columns[0]))
      {
        g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                     _ ("“%s” is the response, so it cannot also be a predictor."), columns[0]);
        return FALSE;
      }
  return TRUE;
}

/* Counts one coefficient for a category, whose levels depend on the rows. */
static double
count_least_coefficients (const GfFormula *formula)
{
  double count = formula->intercept;

  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GfTerm *term = formula->terms->pdata[t];
      double product = 1;

      for (guint i = 0; i < term->variables->len; i++)
        product *= MAX (((GfVariable *) term->variables->pdata[i])->degree, 1);
      count += product;
    }
  return count;
}

gboolean
gf_spec_check (const GfSpec *self, GError **error)
{
  if (self->response == NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("Choose a response: the column that the model should explain."));
      return FALSE;
    }
  for (int part = 0; part < GF_N_PARTS; part++)
    {
      double count = self->parts[part] != NULL ? count_least_coefficients (self->parts[part]) : 1;

      if (count > GF_MAX_COEFFICIENTS)
        return gf_spec_refuse_size (error);
      if (count == 0)
        {
          g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                               _ ("With no intercept and no predictor there is nothing to "
                                  "estimate. Add one of them."));
          return FALSE;
        }
    }
  return gf_spec_check_curve (self, error) && gf_spec_check_serial (self, error)
         && gf_spec_check_sampling (self, error) && check_family (self, error)
         && check_response (self, error);
}

gboolean
gf_spec_refuse_size (GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               _ ("This model would pass the limit of %s coefficients. Use fewer predictors or "
                  "interactions."),
               gf_format_count (GF_MAX_COEFFICIENTS).text);
  return FALSE;
}
