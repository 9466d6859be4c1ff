/* How the groups of a model with random effects differ: in sum, and one by one. */
#include "base/gf-format.h"
#include "base/gf-sort.h"
#include "model/fit/gf-dependence.h"
#include "plot/gf-plot.h"
#include "view/fit/gf-fit-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NAMED_GROUPS 30
#define MOST_DRAWN_GROUPS 300
#define MOST_LISTED_GROUPS 500

static const char *const plot_ids[] = { "groups",   "groups-2", "groups-3", "groups-4",
                                        "groups-5", "groups-6", NULL };

static double
get_spread (const GfRandomEffects *random, guint effect)
{
  return sqrt (random->covariance[(gsize) effect * (random->n_effects + 1)]);
}

static const char *
get_title (const GfRandomEffects *random, guint effect)
{
  return random->names[effect] != NULL ? random->names[effect] : _ ("Intercept");
}

/* "Subject", or "Days|Subject". */
static char *
dup_key (const GfRandomEffects *random, guint effect)
{
  return random->names[effect] != NULL
             ? g_strconcat (random->names[effect], "|", random->name, NULL)
             : g_strdup (random->name);
}

/* The coefficient that the effect varies about; 0 if the model has none. */
static double
find_centre (const GArray *coefficients, const char *name)
{
  for (guint k = 0; k < coefficients->len; k++)
    {
      const GfCoefficient *c = &g_array_index (coefficients, GfCoefficient, k);

      if (name != NULL ? g_str_equal (c->name, name) : c->term == GF_INTERCEPT_TERM)
        return c->estimate;
    }
  return 0;
}

static void
add_spread (GfNode *table, GfNode *data, const GfRandomEffects *random, guint effect, double centre,
            double z)
{
  g_autofree char *key = dup_key (random, effect);
  double spread = get_spread (random, effect);
  GfCell count = gf_cell_count (random->groups.n_groups);
  GfNode *row = gf_node_add_row (
      table, NULL, gf_cell_text (random->name), count, gf_cell_text (get_title (random, effect)),
      gf_cell_number (spread), gf_cell_number (spread * spread),
      spread > 0 ? gf_cell_interval (centre - z * spread, centre + z * spread) : gf_cell_none ());

  /* Translators: a coefficient, a count, a column and a number. */
  gf_node_set_sentence (row, _ ("“%s” varied between the %s groups of “%s” with an SD of %s."),
                        get_title (random, effect), gf_format_count (random->groups.n_groups).text,
                        random->name, gf_format_number (spread, 3).text);
  gf_node_add_row (data, NULL, gf_cell_text (key), gf_cell_number (spread), count,
                   gf_cell_text (random->within));
}

static void
add_correlations (GfNode *table, GfNode *data, const GfRandomEffects *random)
{
  for (guint a = 0; a < random->n_effects; a++)
    for (guint b = 0; b < a; b++)
      {
        double value = random->covariance[a * random->n_effects + b]
                       / (get_spread (random, a) * get_spread (random, b));
        g_autofree char *first = dup_key (random, b), *second = dup_key (random, a);

        if (random->blocks[a] != random->blocks[b])
          continue;
        gf_node_add_row (data, NULL, gf_cell_text (first), gf_cell_text (second),
                         gf_cell_number (value));
        if (isfinite (value))
          /* Translators: a column, two coefficients and a number. */
          gf_node_add_note (table,
                            _ ("Across the groups of “%s”, the correlation of “%s” and “%s” "
                               "is %s."),
                            random->name, get_title (random, b), get_title (random, a),
                            gf_format_number (value, 2).text);
      }
}

static void
add_layout (GfNode *table, const GfFit *fit, guint index)
{
  const GfRandomEffects *random = gf_fit_get_random_effects (fit, index);

  if (random->within != NULL)
    gf_node_add_note (table,
                      _ ("“%s” is nested in “%s”: each of its groups lies within one of "
                         "those."),
                      random->name, random->within);
  for (guint k = 0; k < index; k++)
    {
      const GfRandomEffects *other = gf_fit_get_random_effects (fit, k);

      if (gf_groups_is_crossed (&random->groups, &other->groups))
        gf_node_add_note (table,
                          _ ("“%s” and “%s” are crossed: a name in either means the same "
                             "group throughout the other."),
                          other->name, random->name);
    }
}

