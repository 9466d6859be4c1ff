#include "view/gf-survival-view.h"

#include "assess/compare/gf-likeness.h"
#include "assess/effects/gf-reference-grid.h"
#include "assess/fit/gf-kaplan-meier.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/fit/gf-pooled.h"
#include "plot/gf-plot.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_POINTS 100
#define MOST_DEFAULT_CURVES 4
#define LEAST_ROWS_FOR_THIRDS 45

/* Values of the option that name no column. */
#define NOTHING "-"
#define THIRDS "~"

static const GfParam param_by = {
  .id = "survival-by",
  .title = N_ ("Split by"),
  .help = N_ ("The category whose levels each get their own survival curve"),
  .type = GF_PARAM_TEXT,
};

typedef struct
{
  char *name;
  GArray *positions;
  GfKaplanMeier *observed;
} Group;

static void
clear_group (gpointer data)
{
  Group *group = data;

  g_free (group->name);
  g_array_unref (group->positions);
  g_clear_pointer (&group->observed, gf_kaplan_meier_free);
}

static gboolean
applies (const GfFit *fit)
{
  return fit != NULL
         && (gf_fit_has (fit, GF_TRAIT_CENSORED) || gf_fit_get_spec (fit)->event != NULL)
         && !gf_fit_is (fit, GF_FIT_PERFECT);
}

gboolean
gf_survival_view_leads (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);

  return applies (fit)
         && (spec->event != NULL || spec->up_to != NULL
             || spec->parts[GF_PART_MEAN]->terms->len == 0);
}

static gsize
count_levels (const GfPredictor *predictor)
{
  return predictor->as_levels && !predictor->only_offset
             ? gf_column_get_summary (predictor->column)->n_distinct
             : G_MAXSIZE;
}

/* Unasked, it is the first category with few levels, or else the thirds of what is predicted. */
static const char *
choose_split (const GfViewContext *context, const GArray *predictors)
{
  const char *name = gf_options_get_text (context->options, &param_by);
  const GfPredictor *chosen = gf_predictors_find (predictors, name);
  gboolean has_thirds = gf_fit_get_response (context->model->fit)->n_rows >= LEAST_ROWS_FOR_THIRDS;

  if (predictors->len == 0 || g_strcmp0 (name, NOTHING) == 0)
    return NOTHING;
  if (g_strcmp0 (name, THIRDS) == 0 || (chosen != NULL && count_levels (chosen) <= GF_N_SERIES))
    return name;
  for (guint i = 0; i < predictors->len; i++)
    if (count_levels (&g_array_index (predictors, GfPredictor, i)) <= MOST_DEFAULT_CURVES)
      return gf_column_get_name (g_array_index (predictors, GfPredictor, i).column);
  return has_thirds ? THIRDS : NOTHING;
}

static void
add_split_control (GfNode *parent, const GArray *predictors, const char *split)
{
  GfNode *control = gf_node_add_control (parent, &param_by, split);

  gf_node_add_choice (control, NOTHING, _ ("Nothing"));
  gf_node_add_choice (control, THIRDS, _ ("What is predicted"));
  for (guint i = 0; i < predictors->len; i++)
    if (count_levels (&g_array_index (predictors, GfPredictor, i)) <= GF_N_SERIES)
      gf_node_add_choice (
          control, gf_column_get_name (g_array_index (predictors, GfPredictor, i).column), NULL);
}

/* The rows by the levels of @by if that is given; else in @thirds, or all together. */
static GArray *
split_rows (const GfFit *fit, const GfPredictor *by, gboolean thirds, GfProgress *progress,
            GError **error)
{
  const char *third_names[] = { _ ("Lowest third"), _ ("Middle third"), _ ("Highest third") };
  const GfResponse *response = gf_fit_get_response (fit);
  const double *fitted = gf_fit_get_fitted (fit);
  g_autoptr (GfColumn) levels = by != NULL ? gf_column_new_as_categories (by->column, error) : NULL;
  g_autofree guint32 *order =
      thirds ? gf_sort_order (fitted, response->n_rows, progress, error) : NULL;
  g_autoptr (GArray) groups = g_array_new (FALSE, TRUE, sizeof (Group));

  if ((by != NULL && levels == NULL) || (thirds && order == NULL))
    return NULL;
  g_array_set_clear_func (groups, clear_group);
  for (guint k = 0; k < (by != NULL ? gf_column_get_n_levels (levels) : thirds ? 3 : 1); k++)
    g_array_append_vals (groups,
                         &(Group){ g_strdup (by != NULL ? gf_column_get_level (levels, k)
                                             : thirds   ? third_names[k]
                                                        : _ ("All rows")),
                                   g_array_new (FALSE, FALSE, sizeof (guint32)) },
                         1);
  for (guint32 i = 0; i < response->n_rows; i++)
    {
      int k = by != NULL
                  ? gf_column_get_codes (levels)[gf_sample_get_row (gf_fit_get_sample (fit), i)]
              : thirds ? (fitted[i] >= fitted[order[response->n_rows / 3]])
                             + (fitted[i] >= fitted[order[response->n_rows * 2 / 3]])
                       : 0;

      g_array_append_val (g_array_index (groups, Group, MAX (k, 0)).positions, i);
    }
  for (guint k = groups->len; k-- > 0;)
    {
      Group *group = &g_array_index (groups, Group, k);

      if (group->positions->len == 0)
        g_array_remove_index (groups, k);
      else if (!(group->observed =
                     gf_kaplan_meier_new (response, (guint32 *) (gpointer) group->positions->data,
                                          group->positions->len, progress, error)))
        return NULL;
    }
  return g_steal_pointer (&groups);
}

