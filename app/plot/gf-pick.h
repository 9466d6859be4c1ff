/* From places on a layout back to rows and values. */
#pragma once

#include "plot/gf-layout.h"

/* One point, dot or interval. It is valid for as long as its layout. */
typedef struct
{
  const GfFrame *frame; /* NULL if nothing was found. */
  gconstpointer layer;
  gsize index;
  double x, y;
  guint32 row;      /* Or GF_NO_ROW. */
  const char *text; /* What the plot says of it, or NULL. */
} GfPick;

/* The nearest within @reach of (x, y). */
GfPick gf_pick_nearest (const GfLayout *layout, double x, double y, double reach);

/* The table row in sight that follows @from on the paper: rightwards or downwards, or against
 * that if @backwards. When @from is nothing, the first. */
GfPick gf_pick_next (const GfLayout *layout, const GfPick *from, GfDirection direction,
                     gboolean backwards);

/* What @old picked, in another layout of the same plot, if it is still in sight. */
GfPick gf_pick_again (const GfLayout *layout, const GfPick *old);

/* The name of the pick's axis, which may be NULL, and its value there as people read it. */
const char *gf_pick_get_label (const GfPick *self, GfDirection direction);
char *gf_pick_dup_value (const GfPick *self, GfDirection direction);

/* The rows whose points lie within both @frame and @box. */
GfRowSet *gf_pick_rows (const GfLayout *layout, const GfFrame *frame, const GfBox *box);

/* Whether any of the plot's points are table rows. */
gboolean gf_plot_has_rows (const GfPlot *plot);
