/* The distribution of the largest absolute value among correlated t statistics, as when several
 * treatments are compared with one control (Dunnett 1955). The correlations are taken as products
 * λi λj, which is exact for groups of any sizes, and otherwise is Hsu's (1992) approximation. */
#pragma once

#include <glib.h>

typedef struct _GfDunnett GfDunnett;

/* From the n x n covariance of the comparisons. */
GfDunnett *gf_dunnett_new (const double *covariance, guint n);
void gf_dunnett_free (GfDunnett *self);

/* The chance that any exceeds @x; and the value that any exceeds with the chance @tail. */
double gf_dunnett_tail (const GfDunnett *self, double x, double df);
double gf_dunnett_quantile (const GfDunnett *self, double tail, double df);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDunnett, gf_dunnett_free)
