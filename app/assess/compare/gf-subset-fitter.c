#include "assess/compare/gf-subset-fitter.h"

#include "base/gf-memory.h"
#include "base/gf-parallel.h"
#include "base/gf-sort.h"
#include "model/algebra/gf-cholesky.h"
#include "model/fit/gf-refit.h"
#include "model/fit/gf-submodel.h"
#include "model/fit/gf-wald.h"

#include <math.h>

/* Above this, one fit keeps the cores busy, and several at once would only take more memory. */
#define MOST_ROWS_SIDE_BY_SIDE 30000

/* Reductions that share their passes over the rows. */
#define BATCH 32

/* Of a column's sum of squares: what cross products cannot tell from nothing. */
#define ALIASED 1e-11
#define PERFECT 1e-14

typedef enum
{
  BY_SQUARES,
  BY_REDUCING,
  BY_WALD,
  BY_REFITTING,
} Way;

struct _GfSubsetFitter
{
  const GfFit *fit;
  const GfFormula *formula;
  Way way;
  GfSubsetMisfit misfit;
  GfInference inference;
  guint n_reducible; /* Coefficients, as a GfReduction counts them. */

  /* For least squares: the products of the named columns, with the response last. */
  double *products;
  guint size;
  double constant; /* Of -2 log-likelihood. */
};

static int
get_term (const GfSubsetFitter *self, guint column)
{
  return gf_design_get_term (gf_fit_get_design (self->fit, GF_PART_MEAN), column);
}

/* Without an intercept the first category takes its place, so dropping that recodes the next. */
static gboolean
keeps_coding (const GfSubsetFitter *self)
{
  for (guint t = 0; !self->formula->intercept && t < self->formula->terms->len; t++)
    {
      const GPtrArray *variables = ((const GfTerm *) self->formula->terms->pdata[t])->variables;

      for (guint v = 0; v < variables->len; v++)
        if (gf_design_get_levels (gf_fit_get_design (self->fit, GF_PART_MEAN), variables->pdata[v]))
          return FALSE;
    }
  return TRUE;
}

static Way
choose_way (const GfSubsetFitter *self)
{
  const GfFit *fit = self->fit;

  if (self->misfit == GF_BY_WALD)
    return BY_WALD;
  if (!keeps_coding (self))
    return BY_REFITTING;
  if (self->misfit != GF_BY_LIKELIHOOD)
    return BY_REDUCING;
  if (gf_fit_is (fit, GF_FIT_LINEAR) && gf_fit_has (fit, GF_TRAIT_INDEPENDENT))
    return BY_SQUARES;
  return gf_fit_is (fit, GF_FIT_SCALED | GF_FIT_RESTRICTED | GF_FIT_PERFECT)
                 || !gf_fit_is (fit, GF_FIT_CONVERGED)
             ? BY_REFITTING
             : BY_REDUCING;
}

static gboolean
prepare_squares (GfSubsetFitter *self, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (self->fit);

  self->size = gf_design_get_n_named (gf_fit_get_design (self->fit, GF_PART_MEAN)) + 1;
  self->constant = response->n * (log (2 * G_PI / response->n) + 1)
                   - (isfinite (response->log_jacobian) ? 2 * response->log_jacobian : 0);
  for (gsize i = 0; response->sizes != NULL && i < response->n_rows; i++)
    self->constant -= gf_response_get_freq (response, i) * log (response->sizes[i]);
  return (self->products = gf_fit_dup_cross_products (self->fit, progress, error)) != NULL;
}

GfSubsetFitter *
gf_subset_fitter_new (const GfFit *fit, GfProgress *progress, GError **error)
{
  g_autoptr (GfSubsetFitter) self = g_new0 (GfSubsetFitter, 1);
  const GfFormula *formula = gf_fit_get_spec (fit)->parts[GF_PART_MEAN];
  g_autofree gboolean *none = g_new0 (gboolean, formula->terms->len);
  GfReduction whole = { none };

  self->fit = fit;
  self->formula = formula;
  self->misfit = gf_fit_is (fit, GF_FIT_SAMPLED)          ? GF_BY_WALD
                 : gf_fit_has (fit, GF_TRAIT_PENALISED)   ? GF_BY_PENALISED
                 : !gf_fit_has (fit, GF_TRAIT_LIKELIHOOD) ? GF_BY_QUASI
                                                          : GF_BY_LIKELIHOOD;
  self->way = choose_way (self);
  if ((self->way == BY_SQUARES && !prepare_squares (self, progress, error))
      || (self->way == BY_REDUCING && !gf_fit_reduce (fit, &whole, 1, progress, error))
      || (self->way == BY_WALD
          && !gf_inference_init (&self->inference, fit, NULL, progress, error)))
    return NULL;
  self->n_reducible = whole.n_coefficients;
  return g_steal_pointer (&self);
}

