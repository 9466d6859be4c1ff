/* Is the response of a kind that the family was not made for? Counts, events and ratings are often
 * given the Gaussian family, and lifetimes a family that is merely the first on the list. The other
 * family's likelihood is the evidence. */
#include "assess/diagnostics/gf-check-private.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"
#include "base/gf-format.h"
#include "base/gf-subsample.h"
#include "model/family/gf-kernel.h"

#include <glib/gi18n.h>
#include <math.h>

#define GLANCE 2000
#define MOST_STEPS 7    /* Of a rating scale. */
#define LARGE_COUNT 100 /* With a larger mean, whole numbers are amounts. */
#define LEAST_HEAP 0.03 /* Of the rows, at an end of the range. */
#define NEAR_ONE 0.75   /* Shares that stay below this never feel their upper limit. */
#define MOST_LIFETIMES 5000

typedef struct
{
  double least, most, mean, skewness;
  double zeros, ones; /* As shares of the rows. */
  gboolean whole;
  guint n_values; /* Counted up to one more than MOST_STEPS. */
} Values;

static Values
glance_at (const GfResponse *response)
{
  GfSubsample part = gf_subsample_of (response->n_rows, GLANCE, 0);
  Values self = { HUGE_VAL, -HUGE_VAL, .whole = TRUE };
  double seen[MOST_STEPS + 1], n = 0, squares = 0, cubes = 0;

  for (gsize k = 0; k < part.n; k++)
    {
      gsize i = gf_subsample_get (&part, k);
      double y = response->y[i], freq = gf_response_get_freq (response, i);
      guint place = 0;

      self.least = fmin (self.least, y);
      self.most = fmax (self.most, y);
      self.whole &= y == floor (y);
      self.zeros += freq * (y == 0);
      self.ones += freq * (y == 1);
      self.mean += freq * y;
      squares += freq * y * y;
      cubes += freq * y * y * y;
      n += freq;
      while (place < self.n_values && seen[place] != y)
        place++;
      if (place == self.n_values && place <= MOST_STEPS)
        seen[self.n_values++] = y;
    }
  self.zeros /= n;
  self.ones /= n;
  self.mean /= n;
  self.skewness = (cubes / n - 3 * self.mean * squares / n + 2 * pow (self.mean, 3))
                  / pow (squares / n - pow (self.mean, 2), 1.5);
  return self;
}

static gboolean
are_events (const Values *values)
{
  return values->whole && values->least == 0 && values->most == 1;
}

/* A short scale that starts from 1 is a rating, however it leans. */
static gboolean
are_counts (const Values *values)
{
  return values->whole && values->mean <= LARGE_COUNT && values->skewness > 0.3
         && (values->least == 0
                 ? (values->zeros + values->ones >= LEAST_HEAP || values->skewness > 1)
                 : values->least == 1 && values->ones >= 3 * LEAST_HEAP
                       && values->n_values > MOST_STEPS);
}

static gboolean
are_ratings (const Values *values)
{
  return values->whole && values->n_values > 2 && values->n_values <= MOST_STEPS
         && values->most - values->least <= MOST_STEPS;
}

static gboolean
are_shares (const Values *values)
{
  return !values->whole && values->least >= 0 && values->most <= 1 && values->most > NEAR_ONE
         && values->zeros + values->ones >= LEAST_HEAP;
}

static gboolean
are_amounts (const Values *values)
{
  return values->least == 0 && values->zeros >= LEAST_HEAP && values->skewness > 0.3;
}

static void
try_kind (GfFlaw *flaw, GfCheckRun *run, const GfFamily *family, const GfFamily *rival,
          const char *sentence)
{
  if (flaw->mended != NULL)
    return;
  gf_flaw_try_family (flaw, run, GF_REMEDY_OTHER, family);
  gf_flaw_try_family (flaw, run, GF_REMEDY_RIVAL, rival);
  if (flaw->mended != NULL)
    gf_flaw_add_sentence (flaw, "%s", sentence);
}

