/* Where along a predictor the mean reaches the values that the user gives. */
#include "assess/effects/gf-solver.h"
#include "base/gf-format.h"
#include "view/curve/gf-curve-views.h"
#include "view/gf-curves.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_VALUES 100
#define MOST_LEVELS 100

static const GfParam param_solve = {
  .id = "solve",
  .title = N_ ("Where does the mean reach"),
  .help = N_ ("Values of the response, with spaces between, at which to read the model backwards; "
              "for events, a share such as 0.5"),
  .type = GF_PARAM_TEXT,
};

typedef struct
{
  const GfViewContext *context;
  GArray *predictors; /* GfPredictor */
  const GfPredictor *along, *by;
  GArray *values;
  double *held;
} Question;

static void
clear_question (Question *self)
{
  g_array_unref (self->predictors);
  g_array_unref (self->values);
  g_free (self->held);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Question, clear_question)

/* A comma inside a number is its decimal mark. Returns the first word that is no number, or NULL.
 */
static char *
read_values (const char *text, GArray *values)
{
  g_auto (GStrv) words = g_regex_split_simple (",?[\\s;]+|,$", text != NULL ? text : "", 0, 0);

  for (guint i = 0; words[i] != NULL && values->len < MOST_VALUES; i++)
    {
      g_autofree char *word = g_strdelimit (g_strdup (words[i]), ",", '.');
      char *end;
      double value = g_ascii_strtod (word, &end);

      if (*word == '\0')
        continue;
      if (end == word || !isfinite (value) || (*end != '\0' && !g_str_equal (end, "%")))
        return g_strdup (words[i]);
      value /= *end == '%' ? 100 : 1;
      g_array_append_val (values, value);
    }
  return NULL;
}

static gboolean
can_be_along (const GfPredictor *predictor)
{
  return predictor != NULL && !predictor->as_levels && !predictor->only_offset
         && gf_column_get_type (predictor->column) == GF_COLUMN_NUMBER;
}

static gboolean
can_be_by (const GfPredictor *predictor)
{
  return predictor != NULL && predictor->as_levels && !predictor->only_offset
         && gf_column_get_summary (predictor->column)->n_distinct <= MOST_LEVELS;
}

/* The columns that the plot was given; or else the first number, and the only category. */
static void
choose_columns (Question *self)
{
  const char *by = gf_options_get_text (self->context->options, &gf_param_by);
  guint n_categories = 0;

  self->along = gf_predictors_find (self->predictors,
                                    gf_options_get_text (self->context->options, &gf_param_along));
  self->by = gf_predictors_find (self->predictors, by);
  for (guint i = 0; i < self->predictors->len; i++)
    {
      const GfPredictor *predictor = &g_array_index (self->predictors, GfPredictor, i);

      self->along = can_be_along (self->along) ? self->along : predictor;
      if (by == NULL && can_be_by (predictor))
        self->by = ++n_categories == 1 ? predictor : NULL;
    }
  self->along = can_be_along (self->along) ? self->along : NULL;
  self->by = can_be_by (self->by) ? self->by : NULL;
}

static gboolean
add_rows (GfNode *table, const Question *self, const char *level, GError **error)
{
  const GfViewContext *context = self->context;
  g_autoptr (GfSolver) solver =
      gf_solver_new (context->model->fit, self->predictors, self->along, self->held,
                     context->options, context->progress, error);
  GfCell name = gf_cell_text (level != NULL ? level : gf_column_get_name (self->along->column));

  for (guint k = 0; solver != NULL && k < self->values->len; k++)
    {
      double value = g_array_index (self->values, double, k);
      GfSolution found[GF_MOST_SOLUTIONS];
      int n = gf_solver_solve (solver, value, FALSE, found, error);

      if (n < 0)
        return FALSE;
      if (n == 0)
        gf_node_add_row (table, NULL, name, gf_cell_number (value),
                         gf_cell_undefined (_ ("The mean never reaches this value.")),
                         gf_cell_interval (NAN, NAN));
      for (const GfSolution *at = found; at < found + n; at++)
        gf_node_add_row (
            table, NULL, name, gf_cell_number (value),
            gf_cell_note (gf_cell_estimate (at->estimate, at->lower, at->upper),
                          at->is_extrapolated ? _ ("This is outside the data.") : NULL),
            gf_cell_interval (at->lower, at->upper), gf_cell_boolean (at->is_extrapolated));
    }
  return solver != NULL;
}

