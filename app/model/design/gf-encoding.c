#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "model/design/gf-coding.h"
#include "model/design/gf-design.h"

#include <glib/gi18n.h>

#define MOST_DENSE_CELLS 2

static gboolean
has_variable (const GfTermLayout *layout, guint variable)
{
  for (guint i = 0; i < layout->n_operands; i++)
    if (layout->operands[i].variable == variable)
      return TRUE;
  return FALSE;
}

/* R's rule: a category leaves out its reference level if an earlier term holds the rest of its
 * own term, for that level's columns would then repeat it. */
static gboolean
is_margin_present (const GfEncoding *self, const GfTermLayout *layout, guint operand)
{
  for (const GfTermLayout *earlier = self->layouts; earlier < layout; earlier++)
    {
      gboolean holds_rest = TRUE;

      for (guint i = 0; i < layout->n_operands && holds_rest; i++)
        holds_rest = i == operand || has_variable (earlier, layout->operands[i].variable);
      if (holds_rest)
        return TRUE;
    }
  return layout->n_operands == 1;
}

static gboolean
count_columns (GfEncoding *self, guint more, GError **error)
{
  if ((self->n_named += more) <= GF_MAX_COEFFICIENTS)
    return TRUE;
  g_set_error (error, GF_ERROR, GF_ERROR_LIMIT,
               _ ("The model has more than %s coefficients, which is the limit. Remove terms, "
                  "or merge levels."),
               gf_format_count (GF_MAX_COEFFICIENTS).text);
  return FALSE;
}

/* Without an intercept, the first category keeps all its levels and so stands in for one. */
static gboolean
lay_out (GfEncoding *self, GfTermLayout *layout, gboolean intercept, gboolean *has_constant,
         GError **error)
{
  layout->first = self->n_named;
  layout->width = layout->n_cells = 1;
  for (guint i = 0; i < layout->n_operands && layout->width <= GF_MAX_COEFFICIENTS; i++)
    {
      GfOperand *operand = &layout->operands[i];
      const GfCoding *coding = &self->codings[operand->variable];
      gboolean is_category = coding->levels != NULL;

      operand->first = is_category && *has_constant && is_margin_present (self, layout, i);
      operand->width = coding->width - operand->first;
      operand->stride = layout->width;
      operand->centre = intercept && layout->n_operands == 1 ? coding->centre : 0;
      layout->width *= operand->width;
      layout->n_cells *= is_category ? operand->width : 1;
      layout->has_numbers |= !is_category;
      *has_constant |= is_category;
    }

  if (!count_columns (self, layout->width, error))
    return FALSE;

  layout->sparse = layout->n_cells > MOST_DENSE_CELLS;
  layout->place = layout->sparse ? self->n_sparse : self->n_dense;
  *(layout->sparse ? &self->n_sparse : &self->n_dense) += layout->width;
  self->n_slots += layout->sparse ? layout->width / layout->n_cells : 0;
  return TRUE;
}

static char *
name_column (const GfEncoding *self, const GfModelFrame *frame, const GfTermLayout *layout,
             guint column)
{
  GString *name = g_string_new (layout->n_operands == 0 ? "(Intercept)" : "");

  for (guint i = 0; i < layout->n_operands; i++)
    {
      const GfVariable *variable = frame->variables[layout->operands[i].variable].variable;
      const GfCoding *coding = &self->codings[layout->operands[i].variable];
      guint index = gf_operand_get_index (&layout->operands[i], column);

      g_string_append (name, i > 0 ? ":" : "");
      if (coding->levels != NULL)
        g_string_append_printf (name, "%s[%s]", variable->label, coding->levels[index]);
      else if (coding->spline != NULL)
        g_string_append_printf (name, "ns(%s, %u)[%u]", variable->label, coding->width, index + 1);
      else if (index > 0)
        g_string_append_printf (name, "%s^%u", variable->label, index + 1);
      else
        g_string_append (name, variable->label);
    }
  return g_string_free (name, FALSE);
}

static void
name_columns (GfEncoding *self, const GfModelFrame *frame)
{
  self->names = g_new0 (char *, self->n_named + 1);
  self->layout_of = g_new (guint, self->n_named);
  for (guint i = 0; i < self->n_layouts; i++)
    for (guint column = 0; column < self->layouts[i].width; column++)
      {
        self->names[self->layouts[i].first + column] =
            name_column (self, frame, &self->layouts[i], column);
        self->layout_of[self->layouts[i].first + column] = i;
      }
}

