/* Unknowns read off a standard curve: new rows that give the response and lack a predictor. */
#include "assess/effects/gf-solver.h"
#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "view/curve/gf-curve-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS_IN_WINDOW 200
#define MOST_SOLVERS 100

typedef enum
{
  NOTE_NONE = -1,
  NOTE_MISSING,
  NOTE_UNREACHED,
  NOTE_AMBIGUOUS,
  NOTE_EXTRAPOLATED,
  N_NOTES,
} Note;

static const GfChoice notes[N_NOTES] = {
  { "missing", N_ ("A value is missing, or a level is unknown") },
  { "unreached", N_ ("The curve never reaches this reading") },
  { "ambiguous", N_ ("The curve reaches this reading more than once") },
  { "extrapolated", N_ ("Outside the range of the standards") },
};

typedef struct
{
  GfSolution solution;
  Note note;
} Answer;

static const GfColumn *
find_filled (const GfTable *rows, const char *name)
{
  const GfColumn *column = name != NULL ? gf_table_find (rows, name, NULL) : NULL;

  return column != NULL && gf_column_get_n_missing (column) < gf_table_get_n_rows (rows) ? column
                                                                                         : NULL;
}

static const GfColumn *
find_readings (const GfFit *fit, const GfTable *rows)
{
  const GfColumn *column =
      find_filled (rows, gf_variable_get_column (gf_fit_get_spec (fit)->response));

  return column != NULL && gf_column_get_type (column) == GF_COLUMN_NUMBER
                 && gf_fit_has (fit, GF_TRAIT_SCORES) && !gf_fit_has (fit, GF_TRAIT_BINOMIAL)
             ? column
             : NULL;
}

/* Lists the fit's @predictors, and returns the only one that the rows lack, if that is a number. */
static const GfPredictor *
find_unknown (const GfFit *fit, const GfTable *rows, GArray *predictors)
{
  const GfPredictor *unknown = NULL;
  guint n_lacking = 0;

  gf_predictors_add_fit (predictors, fit);
  for (guint k = 0; k < predictors->len; k++)
    if (!find_filled (rows, gf_column_get_name (g_array_index (predictors, GfPredictor, k).column)))
      {
        unknown = &g_array_index (predictors, GfPredictor, k);
        n_lacking++;
      }
  return n_lacking == 1 && !unknown->as_levels && !unknown->only_offset
                 && gf_column_get_type (unknown->column) == GF_COLUMN_NUMBER
             ? unknown
             : NULL;
}

gboolean
gf_rows_are_readings (const GfFit *fit, const GfTable *rows)
{
  g_autoptr (GArray) predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor));

  return find_readings (fit, rows) != NULL && find_unknown (fit, rows, predictors) != NULL;
}

/* A row's value of a predictor, with a category's code as the fit's own table has it; or NAN. */
static double
get_value (const GfPredictor *predictor, const GfTable *rows, gsize row)
{
  const GfColumn *given = find_filled (rows, gf_column_get_name (predictor->column));
  g_autofree char *label = NULL;
  gint32 code;

  if (given == NULL)
    return 0;
  if (gf_column_get_numbers (predictor->column) != NULL || gf_column_is_missing (given, row))
    return gf_column_get_numbers (given) != NULL ? gf_column_get_numbers (given)[row]
                                                 : (double) NAN;
  label = gf_column_dup_text (given, row);
  code = gf_expr_find_level (predictor->column, label, NULL);
  return code != GF_NO_LEVEL ? code : (double) NAN;
}

typedef struct
{
  const GfFit *fit;
  const GfTable *rows;
  const GfOptions *options;
  GfProgress *progress;
  GArray *predictors;
  const GfPredictor *unknown;
  GHashTable *solvers; /* By the values of the other predictors. */
} Reader;

static gboolean
read_row (const Reader *self, gsize row, Answer *out, GError **error)
{
  double *held = g_new (double, self->predictors->len);
  g_autoptr (GBytes) key = g_bytes_new_take (held, self->predictors->len * sizeof (double));
  double reading = gf_column_get_numbers (find_readings (self->fit, self->rows))[row],
         sum = reading;
  GfSolution found[GF_MOST_SOLUTIONS];
  GfSolver *solver;
  int n;

  *out = (Answer){ { NAN, NAN, NAN }, NOTE_MISSING };
  for (guint k = 0; k < self->predictors->len; k++)
    sum += held[k] = get_value (&g_array_index (self->predictors, GfPredictor, k), self->rows, row);
  if (isnan (sum))
    return TRUE;
  if ((solver = g_hash_table_lookup (self->solvers, key)) == NULL)
    {
      if (g_hash_table_size (self->solvers) == MOST_SOLVERS)
        g_hash_table_remove_all (self->solvers);
      if (!(solver = gf_solver_new (self->fit, self->predictors, self->unknown, held, self->options,
                                    self->progress, error)))
        return FALSE;
      g_hash_table_insert (self->solvers, g_bytes_ref (key), solver);
    }
  n = gf_solver_solve (solver, reading, TRUE, found, error);
  out->note = n == 0 ? NOTE_UNREACHED : NOTE_AMBIGUOUS;
  if (n == 1)
    *out = (Answer){ found[0], found[0].is_extrapolated ? NOTE_EXTRAPOLATED : NOTE_NONE };
  return n >= 0;
}

