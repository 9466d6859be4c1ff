/* Decides the fate of each row of a table, and says why rows were left out. */
#pragma once

#include "model/spec/gf-sample.h"

/* A row is put down to the first cause that applies. */
typedef enum
{
  GF_FATE_USED,
  GF_FATE_EXCLUDED,
  GF_FATE_FILTERED,
  GF_FATE_UNDECIDED, /* The filter needs a cell that is missing. */
  GF_FATE_INCOMPLETE,
  GF_FATE_WEIGHTLESS,
  GF_N_FATES,
} GfFate;

typedef struct
{
  gsize n_rows;
  guint8 *fates; /* NULL as long as every row is used. */
  gsize counts[GF_N_FATES];
  const GfExpr *where;
  GArray *gaps;          /* The columns with missing cells, and the rows that each costs. */
  GPtrArray *weightless; /* The names of the columns whose zeros cost rows. */
} GfSieve;

/* Takes the arguments of gf_sample_new (), which must outlive it. */
GfSieve *gf_sieve_new (const GfTable *table, GfSpec *const *specs, guint n_specs,
                       const GfExpr *where, const GfRowSet *excluded, GfProgress *progress,
                       GError **error);
void gf_sieve_free (GfSieve *self);

GStrv gf_sieve_list_incomplete (const GfSieve *self);

/* Adds a finding for each cause; refuses, with those causes, if no row is left. */
gboolean gf_sieve_explain (const GfSieve *self, GPtrArray *findings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSieve, gf_sieve_free)
