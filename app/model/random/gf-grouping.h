/* The random terms of a model on the rows of a sample. Immutable.
 *
 * A row's linear predictor gains z' Λ u. Here z holds the row's value of each thing that varies, as
 * working columns; u holds its groups' effects, which are standard normal; and Λ is lower
 * triangular, with a block for each term. The cells of Λ are the parameters. Any real values will
 * do, so a variance of 0 or a correlation of 1 is an ordinary point. */
#pragma once

#include "model/design/gf-design.h"
#include "model/random/gf-groups.h"
#include "model/response/gf-response.h"
#include "model/spec/gf-random-term.h"

/* The terms that share their groups. */
typedef struct
{
  const char *name;
  GfGroups groups;
  guint column, size; /* Its columns of z. */
  GPtrArray *names;   /* Of those: NULL for the intercept. */
} GfGrouping;

typedef struct
{
  GfGrouping *grouping;
  GfDesign *design;
  guint column, size;
  gboolean correlated;
  double *transform; /* size x size: z is the design's working row times this. */
} GfGroupingTerm;

typedef struct
{
  guint row, column;
} GfFactorCell;

typedef struct
{
  gsize n_rows;
  GPtrArray *groupings; /* GfGrouping, in the order of the model text. */
  GArray *terms;        /* GfGroupingTerm, likewise. */
  GfGrouping *lead;     /* The one with the most effects. Its columns come first. */

  guint width;
  double *z;     /* n_rows x width */
  double *basis; /* width x width: turns the effects of working columns into those of named ones. */
  GArray *cells; /* GfFactorCell, one for each parameter. */

  /* No group spans two clusters. The effects are numbered: the lead's, group by group; then the
   * others, cluster by cluster. */
  GfGroups clusters;
  gsize n_effects;
  guint32 *places;  /* n_rows x width: the effect that each value of z multiplies. */
  guint32 *corners; /* The first of the other effects in each cluster, and the end. */

  /* The other effects that share a row with each of the lead's groups, rising. */
  guint32 *links, *link_starts;
  guint32 *link_of; /* n_rows x (width - lead->size) */
} GfGroupings;

GfGroupings *gf_groupings_new (const GfSpec *spec, GfSample *sample, const GfResponse *response,
                               GfProgress *progress, GError **error);
void gf_groupings_clear (gpointer data);
void gf_groupings_unref (GfGroupings *self);

/* Refuses an intercept for groups that the predictors of @design tell apart already. */
gboolean gf_groupings_check_predictors (const GfGroupings *self, const GfDesign *design,
                                        GfProgress *progress, GError **error);

/* Λ, width x width. Handed over. */
double *gf_groupings_make_factor (const GfGroupings *self, const double *parameters);

/* The effects of a group follow one another from here. */
static inline gsize
gf_groupings_get_place (const GfGroupings *self, const GfGrouping *grouping, guint group)
{
  gsize row = grouping->groups.members[grouping->groups.starts[group]];

  return self->places[row * self->width + grouping->column];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfGroupings, gf_groupings_unref)
