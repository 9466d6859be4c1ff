/* A control for each predictor, and the prediction that follows them. */
#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"
#include "view/effects/gf-column-controls.h"
#include "view/effects/gf-effects-views.h"
#include "view/predict/gf-predictions.h"

#include <glib/gi18n.h>
#include <math.h>

/* Nobody moves more than this, and each takes time to build. */
#define MOST_CONTROLS 30

#define PROFILE_PLOT "profile"

static const GfParam param_predict_at = {
  .id = "predict-at",
  .title = N_ ("Predict at"),
  .help = N_ ("The value of a predictor for one prediction; any others are typical"),
  .type = GF_PARAM_TEXT,
  .by_column = TRUE,
};

static gpointer
find_commonest (gpointer data, GfProgress *progress, GError **error)
{
  const GfGridColumns *grid = gf_fit_get_grid_columns (data, progress, error);
  guint *places = grid != NULL ? g_new0 (guint, grid->n + 1) : NULL;

  for (guint i = 0; grid != NULL && i < grid->n; i++)
    if (grid->columns[i].levels != NULL)
      {
        const GfPredictor *predictor = grid->columns[i].predictor;
        double value =
            gf_predictor_get_value (predictor, gf_predictor_find_typical (predictor, data, NULL));

        while (places[i] + 1 < grid->columns[i].n && grid->columns[i].values[places[i]] != value)
          places[i]++;
      }
  return places;
}

/* Returns the value that the column is set to. */
static double
add_control (GfNode *parent, const GfGridColumn *column, guint commonest, const GfOptions *options)
{
  g_autofree char *title = gf_column_dup_title (column->column);
  GfNode *control;
  guint level;

  if (column->levels == NULL)
    {
      double value = gf_grid_column_get_number (column, options, &param_predict_at, column->middle);

      gf_grid_column_add_control (parent, column, &param_predict_at, title, value, TRUE);
      return value;
    }
  level = gf_grid_column_get_level (column, options, &param_predict_at, commonest);
  control = gf_node_add_column_control (parent, &param_predict_at, column->name, title,
                                        column->levels[level]);
  for (guint k = 0; k < column->n; k++)
    gf_node_add_choice (control, column->levels[k], NULL);
  return column->values[level];
}

static gboolean
was_set (const GfOptions *options)
{
  g_autofree const char **ids = gf_options_list (options);

  for (const char **id = ids; *id != NULL; id++)
    if (gf_param_get_column (&param_predict_at, *id) != NULL)
      return TRUE;
  return FALSE;
}

/* On paper there are no controls to show what was predicted. */
static void
list_values (GfNode *block, const GfGridColumns *grid, const GfTable *row)
{
  GfNode *fields = gf_node_add_fields (block, NULL, NULL);

  for (guint i = 0; i < grid->n; i++)
    {
      g_autofree char *title = gf_column_dup_title (grid->columns[i].column);
      g_autofree char *value = gf_column_dup_text (gf_table_get_column (row, i), 0);

      gf_node_add_field (fields, NULL, title, gf_cell_text (value));
    }
}

/* The options under which every column is held at its one of the @values. */
static GfOptions *
hold_at (const GfGridColumns *grid, const GfOptions *options, const double *values)
{
  GfOptions *held = gf_options_merge (NULL, options);

  for (guint i = 0; i < grid->n; i++)
    {
      const GfGridColumn *column = &grid->columns[i];
      g_autofree char *id = gf_param_dup_column_id (&gf_param_at, column->name);
      g_autoptr (GfOptions) before = held;
      guint level = 0;

      while (column->levels != NULL && column->values[level] != values[i])
        level++;
      held = gf_options_with (before, id,
                              column->levels != NULL ? column->levels[level]
                                                     : gf_format_exact (values[i]).text);
    }
  return held;
}

static gboolean
add_profile (GfNode *block, GfViewContext context, const GfGridColumns *grid, const double *values,
             GError **error)
{
  g_autoptr (GfOptions) options = hold_at (grid, context.options, values);
  g_auto (GfEffectsPage) page = { NULL };
  g_autoptr (GError) failure = NULL;

  context.options = options;
  if (context.audience <= GF_AUDIENCE_REPORT && gf_effects_page_init (&page, &context, &failure))
    gf_node_emphasise (
        gf_node_add_figure (block, gf_effects_draw_profile (&page, PROFILE_PLOT, &failure)));
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static GfNode *
build_profiler (const GfViewContext *context, GError **error)
{
  const GfFit *fit = context->model->fit;
  gboolean in_window = context->audience == GF_AUDIENCE_WINDOW;
  g_autoptr (GfNode) block = gf_node_new (NULL, _ ("Predictions"));
  g_autoptr (GfNode) unseen = gf_node_new (NULL, NULL), answer = NULL;
  g_autoptr (GfTable) row = NULL;
  g_autofree double *values = NULL;
  GfViewContext one = *context;
  const GfGridColumns *grid;
  const guint *commonest;

  if (context->new_rows != NULL || (!in_window && !was_set (context->options))
      || (grid = gf_fit_get_grid_columns (fit, context->progress, error)) == NULL
      || (commonest = gf_memo_get (gf_fit_get_memo (fit), "commonest-levels", find_commonest,
                                   (gpointer) fit, g_free, context->progress, error))
             == NULL
      || (context->audience >= GF_AUDIENCE_TERMINAL
          && !gf_grid_columns_check (grid, context->options, &param_predict_at, error)))
    return NULL;
  values = g_new (double, grid->n + 1);
  for (guint i = 0; i < grid->n; i++)
    values[i] = add_control (i < MOST_CONTROLS ? block : unseen, &grid->columns[i], commonest[i],
                             context->options);
  one.new_rows = row = gf_reference_grid_new (grid->predictors, values, NULL, 0);
  if ((answer = gf_view_predictions.build (&one, error)) == NULL)
    return NULL;
  if (!in_window)
    list_values (block, grid, row);
  else if (grid->n > 0)
    gf_node_set_caption (block, "%s", _ ("Set the predictors, and see what the model expects"));
  if (in_window && grid->n > MOST_CONTROLS)
    gf_node_add_note (block, _ ("These are the first %s; the others stay at typical values."),
                      gf_format_count (MOST_CONTROLS).text);
  gf_node_append (block, answer);
  if (grid->n <= MOST_CONTROLS && !add_profile (block, *context, grid, values, error))
    return NULL;
  gf_node_add_button (block, _ ("Predict Other Rows…"), "win.predict", "");
  return g_steal_pointer (&block);
}

const GfView gf_view_profiler = {
  .id = "profiler",
  .title = N_ ("One prediction"),
  .section = "predictions",
  .plots = (const char *const[]){ PROFILE_PLOT, NULL },
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, &param_predict_at,
                                      NULL },
  .build = build_profiler,
};
