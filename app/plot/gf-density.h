/* Points beyond counting, as an image: deeper where more of them fall, with lone ones enlarged.
 * Its cost in a file follows its size and not their number. */
#pragma once

#include "plot/gf-layout.h"

typedef struct _GfDensity GfDensity;

/* Covers @box with @pixels pixels to the unit. If @tinted, each point brings a colour. */
GfDensity *gf_density_new (const GfBox *box, double pixels, gboolean tinted);
void gf_density_free (GfDensity *self);

/* Points outside the box, and NAN, are passed over. @tints is NULL unless the image is tinted. */
void gf_density_add (GfDensity *self, const double *x, const double *y, const GfRgb *tints,
                     gsize n);

/* Paints in @colour, deepening towards @deep. @unit scales the size of a point. */
void gf_density_paint (GfDensity *self, cairo_t *cr, GfRgb colour, GfRgb deep, double alpha,
                       double unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDensity, gf_density_free)