static GfPooled *
pool (const GfFit *fit, const Group *group)
{
  return gf_pooled_new (fit, (guint32 *) (gpointer) group->positions->data, group->positions->len);
}

static const double *
get_numbers (const GArray *array)
{
  return (const double *) (gconstpointer) array->data;
}

/* An empty plot over the range of the values, which it writes to @range. */
static GfPlot *
start_plot (const GfFit *fit, const char *id, double *range)
{
  const GfResponse *response = gf_fit_get_response (fit);
  gboolean is_time = gf_fit_get_spec (fit)->event != NULL;
  g_autofree char *label = gf_model_dup_response_title (fit);
  GfPlot *plot = gf_plot_new (id, is_time ? _ ("Survival curves") : _ ("Share above each value"),
                              _ ("The share of rows above each value, as observed and as fitted."));

  range[0] = HUGE_VAL;
  range[1] = -HUGE_VAL;
  for (gsize i = 0; i < response->n_rows; i++)
    {
      range[0] = MIN (range[0], gf_response_get_value (response, i));
      range[1] = MAX (range[1], gf_response_get_value (response, i));
    }
  range[0] = range[0] >= 0 && range[0] < range[1] / 2 ? 0 : range[0];
  gf_plot_set_subject (plot, label);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ label });
  gf_plot_set_axis (plot, GF_Y,
                    &(GfAxis){ is_time ? _ ("Still without the event") : _ ("Share above"),
                               GF_SCALE_PERCENT, .from = 0, .to = 1 });
  gf_plot_set_caption (
      plot,
      gf_kaplan_meier_is_plain (response)
          ? _ ("The steps are Kaplan-Meier’s estimate, with a cross for each row that was still "
               "running. Smooth curves are the model’s for the same rows, and should follow them.")
          : _ ("The steps are Turnbull’s estimate, which extends Kaplan-Meier’s to these "
               "bounds. Smooth curves are the model’s for the same rows, and should follow them."));
  return plot;
}

static void
draw_steps (GfPlot *plot, const GfFit *fit, const GfKaplanMeier *observed, double from,
            GfColour colour, const char *label)
{
  if (observed->values->len == 0)
    return;

  /* Below a detection limit, nothing is known of the curve. */
  if (gf_kaplan_meier_is_plain (gf_fit_get_response (fit)))
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, NULL, 2,
                                  (double[]){ from, get_numbers (observed->values)[0] },
                                  (double[]){ 1, get_numbers (observed->shares)[0] },
                                  .look = GF_LOOK_STEPS | GF_LOOK_THIN | GF_LOOK_SOLID });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, observed->values->len,
                                get_numbers (observed->values), get_numbers (observed->shares),
                                .look = GF_LOOK_STEPS | GF_LOOK_THIN | GF_LOOK_SOLID });
  if (observed->censored->len > 0)
    gf_plot_add (plot,
                 &(GfMark){ GF_MARK_DOTS, colour, NULL, observed->censored->len,
                            get_numbers (observed->censored),
                            get_numbers (observed->censored_shares), .look = GF_LOOK_CROSSES });
}

static void
draw_curve (GfPlot *plot, const GfPooled *pooled, const double *range, GfColour colour,
            const char *label)
{
  double x[N_POINTS], y[N_POINTS];

  /* The points crowd towards the start, where a curve is steepest. */
  for (int k = 0; k < N_POINTS; k++)
    {
      x[k] = range[0] + (range[1] - range[0]) * pow (k / (N_POINTS - 1.0), 2);
      y[k] = gf_pooled_get_survival (pooled, x[k]);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, N_POINTS, x, y });
}

static GfNode *
add_median_table (GfNode *parent, const GfFit *fit, const char *split_title, double level)
{
  GfNode *table = gf_node_add_table (parent, "medians", _ ("Medians"));
  /* Translators: %s is a confidence level, such as 95%. */
  g_autofree char *interval = g_strdup_printf (_ ("%s interval"), gf_format_percent (level).text);

  gf_node_add_column (table, "name", split_title != NULL ? split_title : "");
  gf_node_add_column (table, "n", _ ("Rows"));
  gf_node_explain (
      gf_node_add_column (table, "exact",
                          gf_fit_get_spec (fit)->event != NULL ? _ ("Events") : _ ("Exact")),
      _ ("The rows whose value is known, and is not just a bound."), NULL);
  gf_node_explain (gf_node_add_column (table, "estimate", _ ("Median")),
                   _ ("Where the model’s curve for these rows passes 50%."), NULL);
  gf_node_add_column (table, "*", interval);
  gf_node_explain (gf_node_add_column (table, "observed", _ ("Observed")),
                   _ ("Where the steps reach 50%: the median with no model."), NULL);
  return table;
}