static void
examine_measurements (GfFlaw *flaw, GfCheckRun *run)
{
  Values values = glance_at (run->subject->response);

  if (are_events (&values))
    try_kind (flaw, run, &gf_family_binomial, NULL,
              _ ("The response is only ever 0 or 1. A model of the chance of a 1 keeps its "
                 "predictions between the two, which this family does not."));
  else if (are_counts (&values))
    try_kind (
        flaw, run, &gf_family_poisson, &gf_family_negbin,
        _ ("The response looks like a count: whole numbers, piled up near 0. Counts cannot be "
           "negative and vary more as they grow, which this family does not allow for."));
  if (are_ratings (&values))
    try_kind (flaw, run, &gf_family_ordinal, NULL,
              _ ("The response has only a few steps, like a rating. This family takes them to be "
                 "evenly spaced and to go on past both ends."));
  else if (are_shares (&values))
    try_kind (
        flaw, run, gf_family_beta.with_ends, NULL,
        _ ("The response looks like a share, and some rows are at exactly 0 or 1. This family "
           "allows neither for those limits nor for a heap at them."));
  else if (are_amounts (&values) && !are_events (&values))
    try_kind (
        flaw, run, gf_family_gamma.with_ends, NULL,
        _ ("The response is an amount that is never negative and often exactly 0. This family "
           "allows neither for that limit nor for a heap at it."));
}

static void
examine_lifetimes (GfFlaw *flaw, GfCheckRun *run)
{
  gf_flaw_try_families (flaw, run);
  if (flaw->mended == NULL)
    return;
  flaw->finding->code = "lack-of-fit";
  gf_flaw_add_sentence (flaw,
                        /* Translators: %s is the name of a family, such as “Weibull”. */
                        _ ("The values do not have the shape that this family gives them: the "
                           "family “%s” follows them much better."),
                        _ (gf_fit_get_spec (flaw->mended)->family->title));
}

static void
examine (GfCheckRun *run)
{
  GfFlaw flaw = { .finding = gf_finding_new ("wrong-family", GF_SEVERITY_PROBLEM, "%s", "") };

  flaw.finding->plot = "qq";
  if (gf_fit_has (run->subject->fit, GF_TRAIT_LIFETIMES))
    examine_lifetimes (&flaw, run);
  else
    examine_measurements (&flaw, run);

  /* A false model is k times as likely as the true one less than once in k times (Royall 2000). */
  flaw.gain = flaw.mended_gain;
  flaw.p = flaw.mended != NULL ? exp (-flaw.gain / 2) : 1;
  gf_flaw_file (&flaw, run);
}

static gboolean
applies (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  Values values;

  if (gf_spec_is_transformed (spec) || spec->clauses[GF_CLAUSE_HOLD] != NULL)
    return FALSE;

  /* With no predictors, the tests of the distribution speak. */
  if (gf_fit_has (fit, GF_TRAIT_LIFETIMES | GF_TRAIT_INDEPENDENT))
    return spec->parts[GF_PART_MEAN]->terms->len > 0
           && gf_fit_get_response (fit)->n_rows <= MOST_LIFETIMES;
  if (!gf_fit_has (fit, GF_TRAIT_NORMAL | GF_TRAIT_NUMBERS | GF_TRAIT_TERMS) || spec->serial
      || spec->parts[GF_PART_MEAN]->offsets->len > 0)
    return FALSE;
  values = glance_at (gf_fit_get_response (fit));
  return are_events (&values) || are_counts (&values) || are_ratings (&values)
         || are_shares (&values) || are_amounts (&values);
}

const GfCheck gf_check_family = {
  .title = N_ ("a family that does not suit the response"),
  .share = 1,
  .concern = GF_CONCERN_FAMILY,
  .applies = applies,
  .examine = examine,
};
