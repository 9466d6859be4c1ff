/* How m linear predictors give the chances of m + 1 levels. Panels are as in gf-products.h. */
#pragma once

#include "model/algebra/gf-products.h"
#include "model/maximise/gf-objective.h"

/* A move of a linear predictor that is no more than rounding. */
#define GF_LEAST_MOVE 1e-5

/* A block of rows, padded with rows of frequency 0. */
typedef struct
{
  const GfLink *link;
  guint m;
  gsize n;
  double y[GF_BLOCK], freq[GF_BLOCK];
  double *predictors;     /* A panel of m. */
  double *scores;         /* The same, times the frequencies. */
  double *work;           /* A panel of GF_CATEGORY_WORK (m). */
  double value[GF_BLOCK]; /* The log-likelihood of one copy of each row. */
} GfCategoryRows;

#define GF_CATEGORY_WORK(m) (3 * ((m) + 1))

typedef struct
{
  /* Whether all predictors but the first are thresholds, with a design of their own. */
  gboolean has_thresholds;

  /* Sets the values and the scores, and prepares weigh (). */
  void (*derive) (GfCategoryRows *rows, GfWant want);

  /* Writes each row's information on predictors @a >= @b; or returns FALSE if it is always 0. */
  gboolean (*weigh) (const GfCategoryRows *rows, guint a, guint b, double *out);

  /* Takes the predictors for moves. Sets a row's value to -1 if moving so for ever would harm it,
   * to 1 if it would help, and else to 0; and prepares weigh () for what the move leaves alone. */
  void (*follow) (GfCategoryRows *rows);

  /* Writes the chances of the levels to the first m + 1 columns of the work panel. */
  void (*find_chances) (GfCategoryRows *rows);

  /* For a single row: the chance of one level, and its @slopes by each predictor. */
  double (*predict) (const GfLink *link, guint m, const double *predictors, guint level,
                     double *slopes);

  /* The predictors that give the levels these @shares. */
  void (*invert) (const GfLink *link, guint m, const double *shares, double *predictors);
} GfCategoryScheme;

extern const GfCategoryScheme gf_scheme_ordinal, gf_scheme_multinomial;
