/* The coefficients of all the models in one table and one forest plot. */
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS 200
#define MOST_WITH_INTERVALS 2 /* Models; with more, the plot alone has the intervals. */
#define MANY_MODELS 6
#define MOST_PANELS 12

/* One name's coefficient in each model; that of a model without it has no name. */
typedef struct
{
  char *name; /* For people. */
  GfCoefficient of[GF_MAX_MODELS];
} Line;

static void
free_line (gpointer line)
{
  g_free (((Line *) line)->name);
  g_free (line);
}

/* The first equation with each key that the models have. */
static GPtrArray *
list_equations (const GfCompared *compared)
{
  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *equations = g_ptr_array_new ();
  const GfEquation *equation;

  for (guint i = 0; i < compared->n; i++)
    for (guint k = 0; (equation = gf_fit_get_equation (compared->fits[i], k)) != NULL; k++)
      if (g_hash_table_add (keys, (char *) equation->key))
        g_ptr_array_add (equations, (gpointer) equation);
  return equations;
}

static GPtrArray *
gather (const GfViewContext *context, const GfCompared *compared, const char *key, GError **error)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (free_line);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  const GfEquation *equation;

  for (guint i = 0; i < compared->n; i++)
    for (guint e = 0; (equation = gf_fit_get_equation (compared->fits[i], e)) != NULL; e++)
      {
        g_autoptr (GArray) coefficients = NULL;

        if (!g_str_equal (equation->key, key))
          continue;
        if (!(coefficients = gf_equation_list_coefficients (
                  equation, compared->fits[i], context->options, context->progress, error)))
          return NULL;
        for (guint k = 0; k < coefficients->len; k++)
          {
            const GfCoefficient *coefficient = &g_array_index (coefficients, GfCoefficient, k);
            Line *line = g_hash_table_lookup (by_name, coefficient->name);

            if (line == NULL)
              {
                line = g_new0 (Line, 1);
                line->name =
                    gf_name_dup_coefficient (compared->fits[i], equation->part, coefficient);
                g_ptr_array_add (lines, line);
                g_hash_table_insert (by_name, (char *) coefficient->name, line);
              }
            line->of[i] = *coefficient;
          }
      }
  return g_steal_pointer (&lines);
}

static GfNode *
add_table (const GfCompared *compared, GfNode *parent, const char *level)
{
  /* Translators: %s is a percentage, such as 95%. */
  g_autofree char *interval = g_strdup_printf (_ ("%s interval"), level);
  GfNode *table;

  if (compared->n > MOST_WITH_INTERVALS)
    return gf_compared_add_table (compared, parent, NULL);
  table = gf_node_add_table (parent, NULL, NULL);
  gf_node_add_column (table, NULL, "");
  for (guint i = 0; i < compared->n; i++)
    {
      gf_node_set_model (gf_node_add_column (table, NULL, _ ("Estimate")),
                         compared->models[i]->slot);
      gf_node_set_model (gf_node_add_column (table, NULL, interval), compared->models[i]->slot);
    }
  return table;
}

static void
add_line (const GfCompared *compared, GfNode *table, const Line *line)
{
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (line->name));

  for (const GfCoefficient *each = line->of; each < line->of + compared->n; each++)
    {
      GfCell estimate =
          each->state == GF_ESTIMATE_ALIASED
              ? gf_cell_undefined (_ ("The other columns already account for this one."))
              : gf_cell_estimate (each->estimate, each->lower, each->upper);

      gf_node_add_cell (row, each->name != NULL ? estimate : gf_cell_none ());
      if (compared->n <= MOST_WITH_INTERVALS)
        gf_node_add_cell (row, each->name != NULL && isfinite (each->lower)
                                   ? gf_cell_interval (each->lower, each->upper)
                                   : gf_cell_none ());
    }
}

static guint
find_with_predictors (const GfCompared *compared)
{
  guint members = 0;

  for (guint i = 0; i < compared->n; i++)
    if (gf_fit_get_spec (compared->fits[i])->parts[GF_PART_MEAN]->terms->len > 0)
      members |= 1U << i;
  return members;
}

/* The largest set of models whose coefficients are in the same units. */
static guint
find_alike (const GfCompared *compared)
{
  guint most = 0, candidates = find_with_predictors (compared);

  for (guint i = 0; i < compared->n; i++)
    {
      const GfSpec *spec = gf_fit_get_spec (compared->fits[i]);
      guint members = 0;

      for (guint k = 0; k < compared->n; k++)
        if (gf_fit_get_spec (compared->fits[k])->link == spec->link
            && g_str_equal (gf_fit_get_spec (compared->fits[k])->response->text,
                            spec->response->text))
          members |= candidates & (1U << k);
      if (__builtin_popcount (members) > __builtin_popcount (most))
        most = members;
    }
  return most;
}

static gboolean
is_plotted (const Line *line, guint i)
{
  return line->of[i].name != NULL && line->of[i].term != GF_INTERCEPT_TERM
         && line->of[i].state == GF_ESTIMATE_FINITE;
}

