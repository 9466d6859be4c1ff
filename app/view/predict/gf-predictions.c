#include "view/predict/gf-predictions.h"

#include "assess/effects/gf-estimand.h"
#include "assess/effects/gf-reference-grid.h"
#include "base/gf-format.h"
#include "model/fit/gf-dependence.h"
#include "model/fit/gf-predict.h"
#include "view/categories/gf-category-views.h"
#include "view/curve/gf-curve-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS_IN_WINDOW 200
#define MOST_INPUTS 6

typedef enum
{
  FITTED,
  LOWER,
  UPPER,
  NEW_LOWER,
  NEW_UPPER,
  N_RESULTS,
} Result;

typedef struct
{
  double values[N_RESULTS];
} Results;

static Results
get_results (const GfPrediction *prediction)
{
  return (Results){ { prediction->fitted, prediction->lower, prediction->upper,
                      prediction->new_lower, prediction->new_upper } };
}

static Results
undo_transform (const GfExpr *transform, Results results)
{
  for (guint k = 0; k < N_RESULTS; k++)
    results.values[k] = gf_expr_invert (transform, results.values[k]);
  for (guint k = LOWER; k < N_RESULTS; k += 2)
    if (results.values[k] > results.values[k + 1])
      {
        double lower = results.values[k + 1];

        results.values[k + 1] = results.values[k];
        results.values[k] = lower;
      }
  return results;
}

static const char *
get_flag_id (const GfPrediction *prediction)
{
  if (prediction->flags & GF_PREDICTION_MISSING)
    return "missing";
  if (prediction->flags & GF_PREDICTION_UNSEEN_LEVEL)
    return "unseen-level";
  if (prediction->flags & GF_PREDICTION_INESTIMABLE)
    return "inestimable";
  return prediction->flags & GF_PREDICTION_EXTRAPOLATED ? "extrapolated" : NULL;
}

static char *
dup_note (const GfPrediction *prediction)
{
  if (prediction->flags & GF_PREDICTION_MISSING)
    return g_strdup_printf (_ ("“%s” is missing or undefined"), prediction->cause);
  if (prediction->flags & GF_PREDICTION_UNSEEN_LEVEL)
    return g_strdup_printf (_ ("The model has not seen this level of “%s”"), prediction->cause);
  if (prediction->flags & GF_PREDICTION_INESTIMABLE)
    return g_strdup_printf (
        _ ("The data allow no prediction for this combination, because of “%s”"),
        prediction->cause);
  if (prediction->flags & GF_PREDICTION_EXTRAPOLATED)
    return g_strdup_printf (_ ("Extrapolated: “%s” is outside the data"), prediction->cause);
  return NULL;
}

/* Skewed lifetimes are told by their median, since the mean rests on a tail that few rows reach. */
static gboolean
adds_medians (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_LIFETIMES) && !gf_fit_has (fit, GF_TRAIT_MEDIAN)
         && gf_fit_get_transform (fit) == NULL;
}

/* On the response's original scale; empty unless the new rows name groups that were fitted. */
static GArray *
predict_in_groups (const GfFit *fit, const GfTable *new_rows, const GArray *predictions,
                   GfProgress *progress, GError **error)
{
  g_autoptr (GArray) means = g_array_new (FALSE, FALSE, sizeof (double));
  const GfExpr *transform = gf_fit_get_transform (fit);

  if (gf_fit_is (fit, GF_FIT_GROUPED) && !gf_fit_has (fit, GF_TRAIT_CATEGORIES)
      && !gf_fit_predict_in_groups (fit, new_rows, predictions, means, progress, error))
    return NULL;
  for (guint i = 0; transform != NULL && i < means->len; i++)
    g_array_index (means, double, i) = gf_expr_invert (transform, g_array_index (means, double, i));
  return g_steal_pointer (&means);
}

