/* The rows of a sample, sorted into groups. */
#pragma once

#include "model/spec/gf-sample.h"

typedef struct
{
  guint n_groups;
  GStrv names;
  guint32 *of_row;
  guint32 *members; /* The positions of the rows, group by group, */
  guint32 *starts;  /* and where each group starts among them, and the end. */
  char *name;       /* Of the column or columns that give them, for people. */
} GfGroups;

/* A group for each combination of the values of @factors, which are GfExpr, that the sample has. */
gboolean gf_groups_init (GfGroups *self, const GPtrArray *factors, const GfSample *sample,
                         GfProgress *progress, GError **error);

/* Fills in the members, given the number of groups and each row's. */
gboolean gf_groups_sort (GfGroups *self, gsize n_rows, GError **error);
void gf_groups_clear (GfGroups *self);

/* Whether each of its groups lies within one of @outer's. */
gboolean gf_groups_is_nested (const GfGroups *self, const GfGroups *outer);

/* Whether @values, one for each of the @n_rows, never vary within a group. */
gboolean gf_groups_decide (const GfGroups *self, const double *values, gsize n_rows);

static inline gboolean
gf_groups_is_crossed (const GfGroups *self, const GfGroups *other)
{
  return !gf_groups_is_nested (self, other) && !gf_groups_is_nested (other, self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfGroups, gf_groups_clear)