static void
add_panel (const GfCompared *compared, GfPlot *plot, const Line *line, guint members)
{
  double place = 0;

  gf_plot_add_panel (plot, line->name);
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ 0 });
  gf_plot_add_rule (plot, GF_X, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  for (guint i = 0; i < compared->n; i++)
    {
      const GfCoefficient *each = &line->of[i];
      GfColour colour = gf_colour_series (compared->models[i]->slot);

      if ((members & (1U << i)) && is_plotted (line, i))
        {
          gf_plot_add (plot, &(GfMark){ GF_MARK_INTERVALS, colour, .n = 1, .x = &each->lower,
                                        .y = &place, .x2 = &each->upper, .look = GF_LOOK_SOLID });
          gf_plot_add (
              plot, &(GfMark){ GF_MARK_DOTS, colour, .n = 1, .x = &each->estimate, .y = &place });
        }
      place += (members >> i) & 1;
    }
}

/* Each coefficient has its own units, and so its own panel; within it the models share an axis. */
static GfPlot *
plot_forest (const GfCompared *compared, const GPtrArray *lines, guint members, const char *level)
{
  g_autoptr (GfPlot) plot = gf_plot_new (
      "forest", _ ("Coefficients in each model"),
      _ ("A panel for each coefficient shows its estimate and interval in each model."));
  g_autofree char *caption = g_strdup_printf (
      _ ("Estimates with %s intervals. One that moves from model to model depends on what else is "
         "in the model."),
      level);
  const char *letters[GF_MAX_MODELS];
  guint n_letters = 0, n_panels = 0;

  for (guint i = 0; i < compared->n; i++)
    if (members & (1U << i))
      letters[n_letters++] = gf_compared_get_letter (compared, i);
  gf_plot_set_caption (plot, caption);
  gf_plot_set_axis (plot, GF_Y,
                    &(GfAxis){ .label = _ ("Model"),
                               .scale = GF_SCALE_CATEGORY,
                               .names = letters,
                               .n_names = n_letters });

  for (guint k = 0; k < lines->len; k++)
    {
      guint n_marks = 0;

      for (guint i = 0; i < compared->n; i++)
        n_marks += (members & (1U << i)) && is_plotted (lines->pdata[k], i);
      /* A tall panel with one mark in it compares nothing. */
      if (n_marks > (n_letters > MANY_MODELS) && n_panels++ < MOST_PANELS)
        add_panel (compared, plot, lines->pdata[k], members);
    }
  if (n_panels > MOST_PANELS)
    gf_plot_set_note (plot, _ ("Only the first coefficients are drawn."));
  return n_panels > 0 ? g_steal_pointer (&plot) : NULL;
}

static void
add_notes (const GfCompared *compared, GfNode *table, guint members)
{
  guint others = find_with_predictors (compared) & ~members;
  g_autofree char *letters = gf_compared_dup_letters (compared, others);

  if (members != 0 && others != 0)
    gf_node_add_note (
        table,
        ngettext ("Model %s has another link or response, so its coefficients are in "
                  "other units and are not plotted with the rest.",
                  "Models %s have another link or response, so their coefficients are "
                  "in other units and are not plotted with the rest.",
                  __builtin_popcount (others)),
        letters);
}

static GfNode *
build_coefficients (const GfViewContext *context, GError **error)
{
  GfCompared compared = gf_compared_of (context);
  GfText level = gf_format_percent (gf_options_get_number (context->options, &gf_param_level));
  g_autoptr (GfNode) block = NULL;
  g_autoptr (GPtrArray) equations = list_equations (&compared);
  guint members = find_alike (&compared);
  GfNode *place, *table;

  if (compared.n < 2 || context->audience == GF_AUDIENCE_PROGRAM)
    return NULL;
  block = gf_node_new (NULL, NULL);
  place = (gf_compare_has_effects (context) ? gf_node_add_details : gf_node_add_section) (
      block, NULL, _ ("Coefficients side by side"));
  table = add_table (&compared, place, level.text);
  for (guint e = 0; e < equations->len; e++)
    {
      const GfEquation *equation = equations->pdata[e];
      g_autoptr (GPtrArray) lines = gather (context, &compared, equation->key, error);

      if (lines == NULL)
        return NULL;
      if (e > 0)
        gf_node_add_group (table, _ (equation->title));
      for (guint k = 0; k < MIN (lines->len, MOST_ROWS); k++)
        add_line (&compared, table, lines->pdata[k]);
      if (lines->len > MOST_ROWS)
        gf_node_add_note (table, _ ("Only the first %d coefficients are listed here."), MOST_ROWS);
      if (e == 0 && context->audience <= GF_AUDIENCE_REPORT)
        gf_node_add_figure (place, plot_forest (&compared, lines, members, level.text));
    }
  add_notes (&compared, table, members);
  return g_steal_pointer (&block);
}

const GfView gf_view_compare_coefficients = {
  .id = "compare-coefficients",
  .title = N_ ("Coefficients side by side"),
  .plots = (const char *const[]){ "forest", NULL },
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .build = build_coefficients,
};
