/* A family of distributions for the response. Code elsewhere asks about traits, never about ids. */
#pragma once

#include "base/gf-dist.h"
#include "base/gf-random.h"
#include "model/family/gf-link.h"

/* A model has a linear predictor for each part of its family. */
typedef enum
{
  GF_PART_MEAN,
  GF_PART_DISPERSION, /* The log of the family's own parameter. */
  GF_PART_ZERO,       /* The logit of the chance of an extra zero. */
  GF_PART_THRESHOLD,  /* Of an ordinal model: each threshold has its own effect of these terms. */
  GF_PART_SHAPE,      /* A further parameter, the same in every row, such as Student's df. */
  GF_PART_SECOND_SHAPE,
  GF_N_PARTS,
} GfPart;

/* The parts before the shapes can be given terms. */
#define GF_N_WRITTEN_PARTS GF_PART_SHAPE
#define GF_N_SHAPES (GF_N_PARTS - GF_PART_SHAPE)

typedef struct
{
  const char *id;    /* The word before its ~ in model text. */
  const char *key;   /* Of its coefficients in JSON. */
  const char *title; /* This and the next two are as in GfEquation. */
  const char *ratio, *caption;
} GfPartInfo;

extern const GfPartInfo gf_parts[GF_N_PARTS];

typedef enum
{
  GF_TRAIT_LIKELIHOOD = 1 << 0,       /* Not a quasi family: it has a distribution. */
  GF_TRAIT_DISCRETE = 1 << 1,         /* Probabilities rather than densities. */
  GF_TRAIT_COUNTS = 1 << 2,           /* Counts with no upper limit. */
  GF_TRAIT_BINOMIAL = 1 << 3,         /* Events out of trials. */
  GF_TRAIT_NORMAL = 1 << 4,           /* Least squares, with its sums of squares. */
  GF_TRAIT_FIXED_DISPERSION = 1 << 5, /* The mean alone decides the variance. */
  GF_TRAIT_SCALED = 1 << 6, /* Pearson / df scales the errors: t and F. Takes weights (). */
  GF_TRAIT_DISPERSION_MODEL = 1 << 7, /* Takes `dispersion ~`. */
  GF_TRAIT_ZERO_INFLATED = 1 << 8,    /* Has a zero part. */
  GF_TRAIT_PENALISED = 1 << 9,        /* Maximises Firth's penalised likelihood. */
  GF_TRAIT_ATOMS = 1 << 11,           /* A density, but the ends of its range have a chance. */
  GF_TRAIT_BOUNDS = 1 << 12,          /* Takes values that are known only as bounds. */
  GF_TRAIT_LIFETIMES = 1 << 13,       /* Its terms add up on the log of the response. */
  GF_TRAIT_MEDIAN = 1 << 14,          /* It may have no mean, so the median stands in. */
  GF_TRAIT_HURDLE = 1 << 15,          /* Its zero part gives all the zeros, not extra ones. */
  GF_TRAIT_CATEGORIES = 1 << 16,      /* The response has levels, each with its own chance, */
  GF_TRAIT_ORDERED = 1 << 17,         /* which lie on a scale. Takes `threshold ~`. */

  /* It has no deviance of the usual kind, and its residuals are its scores in standard units. */
  GF_TRAIT_LOCATION_SCALE = 1 << 21,

  /* This belongs to a fit in which some values are bounds. It is then no least-squares fit. */
  GF_TRAIT_CENSORED = 1 << 23,

  /* These belong to a fit, and come from its kind of model. */
  GF_TRAIT_INDEPENDENT = 1 << 24, /* The rows are. */
  GF_TRAIT_NUMBERS = 1 << 25,     /* Each observation is an exact number. */
  GF_TRAIT_SCORES = 1 << 26,      /* One linear predictor, with a score and weight in each row. */
  GF_TRAIT_TERMS = 1 << 27,       /* The mean is a sum of terms, which can be added and dropped. */
  GF_TRAIT_CURVE = 1 << 30,       /* It is a curve, with named parameters. */
} GfTrait;

/* The distribution of one row. Binomial responses and means are proportions throughout. */
typedef struct
{
  double mu;   /* The inverse link of the mean's predictor. Ask gf_family_get_mean (). */
  double own;  /* sigma, shape, precision or theta; a quasi family's dispersion; else 1. */
  double zero; /* The chance of an extra zero; else 0. */
  double size; /* Trials, or the precision weight; else 1. */
  double shapes[GF_N_SHAPES];
  const double *chances; /* Of each level, lent by the fit; mu is then the expected position. */
  guint n_levels;
} GfOutcome;

/* What is known of one row's response. A category is its position among the levels. */
typedef struct
{
  double y;            /* The value; or if it is only known to lie between bounds, a finite one. */
  double lower, upper; /* Both y if it is exact. Else it is above lower, and at most upper. */
} GfObservation;

static inline GfObservation
gf_observation_of (double y)
{
  return (GfObservation){ y, y, y };
}

