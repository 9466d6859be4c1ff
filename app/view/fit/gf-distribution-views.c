/* A response with no predictors, as a distribution: its parameters, quantiles and chances. */
#include "view/fit/gf-distribution-views.h"
#include "assess/compare/gf-search.h"
#include "assess/fit/gf-kaplan-meier.h"
#include "assess/fit/gf-rounding.h"
#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "view/gf-curves.h"
#include "view/gf-model-title.h"
#include "view/gf-survival-view.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define MOST_TYPED 8
#define USUAL_THRESHOLD 0.9 /* The quantile that stands in until a value is typed. */

static const GfParam param_percentiles = {
  .id = "percentiles",
  .title = N_ ("Further percentiles"),
  .help = N_ ("Percentages, such as 2.5 97.5, at which to give a distribution’s quantiles too"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_above = {
  .id = "chance-above",
  .title = N_ ("Other values"),
  .help = N_ ("Values, with spaces between them, for a distribution’s chance of passing each"),
  .type = GF_PARAM_TEXT,
};

GfDistribution *
gf_distribution_view_open (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;

  if (!gf_distribution_view_applies (fit))
    return NULL;
  return gf_distribution_new (fit, gf_fit_view_get_level (context), context->progress, error);
}

gboolean
gf_distribution_view_applies (const GfFit *fit)
{
  return gf_fit_is_distribution (fit) && gf_fit_is (fit, GF_FIT_CONVERGED)
         && !gf_fit_is (fit, GF_FIT_PERFECT | GF_FIT_SEPARATED);
}

static GfNode *
add_interval_column (GfNode *table, const GfViewContext *context, const char *key)
{
  g_autofree char *title =
      g_strdup_printf (_ ("%s interval"), gf_format_percent (gf_fit_view_get_level (context)).text);

  return gf_node_add_column (table, key, title);
}

static GfCell
get_interval_cell (const GfCoefficient *c, double unit)
{
  return isnan (c->lower) ? gf_cell_none () : gf_cell_interval (unit * c->lower, unit * c->upper);
}

static double
round_to_digits (double value, int digits)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE], format[8];

  g_snprintf (format, sizeof format, "%%.%dg", digits);
  return g_ascii_strtod (g_ascii_formatd (text, sizeof text, format, value), NULL);
}

/* The model with the parameter released if it is held, and else held near its estimate. */
static char *
dup_toggled (const GfFit *fit, const char *id, const GfCoefficient *c, gboolean is_held)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (gf_fit_get_spec (fit));

  gf_spec_set_number (
      spec, GF_CLAUSE_HOLD, id,
      is_held ? (double) NAN
              : round_to_digits (c->estimate,
                                 gf_format_widen_digits (3, c->estimate, c->upper - c->lower)));
  return gf_spec_to_text (spec);
}

static void
add_parameter (GfNode *table, const GfViewContext *context, GfDistribution *distribution,
               const GfFamilyParameter *which)
{
  const GfFit *fit = context->model->fit;
  gboolean is_held =
      !isnan (gf_spec_lookup_number (gf_fit_get_spec (fit), GF_CLAUSE_HOLD, which->id));
  GfCoefficient c = gf_distribution_get_parameter (distribution, which);
  g_autofree char *folded = g_utf8_strdown (_ (which->title), -1), *toggled = NULL;
  g_autofree char *title = g_str_equal (folded, which->id)
                               ? g_strdup (_ (which->title))
                               : g_strdup_printf ("%s (%s)", _ (which->title), which->id);
  GfCell estimate = gf_cell_estimate (c.estimate, c.lower, c.upper);
  GfNode *row;

  if (is_held)
    estimate = gf_cell_note (estimate, _ ("Held at this value. The tests take it as known, so it "
                                          "should not come from these data."));
  else if (c.state != GF_ESTIMATE_FINITE)
    estimate = gf_cell_note (estimate,
                             _ ("At the end of its range, where a simpler family does as well."));
  row =
      gf_node_add_row (table, NULL, gf_cell_named (which->id, title), estimate,
                       gf_cell_number (c.se), get_interval_cell (&c, 1), gf_cell_boolean (is_held));
  if (!isnan (c.lower))
    /* Translators: as in "Shape: 2.19 (95% CI 1.98 to 2.39)." */
    gf_node_set_sentence (row, _ ("%s: %s (%s CI %s to %s)."), title,
                          gf_format_number (c.estimate, 4).text,
                          gf_format_percent (gf_fit_view_get_level (context)).text,
                          gf_format_number (c.lower, 4).text, gf_format_number (c.upper, 4).text);
  if (context->audience == GF_AUDIENCE_WINDOW && c.state == GF_ESTIMATE_FINITE)
    gf_node_add_cell (row,
                      gf_cell_button (is_held ? _ ("Release") : _ ("Hold"), GF_ACTION_SET_MODEL,
                                      toggled = dup_toggled (fit, which->id, &c, is_held)));
}