static GfNode *
start_table (GfNode *parent, const Question *self)
{
  GfNode *table = gf_node_add_table (parent, "solutions", NULL);
  const char *along = gf_column_get_name (self->along->column);
  g_autofree char *interval = g_strdup_printf (
      _ ("%s interval"),
      gf_format_percent (gf_options_get_number (self->context->options, &gf_param_level)).text);

  gf_node_add_column (table, "name",
                      self->by != NULL ? gf_column_get_name (self->by->column) : NULL);
  gf_node_add_column (table, "value", _ ("Mean"));
  gf_node_add_column (table, "estimate", along);
  gf_node_explain (gf_node_add_column (table, "*", interval),
                   _ ("Where the confidence band of the mean reaches the same value. An end is "
                      "open if the band never leaves it."),
                   NULL);
  gf_node_add_column (table, "extrapolated", NULL);
  if (self->predictors->len > (self->by != NULL ? 2 : 1))
    gf_node_add_note (table,
                      _ ("The other predictors are held at typical values, as in the plot."));
  return table;
}

static gboolean
add_answers (GfNode *parent, Question *self, GError **error)
{
  const GfFit *fit = self->context->model->fit;
  const GfPredictor *first = &g_array_index (self->predictors, GfPredictor, 0);
  GfNode *table = start_table (parent, self);
  g_autoptr (GfLevelRows) levels = NULL;

  self->held = g_new (double, self->predictors->len);
  for (guint i = 0; i < self->predictors->len; i++)
    self->held[i] =
        gf_predictor_get_value (first + i, gf_predictor_find_typical (first + i, fit, NULL));
  if (self->by == NULL)
    return add_rows (table, self, NULL, error);
  if ((levels = gf_level_rows_new (self->by, gf_fit_get_sample (fit), error)) == NULL)
    return FALSE;
  for (guint level = 0; level < levels->names->len; level++)
    if (levels->rows[level] != GF_NO_ROW)
      {
        self->held[self->by - first] = gf_predictor_get_value (self->by, levels->rows[level]);
        if (!add_rows (table, self, levels->names->pdata[level], error))
          return FALSE;
      }
  return TRUE;
}

static GfNode *
build (const GfViewContext *context, GError **error)
{
  const char *text = gf_options_get_text (context->options, &param_solve);
  gboolean in_window = context->audience == GF_AUDIENCE_WINDOW;
  g_auto (Question) self = { context, g_array_new (FALSE, FALSE, sizeof (GfPredictor)),
                             .values = g_array_new (FALSE, FALSE, sizeof (double)) };
  g_autofree char *stray = read_values (text, self.values);
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
  GfNode *section;

  gf_predictors_add_fit (self.predictors, context->model->fit);
  choose_columns (&self);
  if ((text == NULL && !in_window) || (self.along == NULL && in_window))
    return NULL;
  section = (in_window && !gf_fit_has (context->model->fit, GF_TRAIT_CURVE)
                 ? gf_node_add_details
                 : gf_node_add_section) (block, NULL, _ ("Reading backwards"));
  if (self.along == NULL)
    {
      gf_node_add_note (gf_node_add_table (section, "solutions", NULL),
                        _ ("This needs a predictor that is a number."));
      return g_steal_pointer (&block);
    }

  gf_node_add_control (section, &param_solve, text);
  if (stray != NULL && !in_window)
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” is not a number."), stray);
  else if (stray != NULL)
    gf_node_add_note (section, _ ("“%s” is not a number."), stray);
  else if (self.values->len == 0)
    gf_node_add_note (section,
                      /* Translators: a predictor, and the response. */
                      gf_fit_has (context->model->fit, GF_TRAIT_BINOMIAL)
                          ? _ ("Gives the “%s” at which “%s” has a chance that you type, such as "
                               "0.5 for an LD50.")
                          : _ ("Gives the “%s” at which “%s” reaches each value that you type, "
                               "or each reading in a file that has such a column."),
                      gf_column_get_name (self.along->column),
                      gf_model_get_response_name (context->model->fit));
  else if (!add_answers (section, &self, error))
    return NULL;
  if (in_window && !gf_fit_has (context->model->fit, GF_TRAIT_BINOMIAL))
    gf_node_add_button (section, _ ("Read a File…"), "win.predict", "file");
  return stray == NULL || in_window ? g_steal_pointer (&block) : NULL;
}

const GfView gf_view_solutions = {
  .id = "solutions",
  .title = N_ ("Reading backwards"),
  .section = "solutions",
  .params = (const GfParam *const[]){ &param_solve, &gf_param_along, &gf_param_by, &gf_param_level,
                                      &gf_param_standard_errors, NULL },
  .needs = GF_TRAIT_SCORES,
  .build = build,
};
