/* The response of a model on the rows of a sample, checked against the family. Immutable. */
#pragma once

#include "model/spec/gf-sample.h"

#define GF_MOST_LEVELS 100

typedef struct
{
  gsize n_rows;
  const double *y;             /* After any transform; a proportion for a binomial family. */
  const double *sizes;         /* Trials or precision weights; NULL means all 1. */
  const double *freq;          /* How often each row counts; NULL means all 1. */
  const double *lower, *upper; /* As in a GfObservation; NULL if every value is exact. */
  GBytes *y_bytes;             /* Behind y. */
  double n;                    /* The sum of the frequencies. */
  char *event;                 /* The level that counts as 1 in a two-level response, or NULL. */
  char *non_event;
  double log_jacobian; /* Of the transform, summed over the rows; not finite if there is none. */

  /* With GF_TRAIT_CATEGORIES: y is a position among these. Any shares were given, and add to 1. */
  guint n_levels;
  GStrv levels;
  double *shares;
} GfResponse;

static inline GfObservation
gf_response_get_observation (const GfResponse *self, gsize i)
{
  return self->lower != NULL ? (GfObservation){ self->y[i], self->lower[i], self->upper[i] }
                             : (GfObservation){ self->y[i], self->y[i], self->y[i] };
}

static inline gboolean
gf_response_is_exact (const GfResponse *self, gsize i)
{
  return self->lower == NULL || self->lower[i] == self->upper[i];
}

/* The observations as plain numbers. These two are for what needs GF_TRAIT_NUMBERS, or only tells
 * equal observations from unequal ones. */
static inline double
gf_response_get_value (const GfResponse *self, gsize i)
{
  return self->y[i];
}

static inline const double *
gf_response_get_values (const GfResponse *self)
{
  return self->y;
}

static inline double
gf_response_get_freq (const GfResponse *self, gsize i)
{
  return self->freq != NULL ? self->freq[i] : 1;
}

static inline double
gf_response_get_size (const GfResponse *self, gsize i)
{
  return self->sizes != NULL ? self->sizes[i] : 1;
}

/* Writes how many observations each level has. */
void gf_response_count_levels (const GfResponse *self, double *counts);

/* Refuses a response that the family cannot take, naming the column, the rows and a remedy. */
GfResponse *gf_response_new (const GfSpec *spec, const GfSample *sample, GfProgress *progress,
                             GError **error);
GfResponse *gf_response_ref (GfResponse *self);
void gf_response_unref (GfResponse *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfResponse, gf_response_unref)