static void
add_parameters (GfNode *parent, const GfViewContext *context, GfDistribution *distribution)
{
  const GfFamily *family = gf_fit_get_spec (context->model->fit)->family;
  GfNode *table = gf_node_add_table (parent, "distribution", _ ("Parameters"));

  gf_node_explain (
      table,
      _ ("Estimated by maximum likelihood, so a standard deviation divides by n and "
         "not by n − 1. To test against a stated distribution, hold its parameters and "
         "type their values in the sidebar."),
      NULL);
  gf_node_add_column (table, "name", _ ("Parameter"));
  gf_node_add_column (table, "estimate", _ ("Estimate"));
  gf_node_add_column (table, "se",
                      context->audience != GF_AUDIENCE_WINDOW ? _ ("Std. error") : NULL);
  add_interval_column (table, context, "*");
  gf_node_add_column (table, "held", NULL);
  if (context->audience == GF_AUDIENCE_WINDOW)
    gf_node_add_column (table, NULL, "");
  for (const GfFamilyParameter *each = family->parameters; each->id != NULL; each++)
    add_parameter (table, context, distribution, each);
}

static void
add_centre (GfNode *parent, const GfViewContext *context, GfDistribution *distribution,
            gboolean by_median)
{
  const GfFit *fit = context->model->fit;
  GfCoefficient c = by_median ? gf_distribution_get_quantile (distribution, 0.5)
                              : gf_distribution_get_mean (distribution);
  double unit = gf_fit_get_count_unit (fit);
  int digits = gf_format_widen_digits (3, c.estimate, c.upper - c.lower);

  if (isnan (c.lower))
    return;
  gf_node_add_text (
      parent,
      /* Translators: a column, a number, a percentage, and two more numbers. */
      by_median ? _ ("The fitted median of “%s” is %s (%s interval %s to %s).")
                /* Translators: a column, a number, a percentage, and two more numbers. */
                : _ ("The fitted mean of “%s” is %s (%s interval %s to %s)."),
      gf_model_get_response_name (fit), gf_format_number (unit * c.estimate, digits).text,
      gf_format_percent (gf_fit_view_get_level (context)).text,
      gf_format_number (unit * c.lower, digits).text,
      gf_format_number (unit * c.upper, digits).text);
}

/* A histogram would show bounds as if they were values. */
static gboolean
add_figure (GfNode *grid, const GfViewContext *context, GfDistribution *distribution,
            GError **error)
{
  g_autoptr (GfNode) curves = NULL;

  if (gf_survival_view_leads (context->model->fit))
    return gf_node_add_figure (
               grid, gf_survival_plot_new (context->model, distribution, context->progress, error))
           != NULL;
  gf_node_append (grid, curves = gf_curves_new (context, context->model, 1, "fit", error));
  return curves != NULL;
}

static GfNode *
build_distribution (const GfViewContext *context, GError **error)
{
  g_autoptr (GfDistribution) distribution = gf_distribution_view_open (context, error);
  const GfSearch *search = gf_search_lookup ("families");
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  g_autoptr (GfNode) words = gf_node_new (NULL, NULL);
  const GfFit *fit = context->model->fit;
  GfNode *grid = gf_node_add_grid (block);

  if (distribution == NULL)
    return NULL;
  add_parameters (words, context, distribution);
  if (gf_fit_has (fit, GF_TRAIT_MEDIAN) || gf_survival_view_leads (fit))
    add_centre (words, context, distribution, TRUE);
  if (!gf_fit_has (fit, GF_TRAIT_MEDIAN))
    add_centre (words, context, distribution, FALSE);
  gf_node_explain (gf_node_add_button (words, _ (search->button), GF_ACTION_SEARCH, search->id),
                   _ (search->explanation), NULL);
  if (gf_fit_view_has_plots (context) && !add_figure (grid, context, distribution, error))
    return NULL;
  gf_node_append (grid, words);
  return g_steal_pointer (&block);
}

