/* Where each of several models stands on one measure, among those it can fairly be set against. */
#pragma once

#include "assess/fit/gf-measure.h"
#include "base/gf-limits.h"
#include "base/gf-options.h"

/* --criterion: the measure that ranks the models. Its choices are measures' ids. */
extern const GfParam gf_param_criterion;

#define GF_N_CRITERIA 3

typedef struct
{
  double value;  /* NAN if there is none. */
  guint league;  /* The first model that it compares with, which may be itself. */
  double delta;  /* How far it is behind the best of its league; NAN if it is alone there. */
  double weight; /* For an information criterion: its share of the league's support. */
  gboolean best; /* Several may tie, but never the whole league. */
} GfStanding;

typedef struct
{
  guint n;
  GfStanding of[GF_MAX_MODELS];
} GfStandings;

typedef gboolean (*GfRivalsFunc) (guint a, guint b, gconstpointer data);

/* Fills in the rest from the values. @are_rivals must be transitive. */
void gf_standings_settle (GfStandings *self, GfBetter better, GfRivalsFunc are_rivals,
                          gconstpointer data);

/* Between models of different sizes, none is best unless the measure charges for parameters. */
gboolean gf_standings_measure (GfStandings *self, const GfMeasure *measure,
                               const GfFit *const *fits, guint n_fits, GfProgress *progress,
                               GError **error);

/* The same for a criterion. A model with too many parameters to have an AICc is infinitely far
 * behind, as it is in the limit. */
gboolean gf_standings_rank (GfStandings *self, const char *criterion, const GfFit *const *fits,
                            guint n_fits, GfProgress *progress, GError **error);

/* The positions of the best and, if @behind is not NULL, of the next in @league. */
guint gf_standings_find_leader (const GfStandings *self, guint league, guint *behind);

/* A bit for each model in @league; 0 if there is no such league, or it has one member. */
guint gf_standings_get_members (const GfStandings *self, guint league);
