#include "model/spec/gf-spec-serial.h"

#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>

void
gf_spec_set_serial (GfSpec *self, const char *time, const char *series)
{
  GfExpr *new_time = time != NULL ? gf_expr_new_column (time) : NULL;
  GfExpr *new_series = series != NULL ? gf_expr_new_column (series) : NULL;

  gf_spec_clear_serial (self);
  self->serial = TRUE;
  self->time = new_time;
  self->series = new_series;
}

void
gf_spec_clear_serial (GfSpec *self)
{
  self->serial = FALSE;
  g_clear_pointer (&self->time, gf_expr_unref);
  g_clear_pointer (&self->series, gf_expr_unref);
}

static const char *
get_text (const GfExpr *expr)
{
  return expr != NULL ? gf_expr_get_text (expr) : "";
}

gboolean
gf_spec_shares_serial (const GfSpec *self, const GfSpec *other)
{
  return self->serial == other->serial
         && g_str_equal (get_text (self->time), get_text (other->time))
         && g_str_equal (get_text (self->series), get_text (other->series));
}

void
gf_spec_write_serial (const GfSpec *self, GString *out)
{
  if (self->serial && self->series == NULL)
    g_string_append_printf (out, "; errors ar1(%s)", get_text (self->time));
  else if (self->serial)
    g_string_append_printf (out, "; errors ar1(%s | %s)",
                            self->time != NULL ? get_text (self->time) : "1",
                            get_text (self->series));
}

static gboolean
refuse (GError **error, int code, const char *message)
{
  g_set_error_literal (error, GF_ERROR, code, message);
  return FALSE;
}

static gboolean
read_column (GfExpr **slot, const GfSyntax *node, const GfTable *table, GError **error)
{
  return (*slot = gf_expr_new_from_syntax (node, table, error)) != NULL;
}

gboolean
gf_spec_read_serial (GfSpec *self, const GfSyntax *clause, const GfTable *table, GError **error)
{
  const GfSyntax *call = clause->children[0];
  const GfSyntax *time = call->n_children > 0 ? call->children[0] : NULL, *series = NULL;

  if (self->serial)
    return refuse (error, GF_ERROR_SYNTAX, _ ("“errors” is given twice."));
  if (time != NULL && gf_syntax_is_chain (time, GF_OP_OR) && time->n_children == 2)
    {
      series = time->children[1];
      time = time->children[0];
    }
  if (time != NULL && time->kind == GF_SYNTAX_NUMBER && time->number == 1)
    time = NULL;
  if (clause->n_children > 1 || call->n_children > 1 || call->text == NULL
      || g_ascii_strcasecmp (call->text, "ar1") != 0
      || (time != NULL && time->kind != GF_SYNTAX_NAME)
      || (series != NULL && series->kind != GF_SYNTAX_NAME))
    return refuse (error, GF_ERROR_SYNTAX,
                   _ ("Write “errors ar1(time | series)”, with a column for each. For one series "
                      "write ar1(time); for the order of the rows, ar1() or ar1(1 | series)."));
  self->serial = TRUE;
  return (time == NULL || read_column (&self->time, time, table, error))
         && (series == NULL || read_column (&self->series, series, table, error));
}

static gboolean
is_response (const GfSpec *self, const GfExpr *expr)
{
  return expr != NULL
         && g_strcmp0 (gf_expr_get_column (expr), gf_variable_get_column (self->response)) == 0;
}

gboolean
gf_spec_check_serial (const GfSpec *self, GError **error)
{
  if (is_response (self, self->time) || is_response (self, self->series))
    return refuse (error, GF_ERROR_MODEL,
                   _ ("The response cannot also put the rows in order. Choose another column for "
                      "the time or the series."));
  if (self->serial && (!gf_family_has (self->family, GF_TRAIT_NORMAL) || !self->link->is_identity))
    return refuse (error, GF_ERROR_MODEL,
                   _ ("Serial correlation can be fitted only with the Gaussian family and the "
                      "identity link. Choose those, perhaps with the logarithm or the square root "
                      "of the response."));
  if (self->serial && self->random->len > 1)
    return refuse (error, GF_ERROR_MODEL,
                   _ ("Serial correlation can go with only one grouping of the rows. Keep the one "
                      "whose rows follow one another in time."));
  if (self->serial && self->freq != NULL)
    return refuse (error, GF_ERROR_MODEL,
                   _ ("A row that stands for several cases has no one place in a series. Remove "
                      "the frequencies, or the serial correlation."));
  return TRUE;
}

gboolean
gf_spec_check_sampling (const GfSpec *self, GError **error)
{
  if (self->sampling == NULL)
    return TRUE;
  if (self->sampling == gf_spec_get_case_weight (self)
      && (self->serial || self->random->len > 0 || self->freq != NULL))
    return refuse (error, GF_ERROR_MODEL,
                   _ ("The file’s case weights are survey weights, which cannot go with grouped "
                      "rows, serial correlation or frequencies. Stop weighting (--unweighted)."));
  if (self->clauses[GF_CLAUSE_HOLD] != NULL || self->clauses[GF_CLAUSE_EXPECT] != NULL)
    return refuse (error, GF_ERROR_MODEL,
                   _ ("Survey weights cannot go with held parameters or given shares. Remove one "
                      "of them."));
  if (self->freq != NULL)
    return refuse (error, GF_ERROR_MODEL,
                   _ ("Survey weights need a row for each case, so they cannot go with "
                      "frequencies. Remove one of them."));
  if (self->serial || self->random->len > 0)
    return refuse (error, GF_ERROR_MODEL,
                   _ ("Survey weights cannot go with grouped rows or serial correlation. Remove "
                      "one of them."));
  if (gf_family_has (self->family, GF_TRAIT_PENALISED))
    return refuse (
        error, GF_ERROR_MODEL,
        _ ("Survey weights cannot go with Firth’s penalty. Choose the Binomial family."));
  return TRUE;
}