/* What the table has, besides its results. */
typedef struct
{
  const GfExpr *transform;
  GPtrArray *inputs; /* GfColumn of the new rows. */
  const GfFit *fit;
  const GPtrArray *levels; /* The predictions of each level, if the response has levels. */
  const GArray *medians;   /* Those of the medians, if the family is for lifetimes. */
  const GArray *in_groups;
  gboolean numbered, has_new, has_flags;
} Layout;

static void
plan (Layout *layout, const GfViewContext *context, const GArray *predictions)
{
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));

  layout->transform = gf_fit_get_transform (context->model->fit);
  layout->numbered = predictions->len > 1;
  for (guint i = 0; i < predictions->len; i++)
    {
      layout->has_new |= !isnan (g_array_index (predictions, GfPrediction, i).new_lower);
      layout->has_flags |= g_array_index (predictions, GfPrediction, i).flags != 0;
    }
  if (!layout->numbered || context->audience == GF_AUDIENCE_PROGRAM)
    return;
  gf_predictors_add_fit (predictors, context->model->fit);
  for (guint k = 0; k < predictors->len && predictors->len <= MOST_INPUTS; k++)
    {
      GfColumn *column = gf_table_find (
          context->new_rows, gf_column_get_name (g_array_index (predictors, GfPredictor, k).column),
          NULL);

      if (column != NULL)
        g_ptr_array_add (layout->inputs, column);
    }
}

static void
add_result_columns (GfNode *table, const Layout *layout, const char *prefix, gboolean shown,
                    double level)
{
  g_autofree char *fitted = g_strconcat (prefix, "fitted", NULL);
  g_autofree char *mean = g_strconcat (prefix, "*", NULL);
  g_autofree char *single = g_strconcat (prefix, "new_*", NULL);
  g_autofree char *confidence =
      g_strdup_printf (_ ("%s confidence interval"), gf_format_percent (level).text);
  g_autofree char *prediction =
      g_strdup_printf (_ ("%s prediction interval"), gf_format_percent (level).text);

  if (layout->medians != NULL)
    {
      gf_node_explain (gf_node_add_column (table, "median", _ ("Median")),
                       _ ("Half of such rows lie below this value, and half above."), NULL);
      gf_node_add_column (table, "median_*", confidence);
    }
  gf_node_add_column (table, fitted,
                      !shown                                      ? NULL
                      : layout->medians != NULL                   ? _ ("Mean")
                      : gf_fit_has (layout->fit, GF_TRAIT_MEDIAN) ? _ ("Median")
                                                                  : _ ("Predicted"));
  gf_node_explain (gf_node_add_column (table, mean, shown ? confidence : NULL),
                   _ ("Where the true expected value for such rows probably lies."), NULL);
  gf_node_explain (gf_node_add_column (table, single, shown && layout->has_new ? prediction : NULL),
                   _ ("Where one new observation will probably lie. It is wider, since single "
                      "observations scatter round the expected value."),
                   NULL);
}

static void
add_columns (GfNode *table, const Layout *layout, double level)
{
  gf_node_add_column (table, "row", layout->numbered ? _ ("Row") : NULL);
  for (guint k = 0; k < layout->inputs->len; k++)
    gf_node_add_column (table, NULL, gf_column_get_name (layout->inputs->pdata[k]));
  if (layout->levels != NULL)
    gf_level_predictions_add_columns (table, layout->fit);
  else
    add_result_columns (table, layout, "", layout->transform == NULL, level);
  if (layout->transform != NULL)
    add_result_columns (table, layout, "original_", TRUE, level);
  if (layout->in_groups->len > 0)
    gf_node_explain (gf_node_add_column (table, "in_group", _ ("In its own group")),
                     _ ("The prediction with the estimated effects of the row’s own groups, where "
                        "the model has seen them."),
                     NULL);
  gf_node_add_column (table, "flag", NULL);
  gf_node_add_column (table, "note", layout->has_flags && layout->numbered ? _ ("Note") : NULL);
}

static void
add_result_cells (GfNode *row, Results results)
{
  gf_node_add_cell (row, gf_cell_number (results.values[FITTED]));
  gf_node_add_cell (row, gf_cell_interval (results.values[LOWER], results.values[UPPER]));
  gf_node_add_cell (row, gf_cell_interval (results.values[NEW_LOWER], results.values[NEW_UPPER]));
}