/* For the first @n rows. Sets @name to that of the unknown predictor. */
static Answer *
read_rows (Reader self, gsize n, const char **name, GError **error)
{
  g_autoptr (GArray) predictors = self.predictors =
      g_array_new (FALSE, FALSE, sizeof (GfPredictor));
  g_autoptr (GHashTable) solvers = g_hash_table_new_full (
      g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, (GDestroyNotify) gf_solver_free);
  g_autofree Answer *answers = g_new (Answer, n + 1);

  self.solvers = solvers;
  self.unknown = find_unknown (self.fit, self.rows, predictors);
  *name = gf_column_get_name (self.unknown->column);
  for (gsize row = 0; row < n; row++)
    if (!read_row (&self, row, &answers[row], error))
      return NULL;
  return g_steal_pointer (&answers);
}

GfNode *
gf_readings_new (const GfViewContext *context, GError **error)
{
  const GfColumn *readings = find_readings (context->model->fit, context->new_rows);
  gsize n_all = gf_table_get_n_rows (context->new_rows);
  gsize n = context->audience == GF_AUDIENCE_WINDOW ? MIN (n_all, MOST_ROWS_IN_WINDOW) : n_all;
  const char *name;
  g_autofree Answer *answers = read_rows (
      (Reader){ context->model->fit, context->new_rows, context->options, context->progress }, n,
      &name, error);
  g_autofree char *interval = g_strdup_printf (
      _ ("%s interval"),
      gf_format_percent (gf_options_get_number (context->options, &gf_param_level)).text);
  GfNode *block = answers != NULL ? gf_node_new (NULL, _ ("Readings")) : NULL, *table;

  if (block == NULL)
    return NULL;
  table = gf_node_add_table (block, "readings", NULL);
  gf_node_add_column (table, "row", _ ("Row"));
  gf_node_add_column (table, "reading", gf_column_get_name (readings));
  gf_node_add_column (table, "estimate", name);
  gf_node_add_column (table, "*", interval);
  gf_node_add_column (table, "flag", _ ("Note"));
  for (gsize row = 0; row < n; row++)
    {
      const GfSolution *at = &answers[row].solution;
      Note note = answers[row].note;

      gf_node_add_row (table, NULL, gf_cell_fixed ((double) row + 1, 0),
                       gf_cell_number (gf_column_get_numbers (readings)[row]),
                       gf_cell_estimate (at->estimate, at->lower, at->upper),
                       gf_cell_interval (at->lower, at->upper),
                       note != NOTE_NONE ? gf_cell_named (notes[note].id, _ (notes[note].title))
                                         : gf_cell_none ());
    }
  gf_node_add_note (table,
                    _ ("The rows lack “%s”, so it is read backwards from the model. Each interval "
                       "allows for the scatter of a single reading."),
                    name);
  if (n < n_all)
    gf_node_add_note (table, _ ("Only the first rows are shown. Save them to get all."));
  return block;
}

GfTable *
gf_readings_table_new (const GfFit *fit, const GfTable *rows, const GfOptions *options,
                       GfProgress *progress, GError **error)
{
  static const char *const endings[] = { "_estimate", "_lower", "_upper", "_note" };
  gsize n = gf_table_get_n_rows (rows);
  const char *name, *titles[N_NOTES];
  g_autofree Answer *answers =
      read_rows ((Reader){ fit, rows, options, progress }, n, &name, error);
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);

  for (int k = 0; k < N_NOTES; k++)
    titles[k] = _ (notes[k].title);
  for (guint k = 0; k < gf_table_get_n_columns (rows); k++)
    g_ptr_array_add (columns, gf_column_ref (gf_table_get_column (rows, k)));
  for (guint k = 0; answers != NULL && k < G_N_ELEMENTS (endings); k++)
    {
      g_autofree char *title = g_strconcat (name, endings[k], NULL);
      gboolean is_note = k + 1 == G_N_ELEMENTS (endings);
      gpointer cells = g_new (double, n + 1);
      g_autoptr (GBytes) bytes =
          g_bytes_new_take (cells, n * (is_note ? sizeof (gint32) : sizeof (double)));

      for (gsize row = 0; row < n; row++)
        {
          const GfSolution *at = &answers[row].solution;
          double value = k == 0 ? at->estimate : k == 1 ? at->lower : at->upper;

          if (is_note)
            ((gint32 *) cells)[row] = answers[row].note;
          else
            ((double *) cells)[row] = isfinite (value) ? value : (double) NAN;
        }
      g_ptr_array_add (columns, is_note ? gf_column_new_categories (title, bytes, titles, N_NOTES)
                                        : gf_column_new_numbers (title, GF_COLUMN_NUMBER, bytes));
    }
  return answers != NULL ? gf_table_new ((GfColumn *const *) columns->pdata, columns->len, n, NULL)
                         : NULL;
}
