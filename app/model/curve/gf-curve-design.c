#include "model/curve/gf-curve-design.h"

#include "base/gf-format.h"
#include "model/curve/gf-curve-edit.h"
#include "model/design/gf-block.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <math.h>

/* A mean of exactly 0 or 1, as at a dose of 0, is moved this far inside what its family allows. */
#define MARGIN 1e-13

typedef struct
{
  GfTangent tangent;
  GfCurveLayout *layout;
  double *values, *slopes; /* Of the parameters behind the working ones, and by those. */
} Point;

static void
clear_layout (gpointer data)
{
  GfCurveLayout *self = data;

  gf_tape_free (self->tape);
  g_free (self->slots);
  g_free (self->inputs);
}

static void
clear_point (gpointer data)
{
  Point *self = data;

  g_atomic_rc_box_release_full (self->layout, clear_layout);
  g_free (self->tangent.parameters);
}

guint
gf_curve_design_get_level (const GfDesign *self, const GfCurveSlot *slot, gsize position)
{
  const GfFrameColumn *group = slot->group >= 0 ? &self->frame->variables[slot->group] : NULL;

  if (group == NULL)
    return 0;
  return MAX (group->levels[group->codes[gf_model_frame_get_row (self->frame, position)] + 1], 0);
}

static void
fill (double *out, gsize from, gsize to, double value)
{
  for (gsize i = from; i < to; i++)
    out[i] = value;
}

static void
load_leaves (const Point *self, GfBlock *block)
{
  const GfCurveLayout *layout = self->layout;
  const GfModelFrame *frame = block->design->frame;
  const GfTape *tape = layout->tape;

  for (guint k = 0; k < tape->n_parameters; k++)
    {
      const GfCurveSlot *slot = &layout->slots[k];
      double *out = gf_tape_get_values (tape, block->room, k);

      fill (out, 0, block->n_padded, slot->size > 0 ? self->values[slot->first] : slot->held);
      for (gsize i = 0; slot->group >= 0 && i < block->n; i++)
        out[i] = self->values[slot->first
                              + gf_curve_design_get_level (block->design, slot, block->first + i)];
    }
  for (guint k = 0; k < tape->n_inputs; k++)
    {
      const double *numbers = frame->variables[layout->inputs[k]].numbers;
      double *out = gf_tape_get_values (tape, block->room, tape->n_parameters + k);

      if (frame->rows == NULL)
        memcpy (out, numbers + block->first, block->n * sizeof (double));
      for (gsize i = 0; frame->rows != NULL && i < block->n; i++)
        out[i] = numbers[frame->rows[block->first + i]];
      fill (out, block->n, block->n_padded, out[0]);
    }
}

/* A parameter that is separate for each group fills a sparse slot of the block. */
static void
load_columns (const Point *self, GfBlock *block)
{
  const GfCurveLayout *layout = self->layout;
  gsize n_sparse = 0;

  for (guint k = 0; k < layout->tape->n_parameters; k++)
    {
      const GfCurveSlot *slot = &layout->slots[k];
      const double *slopes = gf_tape_get_slopes (layout->tape, block->room, k);
      guint place = slot->size > 0 ? block->design->places[slot->first] : 0;
      double *out =
          slot->group < 0 ? block->dense + place * GF_STRIDE : block->values + n_sparse * GF_STRIDE;

      if (slot->size == 0)
        continue;
      if (slot->group < 0)
        gf_products_rescale (slopes, block->n, 0, self->slopes[slot->first], out);
      for (gsize i = 0; slot->group >= 0 && i < block->n_padded; i++)
        {
          guint level =
              gf_curve_design_get_level (block->design, slot, block->first + MIN (i, block->n - 1));

          out[i] = slopes[i] * self->slopes[slot->first + level];
          block->places[n_sparse * GF_BLOCK + i] = place + level;
        }
      fill (out, block->n, block->n_padded, 0);
      n_sparse += slot->group >= 0;
    }
}

static void
load (const GfTangent *tangent, GfBlock *block)
{
  const Point *self = (const Point *) tangent;
  const GfTape *tape = self->layout->tape;
  double least = self->layout->least, most = self->layout->most;
  double *means = gf_tape_get_values (tape, block->room, tape->result);

  load_leaves (self, block);
  gf_tape_run (tape, block->room, block->n_padded);
  gf_tape_differentiate (tape, block->room, block->n_padded);
  load_columns (self, block);
  for (gsize i = 0; isfinite (least) && i < block->n; i++)
    if (means[i] == least || means[i] == most)
      means[i] += means[i] == least ? MARGIN : -MARGIN;
  block->curved = means;
}

static void
attach_point (GfDesign *design, GfCurveLayout *layout, const double *working)
{
  Point *point = g_atomic_rc_box_new (Point);
  double *room = g_new0 (double, 3 * (gsize) layout->n + 1);

  *point = (Point){ { load, clear_point, gf_tape_get_width (layout->tape), room },
                    g_atomic_rc_box_acquire (layout),
                    room + layout->n,
                    room + 2 * (gsize) layout->n };
  design->tangent = &point->tangent;
  gf_curve_design_move (design, working != NULL ? working : room);
}