void
gf_subset_fitter_free (GfSubsetFitter *self)
{
  g_free (self->products);
  g_free (self);
}

GfSubsetMisfit
gf_subset_fitter_get_misfit (const GfSubsetFitter *self)
{
  return self->misfit;
}

double
gf_subset_fitter_get_cost (const GfSubsetFitter *self, double share)
{
  double size = gf_fit_get_size (self->fit);

  if (self->way == BY_SQUARES)
    return 2000 + 2 * pow (share * self->size, 2) + pow (share * self->size, 3) / 10;
  if (self->way == BY_WALD)
    return 5000 + 5 * pow (size, 3);
  if (self->way == BY_REDUCING && gf_fit_has (self->fit, GF_TRAIT_INDEPENDENT))
    return ((double) gf_fit_get_response (self->fit)->n_rows + 200) * (20 + size);
  return 4e4 + 10 * gf_fit_get_work (self->fit);
}

/* Least squares */

static void
set_squares (const GfSubsetFitter *self, GfSubsetFit *out, double squares, guint rank)
{
  double n = gf_fit_get_response (self->fit)->n;
  double least = PERFECT * self->products[self->size * self->size - 1];

  out->n_parameters = rank + 1;
  out->misfit =
      rank > 0 && rank < n ? self->constant + n * log (MAX (squares, least)) : (double) NAN;
}

static void
pick_products (const GfSubsetFitter *self, const guint *columns, gsize n, double *out)
{
  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < n; k++)
      out[j * n + k] = self->products[(gsize) columns[j] * self->size + columns[k]];
}

static void
fit_by_squares (const GfSubsetFitter *self, GfSubsetFit *out)
{
  g_autofree guint *columns = g_new (guint, self->size);
  g_autofree double *picked = NULL;
  g_autoptr (GfCholesky) factor = NULL;
  guint n = 0;

  for (guint j = 0; j < self->size; j++)
    if (j == self->size - 1 || get_term (self, j) == GF_INTERCEPT_TERM
        || out->terms[get_term (self, j)] == '1')
      columns[n++] = j;
  pick_products (self, columns, n, picked = g_new (double, (gsize) n *n + 1));
  factor = gf_cholesky_new (picked, n, ALIASED);
  set_squares (self, out, gf_cholesky_get_pivot (factor, n - 1),
               gf_cholesky_get_rank (factor) - gf_cholesky_is_kept (factor, n - 1));
}

/* Each step of the walk takes one term's columns out of the products of those still to come, so
 * that the last steps, which are nearly all of them, work on a handful of numbers. */
typedef struct
{
  const GfSubsetFitter *fitter;
  const GfSubsetWalk *plan;
  guint n_steps;
  int *order;     /* The term of each step; the intercept's is first. */
  guint *starts;  /* The first column of each, and then the response's. */
  guint *columns; /* The named column in each place. */
  double **room;  /* The products that each step leaves, laid out like all of them. */
  double *floors, *records;
  char *terms;
  GfProgress *progress;
} Walk;

static void
clear_walk (Walk *self)
{
  for (guint step = 0; self->room != NULL && step <= self->n_steps; step++)
    g_free (self->room[step]);
  g_free (self->room);
  g_free (self->order);
  g_free (self->starts);
  g_free (self->columns);
  g_free (self->floors);
  g_free (self->records);
  g_free (self->terms);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walk, clear_walk)

/* Parts come before their interactions, and then wide terms before narrow ones. */
static void
arrange_walk (Walk *self, const GfSubsetFitter *fitter)
{
  guint n_terms = fitter->formula->terms->len, n = 0;
  g_autofree double *keys = g_new0 (double, n_terms + 1);
  g_autofree guint32 *order = NULL;

  for (guint t = 0; t < n_terms; t++)
    keys[t + 1] =
        (((GfTerm *) fitter->formula->terms->pdata[t])->variables->len + 1.0) * fitter->size;
  for (guint j = 0; j + 1 < fitter->size; j++)
    keys[get_term (fitter, j) + 1]--;
  order = gf_sort_order (keys, n_terms + 1, NULL, NULL);

  self->fitter = fitter;
  self->n_steps = n_terms + 1;
  self->order = g_new (int, self->n_steps);
  self->starts = g_new (guint, self->n_steps + 1);
  self->columns = g_new (guint, fitter->size);
  for (guint step = 0; step < self->n_steps; step++)
    {
      self->order[step] = (int) order[step] - 1;
      self->starts[step] = n;
      for (guint j = 0; j + 1 < fitter->size; j++)
        if (get_term (fitter, j) == self->order[step])
          self->columns[n++] = j;
    }
  self->starts[self->n_steps] = self->columns[n] = n;
}

