#include "view/gf-survival-view.h"

#include "assess/compare/gf-likeness.h"
#include "assess/effects/gf-reference-grid.h"
#include "assess/fit/gf-kaplan-meier.h"
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/fit/gf-pooled.h"
#include "plot/gf-plot.h"
#include "view/fit/gf-distribution-views.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_POINTS 100
#define WIDEST_LINEAR 200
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

static const double *
get_numbers (const GArray *array)
{
  return (const double *) (gconstpointer) array->data;
}

/* Concentrations often span powers of ten. Times are always drawn from 0. */
static gboolean
is_logarithmic (const double *range)
{
  return range[0] > 0 && range[1] > WIDEST_LINEAR * range[0];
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
  if (is_time || !is_logarithmic (range))
    range[0] = range[0] >= 0 && range[0] < range[1] / 2 ? 0 : range[0];
  gf_plot_set_subject (plot, gf_fit_get_spec (fit)->response->label);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ label, .logarithmic = is_logarithmic (range) });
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
draw_steps (GfPlot *plot, const GfKaplanMeier *observed, double from, GfColour colour,
            const char *label)
{
  if (observed->values->len == 0)
    return;

  /* Below a detection limit, nothing is known of the curve. */
  if (observed->is_plain)
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, NULL, 2,
                                  (double[]){ from, get_numbers (observed->values)[0] },
                                  (double[]){ 1, get_numbers (observed->shares)[0] },
                                  .look = GF_LOOK_STEPS | GF_LOOK_THIN | GF_LOOK_SOLID });
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, observed->values->len,
                                get_numbers (observed->values), get_numbers (observed->shares),
                                .look = GF_LOOK_STEPS | GF_LOOK_THIN | GF_LOOK_SOLID });
}

static void
draw_crosses (GfPlot *plot, const GfKaplanMeier *observed, GfColour colour)
{
  if (observed->censored->len > 0)
    gf_plot_add (plot,
                 &(GfMark){ GF_MARK_DOTS, colour, NULL, observed->censored->len,
                            get_numbers (observed->censored),
                            get_numbers (observed->censored_shares), .look = GF_LOOK_CROSSES });
}

/* The points crowd towards the start, where a curve is steepest. */
static double
get_place (const double *range, int k)
{
  double share = k / (N_POINTS - 1.0);

  return is_logarithmic (range) ? range[0] * pow (range[1] / range[0], share)
                                : range[0] + (range[1] - range[0]) * share * share;
}

static void
draw_curve (GfPlot *plot, const GfPooled *pooled, const double *range, GfColour colour,
            const char *label)
{
  double x[N_POINTS], y[N_POINTS];

  for (int k = 0; k < N_POINTS; k++)
    {
      x[k] = get_place (range, k);
      y[k] = gf_pooled_get_survival (pooled, x[k]);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, N_POINTS, x, y });
}

static void
draw_band (GfPlot *plot, GfDistribution *distribution, const double *range, GfColour colour)
{
  double x[N_POINTS], lower[N_POINTS], upper[N_POINTS];

  gf_distribution_use_wald (distribution);
  for (int k = 0; k < N_POINTS; k++)
    {
      GfCoefficient share =
          gf_distribution_get_chance (distribution, x[k] = get_place (range, k), GF_TAIL_UPPER);

      lower[k] = fmin (share.lower, share.estimate);
      upper[k] = fmax (share.upper, share.estimate);
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, colour, NULL, N_POINTS, x, lower, .y2 = upper });
}

GfPlot *
gf_survival_plot_new (const GfViewModel *model, GfDistribution *distribution, GfProgress *progress,
                      GError **error)
{
  const GfKaplanMeier *observed = gf_fit_get_kaplan_meier (model->fit, progress, error);
  g_autoptr (GfPooled) pooled =
      gf_pooled_new (model->fit, NULL, gf_fit_get_response (model->fit)->n_rows);
  GfColour colour = gf_colour_series (model->slot);
  double range[2];
  GfPlot *plot;

  if (observed == NULL)
    return NULL;
  plot = start_plot (model->fit, "survival", range);
  if (distribution != NULL)
    {
      draw_band (plot, distribution, range, colour);
      draw_crosses (plot, observed, GF_COLOUR_NEUTRAL);
    }
  draw_steps (plot, observed, range[0], GF_COLOUR_INK, _ ("Observed"));
  draw_curve (plot, pooled, range, colour, _ (gf_fit_get_spec (model->fit)->family->title));
  return plot;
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
add_median (GfNode *table, const char *name, const GfKaplanMeier *observed, GfCoefficient median)
{
  double own = gf_kaplan_meier_get_quantile (observed, 0.5);

  gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_count (observed->n),
                   gf_cell_count (observed->n_exact), gf_cell_number (median.estimate),
                   gf_cell_interval (median.lower, median.upper),
                   isnan (own) ? gf_cell_undefined (
                       _ ("The steps do not pass through 50%, so the model’s median "
                          "lies beyond the data and rests on its family."))
                               : gf_cell_number (own));
}

