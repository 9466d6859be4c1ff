#include "view/effects/gf-column-controls.h"

#include "base/gf-format.h"

#include <math.h>

#define N_DATES 40

static void
add_date (GfNode *control, double day)
{
  gf_node_add_choice (control, gf_format_exact (day).text, gf_format_date (day).text);
}

/* Evenly spaced dates, and the chosen one in its place among them. */
static void
add_dates (GfNode *control, const GfGridColumn *column, double chosen)
{
  double step = fmax (ceil ((column->most - column->least) / N_DATES), 1), before = -HUGE_VAL;

  for (int k = 0; before < column->most; k++)
    {
      double day = fmin (column->least + k * step, column->most);

      if (chosen > before && chosen < day)
        add_date (control, chosen);
      add_date (control, before = day);
    }
  if (chosen > column->most)
    add_date (control, chosen);
}

void
gf_grid_column_add_control (GfNode *parent, const GfGridColumn *column, const GfParam *param,
                            const char *title, double value, gboolean slides)
{
  gboolean is_date = gf_column_get_type (column->column) == GF_COLUMN_DATE;
  double step = column->is_whole && column->grain <= 10 ? 1 : column->grain / 10;
  double shown = is_date ? round (value) : round (value / step * 10) * step / 10;
  GfNode *control =
      gf_node_add_column_control (parent, param, column->name, title, gf_format_exact (shown).text);

  if (is_date)
    add_dates (control, column, shown);
  else
    gf_node_set_range (control, fmin (floor (column->least / step) * step, shown),
                       fmax (ceil (column->most / step) * step, shown), step, slides);
}
