#include "view/gf-measure-view.h"

#include <glib/gi18n.h>
#include <math.h>

GfCell
gf_measure_view_get_cell (const GfMeasure *measure, const GfFit *fit, double value)
{
  if (isnan (value))
    return gf_cell_undefined (gf_measure_get_reason (measure, fit));
  switch (measure->notation)
    {
    case GF_NOTATION_SHARE:
      return gf_cell_fixed (value, 3);
    case GF_NOTATION_CRITERION:
      return gf_cell_fixed (value, 2);
    case GF_NOTATION_COUNT:
      return gf_cell_count (value);
    default:
      return gf_cell_number (value);
    }
}

GfNode *
gf_measure_view_explain (GfNode *node, const GfMeasure *measure, const GfFit *fit, double value)
{
  g_autofree char *explanation = gf_measure_explain (measure, fit, value);

  return gf_node_explain (node, explanation,
                          measure->formula != NULL ? _ (measure->formula) : NULL);
}
