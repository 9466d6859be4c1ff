/* The most influential rows, and what the model becomes when each is really left out. */
#include "assess/diagnostics/gf-influence.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS 5
#define MOST_ROWS_IF_COSTLY 3
#define COSTLY 2e8 /* Rows times coefficients squared. */
#define NEGLIGIBLE_SHIFT 0.1
#define MOST_TERMS 15

/* The model without one row. Its coefficients' names are not kept. */
typedef struct
{
  guint32 position, row;
  GArray *coefficients; /* NULL if it could not be fitted. */
  double deviance;
} Omission;

typedef struct
{
  const GfViewContext *context;
  const GfFit *fit;
  GArray *coefficients;
  Omission omissions[MOST_ROWS];
  guint n;
  const double *cook;
  double alpha;
} Study;

static void
clear_study (Study *self)
{
  g_clear_pointer (&self->coefficients, g_array_unref);
  for (guint k = 0; k < self->n; k++)
    g_clear_pointer (&self->omissions[k].coefficients, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, clear_study)

/* Where a fit takes long, a row must be able to move something. No coefficient moves by more
 * standard errors than the root of Cook's distance times the number of coefficients. */
static guint
count_worth_refitting (const Study *self, const GArray *positions)
{
  double n_coefficients = gf_fit_get_summary (self->fit)->n_coefficients;
  guint n = 0;

  if (gf_fit_get_response (self->fit)->n_rows * n_coefficients * n_coefficients <= COSTLY)
    return positions->len;
  while (n < MIN (positions->len, MOST_ROWS_IF_COSTLY)
         && !(self->cook[g_array_index (positions, guint32, n)] * n_coefficients
              < NEGLIGIBLE_SHIFT * NEGLIGIBLE_SHIFT))
    n++;
  return n;
}

static gboolean
run_study (Study *self, GError **error)
{
  const GfViewContext *context = self->context;
  g_autoptr (GArray) positions =
      gf_fit_list_influential (self->fit, MOST_ROWS, context->progress, error);

  if (positions != NULL)
    self->coefficients = gf_fit_list_coefficients (self->fit, GF_PART_MEAN, context->options,
                                                   context->progress, error);
  if (self->coefficients == NULL)
    return FALSE;

  while (self->n < count_worth_refitting (self, positions))
    {
      guint32 position = g_array_index (positions, guint32, self->n);
      g_autoptr (GfFit) refit = gf_fit_leave_out (self->fit, &position, 1, context->progress, NULL);
      Omission *omission = &self->omissions[self->n++];

      *omission = (Omission){ position, gf_sample_get_row (gf_fit_get_sample (self->fit), position),
                              NULL, NAN };
      if (refit != NULL && gf_fit_is (refit, GF_FIT_CONVERGED))
        {
          omission->deviance = gf_fit_get_summary (refit)->deviance;
          omission->coefficients = gf_fit_list_coefficients (refit, GF_PART_MEAN, context->options,
                                                             context->progress, NULL);
        }
      if (!gf_progress_check (context->progress, error))
        return FALSE;
    }
  return TRUE;
}

static const GfCoefficient *
get_coefficient (const GArray *coefficients, guint j)
{
  static const GfCoefficient unknown = { .estimate = NAN, .p = NAN };

  return coefficients != NULL ? &g_array_index (coefficients, GfCoefficient, j) : &unknown;
}

/* In standard errors; infinite if the coefficient is lost with the row. */
static double
measure_shift (const Study *self, const Omission *omission, guint j)
{
  const GfCoefficient *with = get_coefficient (self->coefficients, j);
  double without = get_coefficient (omission->coefficients, j)->estimate;

  if (!(with->se > 0) || omission->coefficients == NULL)
    return 0;
  return isfinite (without) ? (without - with->estimate) / with->se : HUGE_VAL;
}

static gboolean
changes_verdict (const Study *self, const Omission *omission, guint j)
{
  const GfCoefficient *with = get_coefficient (self->coefficients, j);
  double without = get_coefficient (omission->coefficients, j)->p;

  return with->term != GF_INTERCEPT_TERM && (with->p - self->alpha) * (without - self->alpha) < 0;
}

/* The intercept counts only if there is nothing else. */
static guint
find_most_moved (const Study *self, const Omission *omission)
{
  guint best = self->coefficients->len - 1;

  for (guint j = 0; j < self->coefficients->len; j++)
    if (get_coefficient (self->coefficients, j)->term != GF_INTERCEPT_TERM
        && fabs (measure_shift (self, omission, j)) > fabs (measure_shift (self, omission, best)))
      best = j;
  return best;
}

static void
add_consequences (GfNode *row, const Study *self, const Omission *omission)
{
  g_autoptr (GPtrArray) changed = g_ptr_array_new ();
  guint moved = find_most_moved (self, omission);
  double shift = measure_shift (self, omission, moved);

  if (omission->coefficients == NULL)
    {
      gf_node_add_cell (row,
                        gf_cell_undefined (_ ("The model cannot be fitted without this row.")));
      return;
    }
  for (guint j = 0; j < self->coefficients->len; j++)
    if (changes_verdict (self, omission, j))
      g_ptr_array_add (changed, (gpointer) gf_model_name_coefficient (
                                    get_coefficient (self->coefficients, j)->name)
                                    .text);

  gf_node_add_cell (row,
                    gf_model_name_coefficient (get_coefficient (self->coefficients, moved)->name));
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
add_summary_columns (GfNode *block, const Study *self)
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
add_buttons (GfNode *table, const Study *self)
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
add_summary (GfNode *block, const Study *self)
{
  const GfResponse *response = gf_fit_get_response (self->fit);
  GfNode *table = add_summary_columns (block, self);

  for (const Omission *omission = self->omissions; omission < self->omissions + self->n; omission++)
    {
      g_autofree char *name = gf_diagnostics_dup_row_name (self->context->table, omission->row);
      gsize i = omission->position;
      GfNode *row = gf_node_add_row (
          table, NULL, gf_cell_text (name),
          response->y[i] == floor (response->y[i]) ? gf_cell_count (response->y[i])
                                                   : gf_cell_number (response->y[i]),
          gf_cell_number (gf_fit_get_fitted (self->fit)[i]),
          isnan (self->cook[i]) ? gf_cell_undefined (_ ("This row alone decides a coefficient."))
                                : gf_cell_number (self->cook[i]));

      add_consequences (gf_node_set_data_row (row, omission->row), self, omission);
    }
  if (response->freq != NULL)
    gf_node_add_note (
        table,
        _ ("Cook’s distance is for one copy of a row; the refits leave out all its copies."));
  add_buttons (table, self);
}

/* Which coefficients to list: all of a small model, and of a large one those that move most. */
static GArray *
pick_coefficients (const Study *self)
{
  guint n = self->coefficients->len;
  g_autofree double *keys = g_new0 (double, n);
  g_autofree guint32 *order = NULL;
  GArray *picked = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint j = 0; j < n && n > MOST_TERMS; j++)
    for (guint k = 0; k < self->n; k++)
      keys[j] = MIN (keys[j], -fabs (measure_shift (self, &self->omissions[k], j)));
  order = gf_sort_order (keys, n, NULL, NULL);
  return g_array_append_vals (picked, order, order != NULL ? MIN (n, MOST_TERMS) : 0);
}

static void
add_coefficient_rows (GfNode *table, const Study *self, const GArray *picked, gboolean p_values)
{
  for (guint index = 0; index < picked->len; index++)
    {
      guint j = g_array_index (picked, guint32, index);
      const GfCoefficient *with = get_coefficient (self->coefficients, j);
      GfNode *row =
          gf_node_add_row (table, NULL, gf_model_name_coefficient (with->name),
                           p_values ? gf_cell_p_value (with->p) : gf_cell_number (with->estimate));

      for (const Omission *omission = self->omissions; omission < self->omissions + self->n;
           omission++)
        {
          const GfCoefficient *without = get_coefficient (omission->coefficients, j);
          gboolean marked = p_values ? changes_verdict (self, omission, j)
                                     : fabs (measure_shift (self, omission, j)) > 1;

          gf_node_add_cell (row, gf_cell_tone (p_values ? gf_cell_p_value (without->p)
                                                        : gf_cell_number (without->estimate),
                                               marked ? GF_TONE_CAUTION : GF_TONE_PLAIN));
        }
    }
}

static void
add_refits (GfNode *block, const Study *self)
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
  g_auto (Study) study = { context, fit,
                           .alpha = 1 - gf_options_get_number (context->options, &gf_param_level) };
  GBytes *cook;
  GfNode *block;

  if (context->audience == GF_AUDIENCE_PROGRAM || gf_fit_is (fit, GF_FIT_PERFECT)
      || !gf_fit_is (fit, GF_FIT_CONVERGED) || gf_fit_get_summary (fit)->n_coefficients == 0
      || gf_fit_get_summary (fit)->df_residual < 2
      || (cook = gf_fit_get_cook (fit, context->progress, error)) == NULL)
    return NULL;
  study.cook = g_bytes_get_data (cook, NULL);
  if (!run_study (&study, error))
    return NULL;
  block = gf_node_new (NULL, NULL);
  if (study.n == 0)
    {
      gf_node_add_text (block,
                        _ ("No single row moves any coefficient by as much as a tenth of its "
                           "standard error."));
      return block;
    }
  add_summary (block, &study);
  add_refits (block, &study);
  return block;
}

const GfView gf_view_left_out = {
  .id = "left-out",
  .title = N_ ("The most influential rows"),
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .detail = TRUE,
  .build = build_left_out,
};