static void
add_median (GfNode *table, const Group *group, const GfPooled *pooled, const GfInference *inference)
{
  GfCoefficient median = gf_pooled_estimate_quantile (pooled, inference, 0.5);
  const GfKaplanMeier *observed = group->observed;

  gf_node_add_row (table, NULL, gf_cell_text (group->name), gf_cell_count (observed->n),
                   gf_cell_count (observed->n_exact), gf_cell_number (median.estimate),
                   gf_cell_interval (median.lower, median.upper),
                   isnan (observed->median)
                       ? gf_cell_undefined (_ ("The steps do not reach 50%, so the model’s median "
                                               "lies beyond the data and rests on its family."))
                       : gf_cell_number (observed->median));
}

static GfNode *
build_survival (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor)), groups = NULL;
  const char *split, *split_title;
  GfNode *block, *grid, *figure, *table;
  GfInference inference;
  GfPlot *plot;
  double range[2];

  if (!applies (fit)
      || !gf_inference_init (&inference, fit, context->options, context->progress, error))
    return NULL;
  gf_predictors_add_fit (predictors, fit);
  split = choose_split (context, predictors);
  split_title = g_str_equal (split, THIRDS)    ? _ ("Predicted")
                : g_str_equal (split, NOTHING) ? NULL
                                               : split;
  if (!(groups = split_rows (fit, gf_predictors_find (predictors, split),
                             g_str_equal (split, THIRDS), context->progress, error)))
    return NULL;

  grid = gf_node_add_grid (block = gf_node_new (NULL, NULL));
  figure = gf_node_add_figure (grid, plot = start_plot (fit, "survival", range));
  table = add_median_table (grid, fit, split_title, inference.level);
  gf_plot_set_legend_title (plot, split_title);
  if (predictors->len > 0)
    add_split_control (figure, predictors, split);
  for (guint k = 0; k < groups->len; k++)
    {
      const Group *group = &g_array_index (groups, Group, k);
      g_autoptr (GfPooled) pooled = pool (fit, group);
      GfColour colour = gf_colour_series (groups->len > 1 ? k : context->model->slot);

      draw_steps (plot, fit, group->observed, range[0],
                  groups->len > 1 ? colour : GF_COLOUR_NEUTRAL, NULL);
      draw_curve (plot, pooled, range, colour, groups->len > 1 ? group->name : NULL);
      add_median (table, group, pooled, &inference);
    }
  return block;
}

const GfView gf_view_survival = {
  .id = "survival",
  .title = N_ ("Survival curves and medians"),
  .section = "medians",
  .plots = (const char *const[]){ "survival", NULL },
  .params = (const GfParam *const[]){ &param_by, &gf_param_level, &gf_param_standard_errors, NULL },
  .quick = TRUE,
  .build = build_survival,
};

static gboolean
has_same_values (const GfFit *a, const GfFit *b)
{
  return applies (b) && gf_fits_check_same_response (a, b) == NULL;
}

static GfNode *
build_comparison (const GfViewContext *context, GError **error)
{
  const GfViewModel *first = context->models, *end = context->models + context->n_models;
  g_autoptr (GArray) groups = NULL;
  GfNode *block;
  GfPlot *plot;
  double range[2];

  while (first < end && !applies (first->fit))
    first++;
  if (first == end || context->n_models < 2 || context->audience >= GF_AUDIENCE_TERMINAL
      || !(groups = split_rows (first->fit, NULL, FALSE, context->progress, error)))
    return NULL;
  block = gf_node_new (NULL, _ ("The models over the observed curve"));
  gf_node_add_figure (block, plot = start_plot (first->fit, "compare-survival", range));
  draw_steps (plot, first->fit, g_array_index (groups, Group, 0).observed, range[0],
              GF_COLOUR_NEUTRAL, _ ("Observed"));
  for (const GfViewModel *model = first; model < end; model++)
    if (has_same_values (first->fit, model->fit))
      {
        g_autoptr (GfPooled) pooled = pool (model->fit, &g_array_index (groups, Group, 0));
        g_autofree char *label = gf_model_dup_legend (model, context->models, context->n_models);

        draw_curve (plot, pooled, range, gf_colour_series (model->slot), label);
      }
  return block;
}

const GfView gf_view_compare_survival = {
  .id = "compare-survival",
  .title = N_ ("The models over the observed curve"),
  .plots = (const char *const[]){ "compare-survival", NULL },
  .build = build_comparison,
};
