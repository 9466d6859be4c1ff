#include "model/fit/gf-pooled.h"

#include "base/gf-root.h"
#include "base/gf-subsample.h"
#include "model/family/gf-kernel.h"
#include "model/fit/gf-fit-private.h"

#define ROWS_WANTED 1000
#define STEP 1e-5

typedef struct
{
  guint32 position;
  double share;
  GfOutcome outcome;
} Row;

struct _GfPooled
{
  const GfFit *fit;
  const GfFamily *family;
  gsize n;
  Row rows[];
};

GfPooled *
gf_pooled_new (const GfFit *fit, const guint32 *positions, gsize n)
{
  GfSubsample part = gf_subsample_of (n, ROWS_WANTED, 0);
  GfPooled *self = g_malloc (sizeof *self + part.n * sizeof (Row));
  double total = 0;

  *self = (GfPooled){ fit, fit->spec->family, part.n };
  for (gsize k = 0; k < part.n; k++)
    {
      gsize place = gf_subsample_get (&part, k);
      guint32 i = positions != NULL ? positions[place] : (guint32) place;

      self->rows[k] =
          (Row){ i, gf_response_get_freq (fit->response, i), gf_fit_get_outcome (fit, i) };
      total += self->rows[k].share;
    }
  for (gsize k = 0; k < part.n; k++)
    self->rows[k].share /= total;
  return self;
}

void
gf_pooled_free (GfPooled *self)
{
  g_free (self);
}

double
gf_pooled_get_survival (const GfPooled *self, double y)
{
  double sum = 0;

  for (const Row *row = self->rows; row < self->rows + self->n; row++)
    sum += row->share * self->family->tail (y, &row->outcome, GF_TAIL_UPPER);
  return sum;
}

typedef struct
{
  const GfPooled *pooled;
  double p, centre, unit; /* The search is in these units, or with none over logarithms. */
} Search;

static double
get_value (const Search *self, double x)
{
  return self->unit > 0 ? self->centre + self->unit * x : self->centre * exp (x);
}

static double
get_excess (double x, gpointer data)
{
  const Search *self = data;

  return 1 - gf_pooled_get_survival (self->pooled, get_value (self, x)) - self->p;
}

/* Adds the slopes of one row's chance of passing @y. */
static void
add_gradient (const GfPooled *self, const Row *row, double y, double *gradient)
{
  const GfFit *fit = self->fit;
  g_autofree double *columns = g_new (double, fit->n + 1);

  for (guint part = 0; part < GF_N_PARTS; part++)
    if (fit->eta[part] != NULL)
      {
        double eta = fit->eta[part][row->position], step = STEP, slope;
        GfOutcome moved = row->outcome;

        if (part == GF_PART_MEAN && fit->spec->link->ratio == GF_RATIO_NONE)
          {
            gf_link_get_mean (fit->spec->link, eta, &slope);
            step *= sqrt (self->family->variance (&moved)) / slope;
          }
        gf_family_set_part (self->family, fit->spec->link, part, eta + step, &moved);
        slope = (self->family->tail (y, &moved, GF_TAIL_UPPER)
                 - self->family->tail (y, &row->outcome, GF_TAIL_UPPER))
                / step;
        gf_design_get_rows (fit->designs[part], row->position, 1, columns);
        for (guint j = 0; j < fit->blocks[part].size; j++)
          gradient[fit->blocks[part].start + j] += row->share * slope * columns[j];
      }
}

GfCoefficient
gf_pooled_estimate_quantile (const GfPooled *self, const GfInference *inference, double p)
{
  const GfOutcome *first = &self->rows[0].outcome;
  gboolean is_positive = self->family->kernel->support != GF_SUPPORT_REAL;
  Search search = { self, p, first->mu, is_positive ? 0 : sqrt (self->family->variance (first)) };
  double y = get_value (&search,
                        gf_root_find (get_excess, &search, 0, 1, is_positive ? 200 : 1e12, 1e-10));
  g_autofree double *gradient = g_new0 (double, self->fit->n + 1);
  double density = 0;
  GfCoefficient out;

  for (const Row *row = self->rows; row < self->rows + self->n && isfinite (y); row++)
    {
      density += row->share * exp (self->family->log_density (y, &row->outcome));
      add_gradient (self, row, y, gradient);
    }
  for (guint j = 0; j < self->fit->n; j++)
    gradient[j] /= density * (is_positive ? y : 1);
  out = gf_inference_estimate (inference, is_positive ? log (y) : y, gradient);
  if (is_positive)
    {
      out.estimate = exp (out.estimate);
      out.se *= y;
      out.lower = exp (out.lower);
      out.upper = exp (out.upper);
    }
  return out;
}