const GfView gf_view_distribution = {
  .id = "distribution",
  .title = N_ ("Fitted distribution"),
  .section = "distribution",
  .plots = (const char *const[]){ "fit", "survival", NULL },
  .params = gf_curves_params,
  .quick = TRUE,
  .build = build_distribution,
};

/* Adds to @out the numbers typed for an option, and says so if anything else was. */
static guint
read_numbers (const GfViewContext *context, const GfParam *param, double least, double most,
              double *out, GfNode *table)
{
  const char *text = gf_options_get_text (context->options, param);
  g_auto (GStrv) words = g_strsplit_set (text != NULL ? text : "", " ;%", -1);
  guint n = 0;

  for (GStrv word = words; *word != NULL && n < MOST_TYPED; word++)
    {
      char *end;

      out[n] = g_strtod (*word, &end);
      if (end > *word && (*end == '\0' || g_str_equal (end, ",")) && out[n] > least
          && out[n] < most)
        n++;
      else if (**word != '\0')
        gf_node_add_note (table, _ ("“%s” is left out, as it is not a number that suits here."),
                          *word);
    }
  return n;
}

/* The rows with no model: their values in order, or with bounds, Kaplan and Meier's curve. */
typedef struct
{
  double n;
  const GfSorted *sorted;
  const GfKaplanMeier *curve;
} Observed;

static void
add_observed_column (GfNode *table, const Observed *observed)
{
  gf_node_explain (gf_node_add_column (table, "observed", _ ("Observed")),
                   observed->curve != NULL
                       ? _ ("With no model: read from the steps of the curve, as far as they go.")
                       : _ ("With no model: counted from the rows."),
                   NULL);
}

static double
find_observed_share (const Observed *observed, double y)
{
  const GfSorted *sorted = observed->sorted;
  double above = 0;

  if (sorted == NULL)
    return gf_kaplan_meier_get_share (observed->curve, y);
  for (gsize i = sorted->n; i > 0 && sorted->values[i - 1] > y; i--)
    above += gf_sorted_get_count (sorted, i - 1);
  return above / observed->n;
}

/* The least value at or below which a share @p of the rows lie. They reach no further into a tail
 * than one of them. */
static double
find_observed_quantile (const Observed *observed, double p)
{
  const GfSorted *sorted = observed->sorted;
  double passed = 0, n = observed->n;
  gsize i = 0;

  if (fmin (p, 1 - p) * n < 0.999)
    return NAN;
  if (sorted == NULL)
    return gf_kaplan_meier_get_quantile (observed->curve, p);
  while (i + 1 < sorted->n && (passed += gf_sorted_get_count (sorted, i)) < p * n * (1 - 1e-12))
    i++;
  return sorted->values[i];
}

static void
add_quantiles (GfNode *parent, const GfViewContext *context, GfDistribution *distribution,
               const Observed *observed)
{
  enum
  {
    N_USUAL = 7
  };
  const GfFit *fit = context->model->fit;
  double percents[N_USUAL + MOST_TYPED] = { 1, 5, 25, 50, 75, 95, 99 };
  double unit = gf_fit_get_count_unit (fit);
  GfNode *table = gf_node_add_table (parent, "quantiles", _ ("Quantiles"));
  guint n_rows =
      N_USUAL + read_numbers (context, &param_percentiles, 0, 100, percents + N_USUAL, table);

  gf_node_add_column (table, NULL, _ ("Percentile"));
  gf_node_add_column (table, "p", NULL);
  gf_node_explain (gf_node_add_column (table, "estimate", _ ("Fitted")),
                   _ ("This share of the distribution lies at or below the value."), NULL);
  add_interval_column (table, context, "*");
  add_observed_column (table, observed);
  gsl_sort (percents, 1, n_rows);
  for (guint k = 0; k < n_rows; k++)
    if (k == 0 || percents[k] > percents[k - 1])
      {
        double p = percents[k] / 100, own = find_observed_quantile (observed, p);
        GfCoefficient c = gf_distribution_get_quantile (distribution, p);
        g_autofree char *name = g_strdup_printf (_ ("%.10g%%"), percents[k]);
        GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_number (p),
                                       gf_fit_has (fit, GF_TRAIT_DISCRETE)
                                           ? gf_cell_count (round (unit * c.estimate))
                                           : gf_cell_estimate (c.estimate, c.lower, c.upper),
                                       get_interval_cell (&c, unit));

        if (!isnan (own))
          gf_node_add_cell (row, gf_cell_count (unit * own));
      }
  gf_node_add_control (table, &param_percentiles,
                       gf_options_get_text (context->options, &param_percentiles));
}

