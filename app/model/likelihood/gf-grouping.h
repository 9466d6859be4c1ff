/* The rows of a sample, sorted into the groups of a random intercept. Immutable. */
#pragma once

#include "model/response/gf-response.h"

typedef struct
{
  guint n_groups;
  GStrv names;
  guint32 *of_row;
  guint32 *order;  /* The positions, group by group. */
  guint32 *starts; /* Of each group in that order, and the end. */
} GfGrouping;

GfGrouping *gf_grouping_new (const GfSpec *spec, const GfSample *sample, const GfResponse *response,
                             GfProgress *progress, GError **error);
void gf_grouping_clear (gpointer data);
void gf_grouping_unref (GfGrouping *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfGrouping, gf_grouping_unref)
