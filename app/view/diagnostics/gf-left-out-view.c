/* The most influential rows, and what the model becomes when each is really left out. */
#include "assess/diagnostics/gf-leave-out.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_TERMS 15

static void
add_consequences (GfNode *row, const GfLeaveOut *self, const GfOmission *omission)
{
  g_autoptr (GPtrArray) changed = g_ptr_array_new ();
  guint moved = gf_leave_out_find_most_moved (self, omission);
  double shift = gf_leave_out_get_shift (self, omission, moved);

  if (omission->coefficients == NULL)
    {
      gf_node_add_cell (row,
                        gf_cell_undefined (_ ("The model cannot be fitted without this row.")));
      return;
    }
  for (guint j = 0; j < self->coefficients->len; j++)
    if (gf_leave_out_crosses_alpha (self, omission, j))
      g_ptr_array_add (changed, (gpointer) gf_model_name_coefficient (
                                    gf_leave_out_pick (self->coefficients, j)->name)
                                    .text);

  gf_node_add_cell (
      row, gf_model_name_coefficient (gf_leave_out_pick (self->coefficients, moved)->name));
  gf_node_add_cell (
      row, isinf (shift)
               ? gf_cell_undefined (_ ("Without this row, the coefficient has no finite estimate."))
               : gf_cell_tone (gf_cell_fixed (shift, 2),
                               fabs (shift) > 1 ? GF_TONE_CAUTION : GF_TONE_PLAIN));
  gf_node_add_cell (
      row, changed->len > 0 ? gf_cell_tone (
               gf_cell_texts ((const char *const *) changed->pdata, changed->len), GF_TONE_CAUTION)
                            : gf_cell_text (C_ ("no predictor", "None")));
}