double
gf_subset_fitter_get_walk_cost (const GfSubsetFitter *self, const GfTermRole *roles)
{
  g_auto (Walk) walk = { NULL };
  double cost = 40, share = 1;

  if (self->way != BY_SQUARES)
    return HUGE_VAL;
  arrange_walk (&walk, self);
  for (guint step = walk.n_steps; step-- > 1;)
    {
      share /= roles[walk.order[step]] == GF_TERM_FREE ? 2 : 1;
      cost += share * (walk.starts[step + 1] - walk.starts[step])
              * pow (self->size - walk.starts[step], 2) / 2;
    }
  return cost;
}

/* Returns how many of the step's columns were not aliased. Only upper triangles are kept. */
static guint
eliminate (const Walk *self, guint step, const double **products)
{
  gsize size = self->fitter->size;
  double *to = self->room[step];
  guint rank = 0;

  g_assert (to != NULL && *products != NULL);
  for (gsize c = self->starts[step]; c < self->starts[step + 1]; c++)
    {
      const double *from = *products, *row = from + c * size;

      if (!(row[c] > self->floors[c]))
        continue;
      for (gsize j = c + 1; j < size; j++)
        {
          double slope = row[j] / row[c];

          for (gsize k = j; k < size; k++)
            to[j * size + k] = from[j * size + k] - slope * row[k];
        }
      *products = to;
      rank++;
    }
  return rank;
}

static void
take_step (Walk *self, guint step, const double *products, guint rank)
{
  int term;
  gboolean is_free;
  guint gained;

  if (step == self->n_steps)
    {
      double squares = products[self->fitter->size * self->fitter->size - 1];
      GfSubsetFit fit = { self->terms };

      if (self->plan->only_records && squares >= self->records[rank])
        return;
      self->records[rank] = squares;
      set_squares (self->fitter, &fit, squares, rank);
      self->plan->visit (&fit, self->plan->data);
      return;
    }
  if (step + 12 == self->n_steps && gf_progress_is_cancelled (self->progress))
    return;

  term = self->order[step];
  is_free = self->plan->roles[term] == GF_TERM_FREE;
  if (is_free)
    take_step (self, step + 1, products, rank);
  if (!gf_subset_has_all (self->terms, self->plan->parts[term]))
    return;
  if ((gained = eliminate (self, step, &products)) == 0 && is_free)
    return;
  self->terms[term] = '1';
  take_step (self, step + 1, products, rank + gained);
  self->terms[term] = '0';
}

gboolean
gf_subset_fitter_walk (const GfSubsetFitter *self, const GfSubsetWalk *plan, GfProgress *progress,
                       GError **error)
{
  g_auto (Walk) walk = { .plan = plan, .progress = progress };
  gsize size = self->size;
  const double *products;
  guint rank;

  arrange_walk (&walk, self);
  walk.terms = g_strnfill (walk.n_steps - 1, '0');
  walk.room = g_new0 (double *, walk.n_steps + 1);
  for (guint step = 0; step <= walk.n_steps; step++)
    if ((walk.room[step] = gf_memory_new (double, size *size, error)) == NULL)
      return FALSE;
  pick_products (self, walk.columns, size, walk.room[walk.n_steps]);
  products = walk.room[walk.n_steps];
  walk.floors = g_new (double, size);
  walk.records = g_new (double, size);
  for (gsize j = 0; j < size; j++)
    {
      walk.floors[j] = ALIASED * products[j * size + j];
      walk.records[j] = HUGE_VAL;
    }
  rank = eliminate (&walk, 0, &products);
  take_step (&walk, 1, products, rank);
  return gf_progress_check (progress, error);
}

/* Any other model */

static double
get_misfit (const GfSubsetFitter *self, double log_likelihood, double objective, double deviance)
{
  if (self->misfit == GF_BY_QUASI)
    return deviance / gf_fit_get_summary (self->fit)->dispersion;
  return -2 * (self->misfit == GF_BY_PENALISED ? objective : log_likelihood);
}