/* The kinds of data, by which the families are listed. */
typedef enum
{
  GF_GROUP_MEASUREMENTS,
  GF_GROUP_EVENTS,
  GF_GROUP_COUNTS,
  GF_GROUP_AMOUNTS,
  GF_GROUP_LIFETIMES,
  GF_GROUP_SHARES,
  GF_GROUP_CATEGORIES,
  GF_N_GROUPS,
} GfFamilyGroup;

/* Marked with N_ (). */
extern const char *const gf_family_group_titles[GF_N_GROUPS];

typedef struct
{
  const char *id;                /* That of its measure. */
  double (*invert) (double eta); /* Its value, from the parameter that is fitted. */
  double start;                  /* A first guess at that parameter. */
  const char *at_limit;          /* What to say if it runs to its limit, with N_ (); or NULL. */
} GfShape;

typedef struct _GfFamilyParameter GfFamilyParameter;
typedef struct _GfKernel GfKernel;
typedef struct _GfFamily GfFamily;

struct _GfFamily
{
  const char *id;         /* As in model text: never renamed, never translated. */
  const char *title;      /* This and the next four are marked with N_ (). */
  const char *suits;      /* A line on what data it is for. */
  const char *regression; /* The model's name with the default link: "Logistic regression". */
  const char *mean_ratio; /* What a ratio of two means is called: "Rate ratio". */
  const char *own_title;  /* The name of its own parameter, or NULL. */
  const char *own_id;     /* "sigma", "shape", "precision", "theta", "scale", "phi", or NULL. */
  const GfShape *shapes[GF_N_SHAPES];
  const GfFamilyParameter *parameters; /* By their usual names, in gf-parameters.h; or NULL. */
  GfFamilyGroup group;
  GfTrait traits;
  const GfLink *const *links; /* The default first, ended by NULL. */

  /* Kin, or NULL. The first three are the special cases of this family that lie on a boundary. */
  const GfFamily *without_own;   /* What it becomes as its own parameter grows without limit. */
  const GfFamily *without_zeros; /* What it is with no extra zeros. */
  const GfFamily *without_shape; /* What it becomes as its shape grows without limit. */
  const GfFamily *with_unit_own; /* What it is when its own parameter is 1. */
  const GfFamily *with_ends;     /* What also takes the ends of its range: exact 0s, or 1s. */
  const GfFamily *overdispersed; /* What allows more spread. */
  const GfFamily *zero_inflated;
  const GfFamily *quasi;     /* The same mean and variance function, with a free dispersion. */
  const GfFamily *penalised; /* What gives finite estimates under separation. */

  /* NULL where it is mu, less the share of extra zeros. Ask gf_family_get_mean (). */
  double (*mean) (const GfOutcome *outcome);

  /* The variance of the response, dispersion included; where that may be infinite, a stand-in. */
  double (*variance) (const GfOutcome *outcome);

  /* The row's share of the deviance; not divided by the dispersion of a GF_TRAIT_SCALED family. */
  double (*deviance) (double y, const GfOutcome *outcome);

  /* These are NULL without GF_TRAIT_LIKELIHOOD. The lower tail includes @y. */
  double (*log_density) (double y, const GfOutcome *outcome);
  double (*tail) (double y, const GfOutcome *outcome, GfTail tail);
  double (*draw) (gsl_rng *rng, const GfOutcome *outcome);

  /* NULL where it has to be searched for. Ask gf_family_get_quantile (). */
  double (*quantile) (double p, const GfOutcome *outcome);

  const GfKernel *kernel; /* For the fitter alone. */
};

/* Every family, the default first, ended by NULL. */
const GfFamily *const *gf_family_list (void);
const GfFamily *gf_family_lookup (const char *id);

/* The link with this id, if the family takes it. */
const GfLink *gf_family_lookup_link (const GfFamily *self, const char *id);

/* Sets what one part's linear predictor decides of @outcome. */
void gf_family_set_part (const GfFamily *self, const GfLink *link, GfPart part, double eta,
                         GfOutcome *outcome);

/* The least value whose lower tail reaches @p. */
double gf_family_get_quantile (const GfFamily *self, double p, const GfOutcome *outcome);

/* The log of the observation's density, or of its chance. */
double gf_family_get_log_likelihood (const GfFamily *self, const GfObservation *observation,
                                     const GfOutcome *outcome);

/* The chance of a value above the observation, or below it, leaving out the observation's own. That
 * is written to @mass; it is 0 for an exact value that has a density. */
double gf_family_get_chance_beyond (const GfFamily *self, const GfObservation *observation,
                                    const GfOutcome *outcome, GfTail tail, double *mass);

/* Whether the family has all of @traits. */
static inline gboolean
gf_family_has (const GfFamily *self, GfTrait traits)
{
  return (self->traits & traits) == traits;
}

/* Whether it can have random effects. */
static inline gboolean
gf_family_takes_groups (const GfFamily *self)
{
  return gf_family_has (self, GF_TRAIT_LIKELIHOOD) && !gf_family_has (self, GF_TRAIT_PENALISED);
}

static inline double
gf_family_get_mean (const GfFamily *self, const GfOutcome *outcome)
{
  return self->mean != NULL ? self->mean (outcome) : (1 - outcome->zero) * outcome->mu;
}