GfEncoding *
gf_encoding_new (const GfFormula *formula, GfModelFrame *frame, const GfSample *sample,
                 const double *freq, GfProgress *progress, GError **error)
{
  g_autoptr (GfEncoding) self = g_atomic_rc_box_new0 (GfEncoding);
  gboolean has_constant = formula->intercept;

  self->n_variables = frame->n_variables;
  self->codings = g_new0 (GfCoding, self->n_variables);
  for (guint i = 0; i < self->n_variables; i++)
    if (!gf_coding_learn (&self->codings[i], &frame->variables[i], frame, sample, freq, progress,
                          error))
      return NULL;

  self->layouts = g_new0 (GfTermLayout, formula->terms->len + 1);
  for (int i = formula->intercept ? GF_INTERCEPT_TERM : 0; i < (int) formula->terms->len; i++)
    {
      const GfTerm *term = i != GF_INTERCEPT_TERM ? formula->terms->pdata[i] : NULL;
      GfTermLayout *layout = &self->layouts[self->n_layouts++];

      layout->term = i;
      layout->operands = g_new0 (GfOperand, term != NULL ? term->variables->len : 0);
      for (; term != NULL && layout->n_operands < term->variables->len; layout->n_operands++)
        layout->operands[layout->n_operands].variable =
            gf_model_frame_find (frame, term->variables->pdata[layout->n_operands]);
      if (!lay_out (self, layout, formula->intercept, &has_constant, error))
        return NULL;
    }

  name_columns (self, frame);
  return g_steal_pointer (&self);
}

void
gf_encoding_clear_columns (GfEncoding *self)
{
  while (self->n_layouts > 0)
    g_free (self->layouts[--self->n_layouts].operands);
  g_clear_pointer (&self->names, g_strfreev);
  self->n_named = self->n_dense = self->n_sparse = self->n_slots = 0;
}

gboolean
gf_encoding_add_columns (GfEncoding *self, const char *name, int variable, GError **error)
{
  const GfCoding *coding = variable >= 0 ? &self->codings[variable] : NULL;
  guint *n_like = coding != NULL ? &self->n_sparse : &self->n_dense;
  GfTermLayout layout = { GF_INTERCEPT_TERM, .first = self->n_named,
                          .width = coding != NULL ? coding->width : 1, .sparse = coding != NULL,
                          .place = *n_like };

  if (!count_columns (self, layout.width, error))
    return FALSE;
  *n_like += layout.width;
  self->n_slots += layout.sparse;
  self->names = g_renew (char *, self->names, self->n_named + 1);
  self->layout_of = g_renew (guint, self->layout_of, self->n_named);
  for (guint k = 0; k < layout.width; k++)
    {
      self->names[layout.first + k] =
          coding != NULL ? g_strdup_printf ("%s[%s]", name, coding->levels[k]) : g_strdup (name);
      self->layout_of[layout.first + k] = self->n_layouts;
    }
  self->names[self->n_named] = NULL;
  self->layouts = g_renew (GfTermLayout, self->layouts, self->n_layouts + 1);
  self->layouts[self->n_layouts++] = layout;
  return TRUE;
}

GfEncoding *
gf_encoding_ref (GfEncoding *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_encoding (gpointer data)
{
  GfEncoding *self = data;

  for (guint i = 0; i < self->n_variables; i++)
    gf_coding_clear (&self->codings[i]);
  gf_encoding_clear_columns (self);
  g_free (self->codings);
  g_free (self->layouts);
  g_free (self->layout_of);
}

void
gf_encoding_unref (GfEncoding *self)
{
  g_atomic_rc_box_release_full (self, clear_encoding);
}

gboolean
gf_encoding_adopt (const GfEncoding *self, GfModelFrame *frame, GError **error)
{
  for (guint i = 0; i < self->n_variables; i++)
    if (!gf_coding_adopt (&self->codings[i], &frame->variables[i], error))
      return FALSE;
  return TRUE;
}

/* Restates a polynomial in x - @centre as one in x, by Horner's shift. */
static void
undo_centring (GfWide *powers, guint degree, double centre, GfWide *constant)
{
  for (guint start = 0; start < degree; start++)
    for (guint power = degree; power > start; power--)
      *(power > 1 ? &powers[power - 2] : constant) -= (GfWide) centre * powers[power - 1];
}

void
gf_encoding_to_named (const GfEncoding *self, GfWide *coefficients)
{
  for (const GfTermLayout *layout = self->layouts; layout < self->layouts + self->n_layouts;
       layout++)
    {
      GfWide *own = coefficients + layout->first;
      gboolean any = FALSE;

      for (guint column = 0; layout->has_numbers && column < layout->width; column++)
        for (guint i = 0; i < layout->n_operands && !gf_wide_is_blank (&own[column]); i++)
          {
            const GfCoding *coding = &self->codings[layout->operands[i].variable];

            for (guint power = gf_operand_get_index (&layout->operands[i], column) + 1;
                 coding->scale != 1 && power > 0; power--)
              own[column] *= (GfWide) coding->scale;
            any = TRUE;
          }
      if (any && layout->operands[0].centre != 0)
        undo_centring (own, layout->width, layout->operands[0].centre, &coefficients[0]);
    }
}