static gboolean
fit_by_refitting (const GfSubsetFitter *self, GfSubsetFit *out, GfProgress *progress,
                  GError **error)
{
  g_autoptr (GfSpec) spec = gf_subset_dup_spec (out->terms, self->fit);
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GfFit) fit = gf_fit_refit_terms (self->fit, spec, progress, &refusal);

  out->misfit = NAN;
  if (fit != NULL && gf_fit_is (fit, GF_FIT_CONVERGED))
    {
      const GfFitSummary *summary = gf_fit_get_summary (fit);

      out->misfit =
          get_misfit (self, summary->log_likelihood, summary->objective, summary->deviance);
      out->n_parameters = summary->n_parameters;
    }
  if (fit != NULL || g_error_matches (refusal, GF_ERROR, GF_ERROR_MODEL))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&refusal));
  return FALSE;
}

static void
flag_dropped (const char *terms, gboolean *dropped)
{
  for (gsize t = 0; terms[t] != '\0'; t++)
    dropped[t] = terms[t] == '0';
}

static gboolean
fit_by_reducing (const GfSubsetFitter *self, GfSubsetFit *fits, guint n, GfProgress *progress,
                 GError **error)
{
  const GfFitSummary *whole = gf_fit_get_summary (self->fit);
  gsize n_terms = self->formula->terms->len;
  g_autofree gboolean *dropped = g_new (gboolean, n * n_terms);
  GfReduction reductions[BATCH];

  for (guint i = 0; i < n; i++)
    {
      flag_dropped (fits[i].terms, dropped + i * n_terms);
      reductions[i] = (GfReduction){ dropped + i * n_terms };
    }
  if (!gf_fit_reduce (self->fit, reductions, n, progress, error))
    return FALSE;
  for (guint i = 0; i < n; i++)
    {
      const GfReduction *each = &reductions[i];

      fits[i].misfit =
          get_misfit (self, whole->log_likelihood + (each->objective - whole->objective),
                      each->objective, each->deviance);
      fits[i].n_parameters = whole->n_parameters - (self->n_reducible - each->n_coefficients);
      if ((isnan (fits[i].misfit) || each->n_coefficients == 0)
          && !fit_by_refitting (self, &fits[i], progress, error))
        return FALSE;
    }
  return TRUE;
}

/* Lawless and Singhal (1978). */
static void
fit_by_wald (const GfSubsetFitter *self, GfSubsetFit *out)
{
  g_autofree gboolean *dropped = g_new (gboolean, self->formula->terms->len);
  GfWald wald;

  flag_dropped (out->terms, dropped);
  wald = gf_inference_test_terms (&self->inference, dropped, NULL);
  out->misfit = wald.df > 0 ? wald.statistic * wald.df : 0;
  out->n_parameters = gf_fit_get_summary (self->fit)->n_parameters - wald.df;
}

typedef struct
{
  const GfSubsetFitter *fitter;
  GfSubsetFit *fits;
  guint n_fits, batch;
  GfProgress *progress;
  GError *error; /* The first. */
} Job;

static void
run_task (gsize task, guint worker, gpointer data)
{
  Job *job = data;
  const GfSubsetFitter *self = job->fitter;
  GfSubsetFit *fits = job->fits + task * job->batch;
  GError *error = NULL;

  if (g_atomic_pointer_get (&job->error) != NULL)
    return;
  if (self->way == BY_SQUARES)
    fit_by_squares (self, fits);
  else if (self->way == BY_WALD)
    fit_by_wald (self, fits);
  else if (self->way == BY_REFITTING)
    fit_by_refitting (self, fits, job->progress, &error);
  else
    fit_by_reducing (self, fits, MIN (job->batch, job->n_fits - task * job->batch), job->progress,
                     &error);
  if (error != NULL && !g_atomic_pointer_compare_and_exchange (&job->error, NULL, error))
    g_error_free (error);
}

gboolean
gf_subset_fitter_fit (const GfSubsetFitter *self, GfSubsetFit *fits, guint n_fits,
                      GfProgress *progress, GError **error)
{
  gboolean shares_passes = self->way == BY_REDUCING && gf_fit_has (self->fit, GF_TRAIT_INDEPENDENT);
  Job job = { self, fits, n_fits, shares_passes ? BATCH : 1, progress };
  gsize n_tasks = (n_fits + job.batch - 1) / job.batch;

  if (self->way == BY_SQUARES || gf_fit_get_response (self->fit)->n_rows <= MOST_ROWS_SIDE_BY_SIDE)
    gf_parallel_for (n_tasks, run_task, &job, progress, NULL);
  else
    for (gsize task = 0; task < n_tasks; task++)
      run_task (task, 0, &job);
  if (job.error == NULL)
    return gf_progress_check (progress, error);
  g_propagate_error (error, job.error);
  return FALSE;
}