static void
add_row (GfNode *table, const Layout *layout, const GfPrediction *prediction, guint i)
{
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_fixed (i + 1, 0));
  g_autofree char *note = dup_note (prediction);

  for (guint k = 0; k < layout->inputs->len; k++)
    {
      g_autofree char *text = gf_column_dup_text (layout->inputs->pdata[k], i);

      gf_node_add_cell (row, gf_cell_text (text));
    }
  if (layout->medians != NULL)
    {
      const GfPrediction *median = &g_array_index (layout->medians, GfPrediction, i);

      gf_node_add_cell (row, gf_cell_number (median->fitted));
      gf_node_add_cell (row, gf_cell_interval (median->lower, median->upper));
    }
  if (layout->levels != NULL)
    gf_level_predictions_add_cells (row, layout->fit, layout->levels, i);
  else
    add_result_cells (row, get_results (prediction));
  if (layout->transform != NULL)
    add_result_cells (row, undo_transform (layout->transform, get_results (prediction)));
  if (layout->in_groups->len > 0)
    gf_node_add_cell (row, gf_cell_number (g_array_index (layout->in_groups, double, i)));
  gf_node_add_cell (row, gf_cell_text (get_flag_id (prediction)));
  gf_node_add_cell (row, gf_cell_tone (gf_cell_text (note), GF_TONE_CAUTION));
}

static void
add_warning (GfNode *block, const GArray *predictions)
{
  const GfPrediction *first = NULL;
  g_autofree char *note = NULL;
  guint n_flagged = 0;

  for (guint i = predictions->len; i > 0; i--)
    if (g_array_index (predictions, GfPrediction, i - 1).flags != 0)
      {
        first = &g_array_index (predictions, GfPrediction, i - 1);
        n_flagged++;
      }
  if (first == NULL)
    return;
  note = dup_note (first);
  if (predictions->len > 1)
    gf_node_add_verdict (block, GF_TONE_CAUTION,
                         ngettext ("%s row lies outside what the model has seen, or lacks a value.",
                                   "%s rows lie outside what the model has seen, or lack a value.",
                                   n_flagged),
                         gf_format_count (n_flagged).text);
  else if (first->flags == GF_PREDICTION_EXTRAPOLATED)
    gf_node_set_caption (gf_node_add_verdict (block, GF_TONE_CAUTION, "%s", note),
                         _ ("Nothing shows that the model holds there, and the intervals do not "
                            "allow for that."));
  else
    gf_node_add_verdict (block, GF_TONE_CAUTION, "%s", note);
}

static void
add_notes (GfNode *table, const GfFit *fit, const Layout *layout)
{
  g_autofree char *title = gf_model_dup_response_title (fit);

  gf_node_set_caption (
      table, "%s", layout->transform != NULL ? gf_expr_get_columns (layout->transform)[0] : title);
  if (layout->transform != NULL)
    gf_node_add_note (table,
                      _ ("Transformed back from “%s”, so each is a median rather than a mean."),
                      gf_model_get_response_name (fit));
  if (gf_fit_get_spec (fit)->weights != NULL)
    gf_node_add_note (table,
                      _ ("A row gets a prediction interval only if it has its weight in “%s”."),
                      gf_expr_get_text (gf_fit_get_spec (fit)->weights));
  if (gf_fit_get_spec (fit)->serial)
    gf_node_add_note (
        table,
        _ ("These are not forecasts: they do not use how far the latest rows lie from the model."));
  if (gf_fit_is (fit, GF_FIT_GROUPED))
    gf_node_add_note (
        table,
        layout->in_groups->len > 0
            ? _ ("Except “in its own group”, predictions are for a typical group, and a prediction "
                 "interval is for a new one.")
            : _ ("Predictions include no group’s own effect: they are for a typical "
                 "group, and a prediction interval is for a new one."));
}