void
gf_curve_design_move (GfDesign *self, const double *working)
{
  Point *point = (Point *) self->tangent;
  const GfCurveLayout *layout = point->layout;

  for (const GfCurveSlot *slot = layout->slots; slot < layout->slots + layout->tape->n_parameters;
       slot++)
    for (guint j = slot->first; j < slot->first + slot->size; j++)
      {
        point->tangent.parameters[j] = working[j];
        point->values[j] = gf_link_get_mean (slot->scale, working[j], &point->slopes[j]);
      }
}

GfDesign *
gf_curve_design_copy (const GfDesign *self)
{
  GfDesign *copy = gf_design_new_unranked (self->formula, self->encoding, self->frame);

  attach_point (copy, ((Point *) self->tangent)->layout, self->tangent->parameters);
  return copy;
}

const GfCurveLayout *
gf_curve_design_get_layout (const GfDesign *self)
{
  return ((const Point *) self->tangent)->layout;
}

/* A plateau of a share or a count must stay within what the family allows. */
static const GfLink *
choose_scale (const GfCurveLayout *layout, const GfCurveParameter *parameter)
{
  gboolean is_level = parameter != NULL && parameter->role == GF_ROLE_LEVEL;

  if (is_level && isfinite (layout->most))
    return &gf_link_logit;
  if ((is_level && isfinite (layout->least)) || (parameter != NULL && parameter->positive))
    return &gf_link_log;
  return &gf_link_identity;
}

static gboolean
check_not_negative (const GfCurve *curve, const GfModelFrame *frame, const GfFrameColumn *input,
                    GError **error)
{
  gboolean is_checked = curve->named != NULL && curve->named->from_zero;

  for (gsize i = 0; is_checked && i < frame->n_rows; i++)
    if (input->numbers[gf_model_frame_get_row (frame, i)] < 0)
      {
        g_autofree char *row = gf_format_rows ((guint32[]){ gf_model_frame_get_row (frame, i) }, 1);

        g_set_error (
            error, GF_ERROR, GF_ERROR_MODEL,
            /* Translators: a column, a row as in "row 7", a curve such as "hill", and the
             * column again. */
            _ ("“%s” is negative in %s, but this curve needs values from 0 up. If they "
               "are logarithms, write %s(10^%s), or for doses tick the box in the sidebar."),
            input->variable->label, row, curve->named->id, input->variable->text);
        return FALSE;
      }
  return TRUE;
}

static gboolean
lay_out (GfCurveLayout *layout, const GfSpec *spec, const GfModelFrame *frame, GfEncoding *encoding,
         GError **error)
{
  const GfCurve *curve = spec->curve;

  for (guint k = 0; k < curve->inputs->len; k++)
    {
      g_autoptr (GfVariable) input =
          gf_variable_new (GF_VARIABLE_PLAIN, curve->inputs->pdata[k], 0, NULL);

      layout->inputs[k] = gf_model_frame_find (frame, input);
      if (!check_not_negative (curve, frame, &frame->variables[layout->inputs[k]], error))
        return FALSE;
    }
  gf_encoding_clear_columns (encoding);
  for (guint k = 0; k < curve->n_parameters; k++)
    {
      const GfVariable *group = gf_spec_get_parameter_group (spec, k);
      GfCurveSlot *slot = &layout->slots[k];

      *slot = (GfCurveSlot){ choose_scale (layout, gf_curve_describe (curve, k)),
                             gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, curve->parameters[k]),
                             layout->n, 0,
                             group != NULL ? (int) gf_model_frame_find (frame, group) : -1 };
      if (group != NULL && encoding->codings[slot->group].levels == NULL)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("“%s” is a number in the curve, so it cannot also give the groups."),
                       group->label);
          return FALSE;
        }
      if (isnan (slot->held)
          && !gf_encoding_add_columns (encoding, curve->parameters[k], slot->group, error))
        return FALSE;
      layout->n = encoding->n_named;
      slot->size = layout->n - slot->first;
    }
  return TRUE;
}

GfDesign *
gf_curve_design_new (const GfSpec *spec, GfSample *sample, const double *freq, GfProgress *progress,
                     GError **error)
{
  const GfFormula *formula = spec->parts[GF_PART_MEAN];
  g_autoptr (GfModelFrame) frame =
      gf_model_frame_new (formula, gf_sample_get_table (sample), sample, progress, error);
  g_autoptr (GfEncoding) encoding =
      frame != NULL ? gf_encoding_new (formula, frame, sample, freq, progress, error) : NULL;
  GfCurveLayout *layout;
  GfDesign *design = NULL;

  if (encoding == NULL)
    return NULL;
  layout = g_atomic_rc_box_new (GfCurveLayout);
  *layout = (GfCurveLayout){ spec->curve, gf_curve_new_tape (spec->curve),
                             g_new0 (GfCurveSlot, spec->curve->n_parameters),
                             g_new0 (guint, spec->curve->inputs->len) };
  gf_family_get_eta_range (spec->family, spec->link, &layout->least, &layout->most);
  if (lay_out (layout, spec, frame, encoding, error))
    attach_point (design = gf_design_new_unranked (formula, encoding, frame), layout, NULL);
  g_atomic_rc_box_release_full (layout, clear_layout);
  return design;
}