static GfNode *
add_data_table (GfNode *block, const char *key, const char *const *columns)
{
  GfNode *table = gf_node_hide (gf_node_add_table (block, key, NULL));

  for (; *columns != NULL; columns++)
    gf_node_add_column (table, *columns, NULL);
  return table;
}

static void
add_components (GfNode *block, const GfViewContext *context, const GArray *coefficients)
{
  const GfFit *fit = context->model->fit;
  double level = gf_fit_view_get_level (context), sigma = gf_fit_get_summary (fit)->own;
  /* Translators: %s is a percentage. */
  g_autofree char *range = g_strdup_printf (_ ("%s of groups"), gf_format_percent (level).text);
  GfNode *table = gf_node_add_table (block, NULL, _ ("Variance components"));
  GfNode *data =
      add_data_table (block, "random", (const char *[]){ "name", "sd", "groups", "within", NULL });
  GfNode *correlations = add_data_table (
      block, "random_correlations", (const char *[]){ "first", "second", "correlation", NULL });
  const GfRandomEffects *random;

  gf_node_add_column (table, NULL, _ ("Grouping"));
  gf_node_add_column (table, NULL, _ ("Groups"));
  gf_node_add_column (table, NULL, _ ("What varies"));
  gf_node_explain (gf_node_add_column (table, NULL, _ ("Standard deviation")),
                   _ ("How much the groups differ from one another, on the scale of the "
                      "coefficients."),
                   NULL);
  gf_node_add_column (table, NULL, _ ("Variance"));
  gf_node_explain (
      gf_node_add_column (table, NULL, range),
      _ ("Where the groups’ own values of the coefficient lie, if the estimates are "
         "right. It is not a confidence interval, and does not narrow with more data."),
      _ ("coefficient ± z × standard deviation"));
  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    {
      for (guint effect = 0; effect < random->n_effects; effect++)
        add_spread (table, data, random, effect, find_centre (coefficients, random->names[effect]),
                    gf_normal_quantile ((1 - level) / 2, GF_TAIL_UPPER));
      add_correlations (table, correlations, random);
      add_layout (table, fit, k);
    }
  if (gf_fit_is (fit, GF_FIT_RESTRICTED) && isfinite (sigma))
    gf_node_add_row (table, NULL, gf_cell_text (_ ("Residual")), gf_cell_none (), gf_cell_none (),
                     gf_cell_number (sigma), gf_cell_number (sigma * sigma));
}

static GfPlot *
start_caterpillar (const GfViewContext *context, const GfRandomEffects *random, guint effect,
                   const char *id)
{
  const char *name = random->names[effect];
  g_autofree char *title = name != NULL
                               /* Translators: a coefficient and a column. */
                               ? g_strdup_printf (_ ("Effect of %s, by %s"), name, random->name)
                               : g_strdup_printf (_ ("Intercepts, by %s"), random->name);
  g_autofree char *caption =
      g_strdup_printf (_ ("How far each group lies above or below a typical one, with %s "
                          "intervals. The estimates for small groups are pulled towards zero."),
                       gf_format_percent (gf_fit_view_get_level (context)).text);
  GfPlot *plot =
      gf_plot_new (id, title, _ ("Each group’s effect with its interval, from lowest to highest."));

  gf_plot_set_caption (plot, caption);
  gf_plot_set_aspect (plot, 2.6);
  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ _ ("Group’s effect") });
  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  return plot;
}