/* People read these in the distribution's own blocks. */
static GfNode *
build_one_median (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfDistribution) distribution = gf_distribution_view_open (context, error);
  const GfKaplanMeier *observed =
      distribution != NULL ? gf_fit_get_kaplan_meier (fit, context->progress, error) : NULL;
  GfNode *block;

  if (observed == NULL)
    return NULL;
  add_median (add_median_table (block = gf_node_new (NULL, NULL), fit, NULL,
                                gf_fit_view_get_level (context)),
              _ ("All rows"), observed, gf_distribution_get_quantile (distribution, 0.5));
  return gf_node_hide (block);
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

  if (applies (fit) && gf_distribution_view_applies (fit))
    return build_one_median (context, error);
  if (!applies (fit)
      || !gf_inference_init (&inference, fit, context->options, context->progress, error))
    return NULL;
  gf_predictors_add_fit (predictors, fit);
  split = choose_split (context, predictors);
  split_title = g_str_equal (split, THIRDS) ? _ ("Predicted")
                : g_str_equal (split, NOTHING)
                    ? NULL
                    : gf_name_column (gf_predictors_find (predictors, split)->column);
  if (!(groups = split_rows (fit, gf_predictors_find (predictors, split),
                             g_str_equal (split, THIRDS), context->progress, error)))
    return NULL;

  grid = gf_node_add_grid (block = gf_node_new (NULL, NULL));
  figure = gf_node_add_figure (grid, plot = start_plot (fit, "survival", range));
  table =
      add_median_table (gf_node_add_section (grid, NULL, NULL), fit, split_title, inference.level);
  gf_plot_set_legend_title (plot, split_title);
  if (predictors->len > 0)
    add_split_control (figure, predictors, split);
  for (guint k = 0; k < groups->len; k++)
    {
      const Group *group = &g_array_index (groups, Group, k);
      g_autoptr (GfPooled) pooled =
          gf_pooled_new (fit, (guint32 *) (gpointer) group->positions->data, group->positions->len);
      GfColour colour = gf_colour_series (groups->len > 1 ? k : context->model->slot);

      draw_steps (plot, group->observed, range[0], groups->len > 1 ? colour : GF_COLOUR_NEUTRAL,
                  NULL);
      draw_crosses (plot, group->observed, groups->len > 1 ? colour : GF_COLOUR_NEUTRAL);
      draw_curve (plot, pooled, range, colour, groups->len > 1 ? group->name : NULL);
      add_median (table, group->name, group->observed,
                  gf_pooled_estimate_quantile (pooled, &inference, 0.5));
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
  const GfKaplanMeier *observed;
  GfNode *block;
  GfPlot *plot;
  double range[2];

  while (first < end && !applies (first->fit))
    first++;
  if (first == end || context->n_models < 2 || context->audience >= GF_AUDIENCE_TERMINAL
      || !(observed = gf_fit_get_kaplan_meier (first->fit, context->progress, error)))
    return NULL;
  block = gf_node_new (NULL, _ ("The models over the observed curve"));
  gf_node_add_figure (block, plot = start_plot (first->fit, "compare-survival", range));
  draw_steps (plot, observed, range[0], GF_COLOUR_NEUTRAL, _ ("Observed"));
  draw_crosses (plot, observed, GF_COLOUR_NEUTRAL);
  for (const GfViewModel *model = first; model < end; model++)
    if (has_same_values (first->fit, model->fit))
      {
        g_autoptr (GfPooled) pooled =
            gf_pooled_new (model->fit, NULL, gf_fit_get_response (model->fit)->n_rows);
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