static GfNode *
add_summary_columns (GfNode *block, const GfLeaveOut *self)
{
  GfNode *table = gf_node_add_table (block, NULL, _ ("The most influential rows"));
  g_autofree char *crossing = g_strdup_printf (
      _ ("Predictors whose p-value crosses %s, either way, when the row is left out."),
      gf_format_number (self->alpha, 1).text);

  gf_node_set_caption (table, _ ("The model was fitted again without each of them in turn."));
  gf_node_add_column (table, NULL, _ ("Row"));
  gf_node_add_column (table, NULL, _ ("Observed"));
  gf_node_add_column (table, NULL, _ ("Fitted"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Cook’s distance")),
                   _ ("How far all the coefficients together move without the row. Above 0.5 is "
                      "worth a look, and above 1 is large."),
                   _ ("adjusted residual² × leverage / (coefficients × (1 − leverage))"));
  gf_node_add_column (table, NULL, _ ("Moves most"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Shift")),
                   _ ("How far that coefficient moves without the row, in its standard errors."),
                   NULL);
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Significance changes")), crossing, NULL);
  return table;
}

static void
add_buttons (GfNode *table, const GfLeaveOut *self)
{
  g_autoptr (GfRowSet) rows = gf_row_set_new ();
  g_autofree char *first = g_strdup_printf ("%u", self->omissions[0].row + 1);
  g_autofree char *label = g_strdup_printf (_ ("Exclude Row %s"), first);
  g_autofree char *all = NULL;

  for (guint k = 0; k < self->n; k++)
    gf_row_set_add (rows, self->omissions[k].row);
  all = gf_row_set_to_text (rows);
  gf_node_add_button (table, _ ("Select These Rows"), GF_ACTION_SELECT_ROWS, all);
  gf_node_add_button (table, label, GF_ACTION_EXCLUDE_ROWS, first);
}

static void
add_summary (GfNode *block, const GfViewContext *context, const GfLeaveOut *self)
{
  const GfResponse *response = gf_fit_get_response (self->fit);
  GfNode *table = add_summary_columns (block, self);

  for (const GfOmission *omission = self->omissions; omission < self->omissions + self->n;
       omission++)
    {
      g_autofree char *name = gf_view_context_dup_row_name (context, omission->row);
      gsize i = omission->position;
      GfNode *row = gf_node_add_row (
          table, NULL, gf_cell_text (name),
          gf_response_get_value (response, i) == floor (gf_response_get_value (response, i))
              ? gf_cell_count (gf_response_get_value (response, i))
              : gf_cell_number (gf_response_get_value (response, i)),
          gf_cell_number (gf_fit_get_fitted (self->fit)[i]),
          isnan (self->cook[i]) ? gf_cell_undefined (_ ("This row alone decides a coefficient."))
                                : gf_cell_number (self->cook[i]));

      add_consequences (gf_node_set_data_row (row, omission->row), self, omission);
    }
  if (gf_fit_is (context->model->fit, GF_FIT_SAMPLED))
    gf_node_add_note (
        table, _ ("Cook’s distance is for a row of average weight; the refits allow for its own."));
  else if (response->freq != NULL)
    gf_node_add_note (
        table,
        _ ("Cook’s distance is for one copy of a row; the refits leave out all its copies."));
  add_buttons (table, self);
}

/* Which coefficients to list: all of a small model, and of a large one those that move most. */
static GArray *
pick_coefficients (const GfLeaveOut *self)
{
  guint n = self->coefficients->len;
  g_autofree double *keys = g_new0 (double, n);
  g_autofree guint32 *order = NULL;
  GArray *picked = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint j = 0; j < n && n > MOST_TERMS; j++)
    for (guint k = 0; k < self->n; k++)
      keys[j] = MIN (keys[j], -fabs (gf_leave_out_get_shift (self, &self->omissions[k], j)));
  order = gf_sort_order (keys, n, NULL, NULL);
  return g_array_append_vals (picked, order, order != NULL ? MIN (n, MOST_TERMS) : 0);
}

static void
add_coefficient_rows (GfNode *table, const GfLeaveOut *self, const GArray *picked,
                      gboolean p_values)
{
  for (guint index = 0; index < picked->len; index++)
    {
      guint j = g_array_index (picked, guint32, index);
      const GfCoefficient *with = gf_leave_out_pick (self->coefficients, j);
      GfNode *row =
          gf_node_add_row (table, NULL, gf_model_name_coefficient (with->name),
                           p_values ? gf_cell_p_value (with->p) : gf_cell_number (with->estimate));

      for (const GfOmission *omission = self->omissions; omission < self->omissions + self->n;
           omission++)
        {
          const GfCoefficient *without = gf_leave_out_pick (omission->coefficients, j);
          gboolean marked = p_values ? gf_leave_out_crosses_alpha (self, omission, j)
                                     : fabs (gf_leave_out_get_shift (self, omission, j)) > 1;

          gf_node_add_cell (row, gf_cell_tone (p_values ? gf_cell_p_value (without->p)
                                                        : gf_cell_number (without->estimate),
                                               marked ? GF_TONE_CAUTION : GF_TONE_PLAIN));
        }
    }
}

static void
add_refits (GfNode *block, const GfLeaveOut *self)
{
  g_autoptr (GArray) picked = pick_coefficients (self);
  GfNode *table = gf_node_add_table (block, NULL, _ ("The model without each row"));
  GfNode *row;

  gf_node_add_column (table, NULL, "");
  gf_node_add_column (table, NULL, _ ("All rows"));
  for (guint k = 0; k < self->n; k++)
    {
      /* Translators: a column heading; %s is the number of a row. */
      g_autofree char *title = g_strdup_printf (
          _ ("Without row %s"), gf_format_fixed (self->omissions[k].row + 1.0, 0).text);

      gf_node_add_column (table, NULL, title);
    }

  row = gf_node_add_row (table, NULL, gf_cell_text (_ ("Deviance")),
                         gf_cell_number (gf_fit_get_summary (self->fit)->deviance));
  for (guint k = 0; k < self->n; k++)
    gf_node_add_cell (row, gf_cell_number (self->omissions[k].deviance));
  gf_node_add_group (table, _ ("Estimates"));
  add_coefficient_rows (table, self, picked, FALSE);
  gf_node_add_group (table, _ ("p-values"));
  add_coefficient_rows (table, self, picked, TRUE);
  if (picked->len < self->coefficients->len)
    gf_node_add_note (table, _ ("Only the coefficients that move most are listed."));
}

static GfNode *
build_left_out (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_auto (GfLeaveOut) study = { 0 };
  GfNode *block;

  if (context->audience == GF_AUDIENCE_PROGRAM || gf_fit_is (fit, GF_FIT_PERFECT)
      || !gf_fit_is (fit, GF_FIT_CONVERGED) || gf_fit_get_summary (fit)->n_coefficients == 0
      || gf_fit_get_summary (fit)->df_residual < 2
      || !gf_leave_out_init (&study, fit, context->options, context->progress, error))
    return NULL;
  block = gf_node_new (NULL, NULL);
  if (study.n == 0)
    {
      gf_node_add_text (block,
                        _ ("No single row moves any coefficient by as much as a tenth of its "
                           "standard error."));
      return block;
    }
  add_summary (block, context, &study);
  add_refits (block, &study);
  return block;
}

const GfView gf_view_left_out = {
  .id = "left-out",
  .title = N_ ("The most influential rows"),
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors,
                                      &gf_param_row_labels, NULL },
  .detail = TRUE,
  .needs = GF_TRAIT_NUMBERS | GF_TRAIT_SCORES,
  .build = build_left_out,
};