static gboolean
add_caterpillar (GfNode *block, const GfViewContext *context, const GfRandomEffects *random,
                 guint effect, const char *id, GError **error)
{
  gsize n_groups = random->groups.n_groups, n = MIN (n_groups, MOST_DRAWN_GROUPS);
  double z = gf_normal_quantile ((1 - gf_fit_view_get_level (context)) / 2, GF_TAIL_UPPER);
  double place[MOST_DRAWN_GROUPS], middle[MOST_DRAWN_GROUPS];
  double lower[MOST_DRAWN_GROUPS], upper[MOST_DRAWN_GROUPS];
  const char *names[MOST_DRAWN_GROUPS];
  gboolean named = n <= MOST_NAMED_GROUPS;
  GfColour colour = gf_colour_series (context->model->slot);
  g_autofree double *effects = g_new (double, n_groups);
  g_autofree guint32 *order = NULL;
  GfPlot *plot;

  for (gsize g = 0; g < n_groups; g++)
    effects[g] = random->effects[g * random->n_effects + effect];
  if ((order = gf_sort_order (effects, n_groups, context->progress, error)) == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      gsize group = order[i * (n_groups - 1) / (n - 1)];
      double margin = z * random->errors[group * random->n_effects + effect];

      place[i] = (double) i;
      names[i] = random->groups.names[group];
      middle[i] = effects[group];
      lower[i] = middle[i] - margin;
      upper[i] = middle[i] + margin;
    }
  plot = start_caterpillar (context, random, effect, id);
  if (n < n_groups)
    gf_plot_set_note (plot, _ ("Groups at evenly spaced ranks stand for the rest."));
  gf_plot_set_axis (plot, GF_X,
                    &(GfAxis){ random->name, named ? GF_SCALE_CATEGORY : GF_SCALE_NUMBER, names,
                               named ? n : 0, .hidden = !named });
  gf_plot_add (plot, &(GfMark){ GF_MARK_SEGMENTS, colour, NULL, n, place, lower, .y2 = upper,
                                .look = named ? 0 : GF_LOOK_THIN | GF_LOOK_FAINT });
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, NULL, n, place, middle,
                                .look = named ? 0 : GF_LOOK_THIN, .texts = names });
  gf_node_emphasise (gf_node_add_figure (block, plot));
  return TRUE;
}

static void
add_each_group (GfNode *parent, const GfRandomEffects *random)
{
  g_autofree char *key = g_strconcat ("=", random->name, NULL);
  GfNode *table = gf_node_add_table (parent, key, random->name);
  const GfGroups *groups = &random->groups;

  gf_node_add_column (table, "name", _ ("Group"));
  gf_node_add_column (table, "rows", _ ("Rows"));
  for (guint effect = 0; effect < random->n_effects; effect++)
    {
      g_autofree char *value = g_strdup_printf ("effects/%u/estimate", effect);
      g_autofree char *error = g_strdup_printf ("effects/%u/se", effect);

      gf_node_add_column (table, value, get_title (random, effect));
      gf_node_add_column (table, error, _ ("Std. error"));
    }
  for (gsize g = 0; g < MIN (groups->n_groups, MOST_LISTED_GROUPS); g++)
    {
      GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (groups->names[g]),
                                     gf_cell_count (groups->starts[g + 1] - groups->starts[g]));

      for (gsize at = g * random->n_effects; at < (g + 1) * random->n_effects; at++)
        {
          gf_node_add_cell (row, gf_cell_number (random->effects[at]));
          gf_node_add_cell (row, gf_cell_number (random->errors[at]));
        }
    }
  gf_node_add_note (table, _ ("Add these to the coefficients to get a group’s own."));
  if (groups->n_groups > MOST_LISTED_GROUPS)
    /* Translators: two counts. */
    gf_node_add_note (table, _ ("The first %s of %s groups are shown."),
                      gf_format_count (MOST_LISTED_GROUPS).text,
                      gf_format_count (groups->n_groups).text);
}

static GfNode *
build_group_effects (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("How do the groups differ?"));
  g_autoptr (GArray) coefficients = NULL;
  const char *const *id = plot_ids;
  const GfRandomEffects *random;
  GfNode *details;

  if (gf_fit_get_random_effects (fit, 0) == NULL
      || !(coefficients = gf_fit_list_coefficients (fit, GF_PART_MEAN, context->options,
                                                    context->progress, error)))
    return NULL;
  add_components (block, context, coefficients);
  for (guint k = 0;
       gf_fit_view_has_plots (context) && (random = gf_fit_get_random_effects (fit, k)); k++)
    for (guint effect = 0; effect < random->n_effects && *id != NULL; effect++)
      if (get_spread (random, effect) > 0
          && !add_caterpillar (block, context, random, effect, *id++, error))
        return NULL;
  if (context->audience == GF_AUDIENCE_REPORT || context->audience == GF_AUDIENCE_TERMINAL)
    return g_steal_pointer (&block);
  details = gf_node_add_details (block, "group_effects", _ ("Each group’s effects"));
  for (guint k = 0; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    add_each_group (details, random);
  return g_steal_pointer (&block);
}

const GfView gf_view_group_effects = {
  .id = "group-effects",
  .title = N_ ("Group effects"),
  .section = "coefficients",
  .plots = plot_ids,
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .quick = TRUE,
  .build = build_group_effects,
};