static GfNode *
build_predictions (const GfViewContext *context, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GArray) predictions = NULL, medians = NULL, in_groups = NULL;
  g_autoptr (GPtrArray) levels = NULL;
  Layout layout = { .inputs = inputs, .fit = context->model->fit };
  gboolean in_window = context->audience == GF_AUDIENCE_WINDOW;
  GfNode *block, *table;
  guint n_shown;

  if (context->new_rows == NULL)
    return NULL;
  if (gf_rows_are_readings (context->model->fit, context->new_rows))
    return gf_readings_new (context, error);
  predictions = gf_fit_predict (context->model->fit, context->new_rows, context->options,
                                context->progress, error);
  if (predictions == NULL
      || !(layout.in_groups = in_groups = predict_in_groups (
               layout.fit, context->new_rows, predictions, context->progress, error)))
    return NULL;
  if (gf_fit_has (layout.fit, GF_TRAIT_CATEGORIES)
      && !(layout.levels = levels = gf_level_predictions_new (
               layout.fit, context->new_rows, context->options, context->progress, error)))
    return NULL;
  if (adds_medians (layout.fit)
      && !(layout.medians = medians = gf_fit_predict_median (
               layout.fit, context->new_rows, context->options, context->progress, error)))
    return NULL;

  plan (&layout, context, predictions);
  n_shown = in_window ? MIN (predictions->len, MOST_ROWS_IN_WINDOW) : predictions->len;
  block = gf_node_new (NULL, NULL);
  add_warning (block, predictions);
  table = gf_node_add_table (block, "predictions",
                             ngettext ("Prediction", "Predictions", predictions->len));
  add_columns (table, &layout, gf_options_get_number (context->options, &gf_param_level));
  for (guint i = 0; i < n_shown; i++)
    add_row (table, &layout, &g_array_index (predictions, GfPrediction, i), i);
  add_notes (table, context->model->fit, &layout);
  if (levels != NULL && !layout.numbered)
    {
      gf_node_hide (table);
      gf_level_predictions_add_single (block, context, levels);
    }
  if (n_shown < predictions->len)
    gf_node_add_note (
        /* Translators: two counts. */
        table, _ ("The first %s of %s rows are shown. Save the predictions to get them all."),
        gf_format_count (n_shown).text, gf_format_count (predictions->len).text);
  return block;
}

const GfView gf_view_predictions = {
  .id = "predictions",
  .title = N_ ("Predictions"),
  .section = "predictions",
  .params = (const GfParam *const[]){ &gf_param_level, &gf_param_standard_errors, NULL },
  .build = build_predictions,
};

/* A name that the new rows do not have already. */
static char *
dup_free_name (const GfTable *table, const char *prefix, const char *wanted)
{
  char *name = g_strconcat (prefix, wanted, NULL);

  for (guint k = 2; gf_table_lookup (table, name) != NULL; k++)
    {
      g_free (name);
      name = g_strdup_printf ("%s%s_%u", prefix, wanted, k);
    }
  return name;
}

static void
add_results (GPtrArray *columns, const GfTable *table, const GArray *predictions,
             const GfExpr *transform, gboolean of_median)
{
  static const char *const of_means[] = { "fitted", "lower", "upper", "new_lower", "new_upper" };
  static const char *const of_medians[] = { "median", "median_lower", "median_upper" };
  const char *const *names = of_median ? of_medians : of_means;
  guint n = of_median ? G_N_ELEMENTS (of_medians) : G_N_ELEMENTS (of_means);
  double *values[N_RESULTS];

  for (guint k = 0; k < n; k++)
    values[k] = g_new (double, predictions->len);
  for (guint i = 0; i < predictions->len; i++)
    {
      Results results = get_results (&g_array_index (predictions, GfPrediction, i));

      if (transform != NULL)
        results = undo_transform (transform, results);
      for (guint k = 0; k < n; k++)
        values[k][i] = isfinite (results.values[k]) ? results.values[k] : (double) NAN;
    }
  for (guint k = 0; k < n; k++)
    {
      g_autofree char *name = dup_free_name (table, transform != NULL ? "original_" : "", names[k]);
      g_autoptr (GBytes) bytes = g_bytes_new_take (values[k], predictions->len * sizeof (double));

      g_ptr_array_add (columns, gf_column_new_numbers (name, GF_COLUMN_NUMBER, bytes));
    }
}

