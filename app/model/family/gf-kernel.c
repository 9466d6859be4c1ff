/* What every family's kernel shares: the link's chain rule, and rows that lie between bounds. */
#include "model/family/gf-kernel.h"

#include "base/gf-simd.h"

#include <math.h>

/* Of central differences, in units of a parameter's own reach: it balances their two errors. */
#define STEP 3e-4

/* The least information that a row is given, as a share of its squared score. */
#define LEAST_INFORMATION 1e-3

GF_VECTORISED static void
apply_chain_rule (const GfMeans *restrict means, const GfKernelInput *rows,
                  const double *const *eta, GfSlopes *restrict out)
{
  double bend_counts = rows->expected ? 0 : 1;
  gsize n = gf_kernel_input_get_n (rows);

  for (gsize i = 0; i < n; i++)
    {
      double score = out->score[GF_PART_MEAN][i];

      out->info[0][i] = out->info[0][i] * means->slope[i] * means->slope[i]
                        - bend_counts * score * means->bend[i];
      out->score[GF_PART_MEAN][i] = score * means->slope[i];
    }
  for (guint part = GF_PART_MEAN + 1; part < GF_N_PARTS; part++)
    if (eta[part] != NULL)
      for (gsize i = 0; i < n; i++)
        out->info[GF_PAIR (part, GF_PART_MEAN)][i] *= means->slope[i];
}

typedef struct
{
  const GfFamily *family;
  GfObservation observation;
  double at[GF_N_PARTS], steps[GF_N_PARTS]; /* Of mu, and of the other parts' predictors. */
  GfOutcome outcome;
} BoundedRow;

static double
get_moved (const BoundedRow *row, GfPart a, GfPart b, double sign)
{
  GfOutcome outcome = row->outcome;

  gf_family_set_part (row->family, &gf_link_identity, a, row->at[a] + sign * row->steps[a],
                      &outcome);
  if (b != a)
    gf_family_set_part (row->family, &gf_link_identity, b, row->at[b] + sign * row->steps[b],
                        &outcome);
  return gf_family_get_log_likelihood (row->family, &row->observation, &outcome);
}

/* The incomplete gamma and beta functions have no closed derivatives by their shapes. */
static void
differentiate_tails (const GfFamily *family, const GfKernelInput *rows, const double *const *eta,
                     gsize i, GfSlopes *out)
{
  BoundedRow row = { family,
                     { rows->y[i], rows->lower[i], rows->upper[i] },
                     .outcome = { .own = 1, .size = rows->size[i] } };
  GfSupport support = family->kernel->support;
  double value, bends[GF_N_PARTS] = { 0 }, reach;

  for (guint a = 0; a < GF_N_PARTS; a++)
    if (eta[a] != NULL)
      {
        row.at[a] = a == GF_PART_MEAN ? rows->means->mean[i] : eta[a][i];
        row.steps[a] = STEP;
        gf_family_set_part (family, &gf_link_identity, a, row.at[a], &row.outcome);
      }
  reach = sqrt (family->variance (&row.outcome));
  reach = support != GF_SUPPORT_REAL ? fmin (reach, row.outcome.mu) : reach;
  row.steps[0] *= support == GF_SUPPORT_OPEN_UNIT ? fmin (reach, rows->means->rest[i]) : reach;

  value = gf_family_get_log_likelihood (family, &row.observation, &row.outcome);
  out->value[i] = value - family->kernel->constant (rows->y[i], rows->size[i]);
  for (guint a = 0; a < GF_N_PARTS; a++)
    if (eta[a] != NULL)
      {
        double above = get_moved (&row, a, a, 1), below = get_moved (&row, a, a, -1);

        bends[a] = above + below - 2 * value;
        out->score[a][i] = (above - below) / (2 * row.steps[a]);
        out->info[GF_PAIR (a, a)][i] = -bends[a] / (row.steps[a] * row.steps[a]);
        for (guint b = 0; b < a; b++)
          if (eta[b] != NULL)
            out->info[GF_PAIR (a, b)][i] =
                (bends[a] + bends[b] + 2 * value - get_moved (&row, a, b, 1)
                 - get_moved (&row, a, b, -1))
                / (2 * row.steps[a] * row.steps[b]);
      }
}

static void
keep_positive_part (const double *const *eta, gsize n, GfSlopes *out)
{
  for (guint a = 0; a < GF_N_PARTS; a++)
    for (guint b = 0; eta[a] != NULL && b <= a; b++)
      for (gsize i = 0; i < n; i++)
        out->info[GF_PAIR (a, b)][i] =
            a == b ? fmax (out->info[GF_PAIR (a, a)][i],
                           LEAST_INFORMATION * out->score[a][i] * out->score[a][i] + 1e-100)
                   : 0;
}

void
gf_family_derive_bounded (const GfFamily *self, const GfLink *link, const double *y,
                          const double *size, const double *lower, const double *upper,
                          const double *const *eta, gsize n_padded, gboolean expected,
                          GfSlopes *out)
{
  GfMeans means;
  GfKernelInput rows = { n_padded,
                         y,
                         size,
                         &means,
                         eta[GF_PART_DISPERSION],
                         eta[GF_PART_ZERO],
                         expected && lower == NULL,
                         { eta[GF_PART_SHAPE], eta[GF_PART_SECOND_SHAPE] },
                         lower,
                         upper };

  link->invert (eta[GF_PART_MEAN], n_padded, &means);
  self->kernel->derive (&rows, out);
  for (gsize i = 0; lower != NULL && !self->kernel->derives_bounds && i < n_padded; i++)
    if (lower[i] < upper[i])
      differentiate_tails (self, &rows, eta, i, out);
  apply_chain_rule (&means, &rows, eta, out);
  if (expected && lower != NULL)
    keep_positive_part (eta, n_padded, out);
}

void
gf_family_derive (const GfFamily *self, const GfLink *link, const double *y, const double *size,
                  const double *const *eta, gsize n_padded, gboolean expected, GfSlopes *out)
{
  gf_family_derive_bounded (self, link, y, size, NULL, NULL, eta, n_padded, expected, out);
}