static void
add_chance (GfNode *table, const GfFit *fit, GfDistribution *distribution, const Observed *observed,
            double value)
{
  double y =
      (gf_fit_has (fit, GF_TRAIT_DISCRETE) ? floor (value) : value) / gf_fit_get_count_unit (fit);
  double above = find_observed_share (observed, y);

  for (GfTail tail = GF_TAIL_UPPER; tail <= GF_TAIL_LOWER; tail++)
    {
      GfCoefficient c = gf_distribution_get_chance (distribution, y, tail);
      g_autofree char *name =
          g_strdup_printf ("%s %.10g", tail == GF_TAIL_UPPER ? ">" : "≤", value);
      GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_number (value),
                                     gf_cell_text (tail == GF_TAIL_UPPER ? "upper" : "lower"),
                                     gf_cell_estimate (c.estimate, c.lower, c.upper),
                                     get_interval_cell (&c, 1));

      if (!isnan (above))
        gf_node_add_cell (row, gf_cell_fixed (tail == GF_TAIL_UPPER ? above : 1 - above, 3));
    }
}

static void
add_chances (GfNode *parent, const GfViewContext *context, GfDistribution *distribution,
             const Observed *observed)
{
  const GfFit *fit = context->model->fit;
  GfNode *table = gf_node_add_table (parent, "chances", _ ("The chance of exceeding a value"));
  double values[MOST_TYPED];
  guint n = read_numbers (context, &param_above, -HUGE_VAL, HUGE_VAL, values, table);

  if (n == 0)
    {
      double high = gf_distribution_get_quantile (distribution, USUAL_THRESHOLD).estimate;
      double spread = high - gf_distribution_get_quantile (distribution, 0.5).estimate;

      values[n++] = round_to_digits (high * gf_fit_get_count_unit (fit),
                                     gf_format_widen_digits (2, high, 5 * spread));
    }
  gf_node_add_column (table, NULL, gf_model_get_response_name (fit));
  gf_node_add_column (table, "value", NULL);
  gf_node_add_column (table, "tail", NULL);
  gf_node_add_column (table, "estimate", _ ("Fitted"));
  add_interval_column (table, context, "*");
  add_observed_column (table, observed);
  for (guint k = 0; k < n; k++)
    add_chance (table, fit, distribution, observed, values[k]);
  gf_node_add_control (table, &param_above, gf_options_get_text (context->options, &param_above));
}

static GfNode *
build_quantiles (const GfViewContext *context, GError **error)
{
  g_autoptr (GfDistribution) distribution = gf_distribution_view_open (context, error);
  const GfFit *fit = context->model->fit;
  Observed observed = { gf_fit_get_summary (fit)->n };
  GfNode *block, *grid;

  if (distribution == NULL)
    return NULL;
  if (gf_fit_has (fit, GF_TRAIT_CENSORED)
          ? !(observed.curve = gf_fit_get_kaplan_meier (fit, context->progress, error))
          : !(observed.sorted = gf_fit_get_sorted_response (fit, context->progress, error)))
    return NULL;
  block = gf_node_new (NULL, _ ("What does the distribution predict?"));
  gf_node_set_caption (
      block,
      _ ("The intervals hold only if the family fits, which matters most for extreme values"));
  grid = gf_node_add_grid (block);
  add_quantiles (grid, context, distribution, &observed);
  add_chances (grid, context, distribution, &observed);
  return block;
}

const GfView gf_view_quantiles = {
  .id = "quantiles",
  .title = N_ ("Quantiles and chances"),
  .section = "quantiles",
  .params = (const GfParam *const[]){ &gf_param_level, &param_percentiles, &param_above, NULL },
  .build = build_quantiles,
};
