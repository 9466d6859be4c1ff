#include "model/family/gf-parameters.h"

#include "base/gf-root.h"

#include <glib/gi18n.h>
#include <math.h>

#define ANY -HUGE_VAL, HUGE_VAL
#define POSITIVE 0, HUGE_VAL
#define SHARE 0, 1

static double *
find_field (GfOutcome *outcome, GfPart part)
{
  if (part >= GF_PART_SHAPE)
    return &outcome->shapes[part - GF_PART_SHAPE];
  return part == GF_PART_MEAN   ? &outcome->mu
         : part == GF_PART_ZERO ? &outcome->zero
                                : &outcome->own;
}

double
gf_family_parameter_get (const GfFamilyParameter *self, const GfOutcome *outcome)
{
  GfOutcome copy = *outcome;

  return self->get != NULL ? self->get (outcome) : *find_field (&copy, self->part);
}

void
gf_family_parameter_set (const GfFamilyParameter *self, double value, GfOutcome *outcome)
{
  if (self->set != NULL)
    self->set (value, outcome);
  else
    *find_field (outcome, self->part) = value;
}

typedef struct
{
  const GfShape *shape;
  double value;
} Wanted;

static double
miss_shape (double eta, gpointer data)
{
  const Wanted *wanted = data;

  return wanted->shape->invert (eta) - wanted->value;
}

double
gf_family_get_part (const GfFamily *self, const GfLink *link, GfPart part, const GfOutcome *outcome)
{
  Wanted wanted;

  if (part == GF_PART_MEAN)
    return link->apply (outcome->mu);
  if (part < GF_PART_SHAPE)
    return part == GF_PART_ZERO ? gf_link_logit.apply (outcome->zero) : log (outcome->own);
  wanted = (Wanted){ self->shapes[part - GF_PART_SHAPE], outcome->shapes[part - GF_PART_SHAPE] };
  return gf_root_find (miss_shape, &wanted, wanted.shape->start, 1, 700, 1e-14);
}

static double
get_meanlog (const GfOutcome *outcome)
{
  return log (outcome->mu);
}

static void
set_meanlog (double value, GfOutcome *outcome)
{
  outcome->mu = exp (value);
}

/* The exponential's own parameter is 1. */
static double
get_rate (const GfOutcome *outcome)
{
  return outcome->own / outcome->mu;
}

static void
set_rate (double value, GfOutcome *outcome)
{
  outcome->mu = outcome->own / value;
}

static void
set_gamma_shape (double value, GfOutcome *outcome)
{
  outcome->mu *= value / outcome->own;
  outcome->own = value;
}

static double
get_first_shape (const GfOutcome *outcome)
{
  return outcome->mu * outcome->own;
}

static double
get_second_shape (const GfOutcome *outcome)
{
  return (1 - outcome->mu) * outcome->own;
}

static void
set_first_shape (double value, GfOutcome *outcome)
{
  outcome->own = value + get_second_shape (outcome);
  outcome->mu = value / outcome->own;
}

static void
set_second_shape (double value, GfOutcome *outcome)
{
  double first = get_first_shape (outcome);

  outcome->own = first + value;
  outcome->mu = first / outcome->own;
}

const GfFamilyParameter gf_parameters_gaussian[] = {
  { "mean", N_ ("Mean"), GF_PART_MEAN, ANY },
  { "sd", N_ ("Standard deviation"), GF_PART_DISPERSION, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_lognormal[] = {
  { "meanlog", N_ ("Mean of the log"), GF_PART_MEAN, ANY, get_meanlog, set_meanlog },
  { "sdlog", N_ ("SD of the log"), GF_PART_DISPERSION, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_gamma[] = {
  { "shape", N_ ("Shape"), GF_PART_DISPERSION, POSITIVE, .set = set_gamma_shape },
  { "rate", N_ ("Rate"), GF_PART_MEAN, POSITIVE, get_rate, set_rate },
  { NULL },
};

const GfFamilyParameter gf_parameters_invgauss[] = {
  { "mean", N_ ("Mean"), GF_PART_MEAN, POSITIVE },
  { "shape", N_ ("Shape"), GF_PART_DISPERSION, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_shape_scale[] = {
  { "shape", N_ ("Shape"), GF_PART_DISPERSION, POSITIVE },
  { "scale", N_ ("Scale"), GF_PART_MEAN, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_exponential[] = {
  { "rate", N_ ("Rate"), GF_PART_MEAN, POSITIVE, get_rate, set_rate },
  { NULL },
};

const GfFamilyParameter gf_parameters_gumbel[] = {
  { "location", N_ ("Location"), GF_PART_MEAN, ANY },
  { "scale", N_ ("Scale"), GF_PART_DISPERSION, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_student[] = {
  { "location", N_ ("Location"), GF_PART_MEAN, ANY },
  { "scale", N_ ("Scale"), GF_PART_DISPERSION, POSITIVE },
  { "df", N_ ("Degrees of freedom"), GF_PART_SHAPE, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_tweedie[] = {
  { "mu", N_ ("Mean"), GF_PART_MEAN, POSITIVE },
  { "phi", N_ ("Dispersion"), GF_PART_DISPERSION, POSITIVE },
  { "power", N_ ("Power"), GF_PART_SHAPE, 1, 2 },
  { NULL },
};

const GfFamilyParameter gf_parameters_beta[] = {
  { "shape1", N_ ("First shape"), GF_PART_MEAN, POSITIVE, get_first_shape, set_first_shape },
  { "shape2", N_ ("Second shape"), GF_PART_MEAN, POSITIVE, get_second_shape, set_second_shape },
  { NULL },
};

const GfFamilyParameter gf_parameters_ordbeta[] = {
  { "mu", N_ ("Mean between 0 and 1"), GF_PART_MEAN, SHARE },
  { "phi", N_ ("Precision"), GF_PART_DISPERSION, POSITIVE },
  { "lower_cut", N_ ("Lower cut"), GF_PART_SHAPE, ANY },
  { "upper_cut", N_ ("Upper cut"), GF_PART_SECOND_SHAPE, ANY },
  { NULL },
};

const GfFamilyParameter gf_parameters_binomial[] = {
  { "prob", N_ ("Probability"), GF_PART_MEAN, SHARE },
  { NULL },
};

const GfFamilyParameter gf_parameters_poisson[] = {
  { "lambda", N_ ("Mean"), GF_PART_MEAN, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_negbin[] = {
  { "size", N_ ("Theta"), GF_PART_DISPERSION, POSITIVE },
  { "mu", N_ ("Mean"), GF_PART_MEAN, POSITIVE },
  { NULL },
};

const GfFamilyParameter gf_parameters_zip[] = {
  { "lambda", N_ ("Mean without the extra zeros"), GF_PART_MEAN, POSITIVE },
  { "zero", N_ ("Chance of an extra zero"), GF_PART_ZERO, SHARE },
  { NULL },
};

const GfFamilyParameter gf_parameters_zinb[] = {
  { "size", N_ ("Theta"), GF_PART_DISPERSION, POSITIVE },
  { "mu", N_ ("Mean without the extra zeros"), GF_PART_MEAN, POSITIVE },
  { "zero", N_ ("Chance of an extra zero"), GF_PART_ZERO, SHARE },
  { NULL },
};

const GfFamilyParameter gf_parameters_hurdle[] = {
  { "size", N_ ("Theta"), GF_PART_DISPERSION, POSITIVE },
  { "mu", N_ ("Mean before zeros are cut out"), GF_PART_MEAN, POSITIVE },
  { "zero", N_ ("Chance of a zero"), GF_PART_ZERO, SHARE },
  { NULL },
};