static GfColumn *
new_notes (const GfTable *table, const GArray *predictions)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = dup_free_name (table, "", "note");
  gint32 *codes = g_new (gint32, predictions->len);
  g_autoptr (GBytes) bytes = g_bytes_new_take (codes, predictions->len * sizeof *codes);

  for (guint i = 0; i < predictions->len; i++)
    {
      g_autofree char *note = dup_note (&g_array_index (predictions, GfPrediction, i));
      guint code = levels->len;

      if (note != NULL && !g_ptr_array_find_with_equal_func (levels, note, g_str_equal, &code))
        g_ptr_array_add (levels, g_strdup (note));
      codes[i] = note != NULL ? (gint32) code : GF_NO_LEVEL;
    }
  return gf_column_new_categories (name, bytes, (const char *const *) levels->pdata, levels->len);
}

static gboolean
add_chances (GPtrArray *columns, const GfFit *fit, const GfTable *table, GfProgress *progress,
             GError **error)
{
  g_autoptr (GPtrArray) levels = gf_level_predictions_new (fit, table, NULL, progress, error);

  for (guint k = 0; levels != NULL && k < levels->len; k++)
    {
      const GArray *level = levels->pdata[k];
      g_autofree char *name =
          dup_free_name (table, "chance_", gf_fit_get_response (fit)->levels[k]);
      double *values = g_new (double, level->len);
      g_autoptr (GBytes) bytes = g_bytes_new_take (values, level->len * sizeof *values);

      for (guint i = 0; i < level->len; i++)
        values[i] = get_results (&g_array_index (level, GfPrediction, i)).values[FITTED];
      g_ptr_array_add (columns, gf_column_new_numbers (name, GF_COLUMN_NUMBER, bytes));
    }
  return levels != NULL;
}

GfTable *
gf_predictions_table_new (const GfFit *fit, const GfTable *new_rows, const GfOptions *options,
                          GfProgress *progress, GError **error)
{
  g_autoptr (GArray) predictions = NULL, in_groups = NULL;
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);

  if (gf_rows_are_readings (fit, new_rows))
    return gf_readings_table_new (fit, new_rows, options, progress, error);
  if ((predictions = gf_fit_predict (fit, new_rows, options, progress, error)) == NULL
      || (in_groups = predict_in_groups (fit, new_rows, predictions, progress, error)) == NULL)
    return NULL;
  for (guint c = 0; c < gf_table_get_n_columns (new_rows); c++)
    g_ptr_array_add (columns, gf_column_ref (gf_table_get_column (new_rows, c)));
  if (!gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    add_results (columns, new_rows, predictions, NULL, FALSE);
  else if (!add_chances (columns, fit, new_rows, progress, error))
    return NULL;
  if (gf_fit_get_transform (fit) != NULL)
    add_results (columns, new_rows, predictions, gf_fit_get_transform (fit), FALSE);
  if (adds_medians (fit))
    {
      g_autoptr (GArray) medians = gf_fit_predict_median (fit, new_rows, options, progress, error);

      if (medians == NULL)
        return NULL;
      add_results (columns, new_rows, medians, NULL, TRUE);
    }
  if (in_groups->len > 0)
    {
      g_autofree char *name = dup_free_name (new_rows, "", "in_group");
      g_autoptr (GBytes) bytes = g_bytes_new (in_groups->data, in_groups->len * sizeof (double));

      g_ptr_array_add (columns, gf_column_new_numbers (name, GF_COLUMN_NUMBER, bytes));
    }
  g_ptr_array_add (columns, new_notes (new_rows, predictions));
  return gf_table_new ((GfColumn **) columns->pdata, columns->len, predictions->len, NULL);
}
