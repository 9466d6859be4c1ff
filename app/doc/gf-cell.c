#include "doc/gf-cell.h"

#include <math.h>

static GfCell
numeric (GfCellKind kind, double value)
{
  return (GfCell){ .kind = isnan (value) ? GF_CELL_UNDEFINED : kind, .value = value };
}

GfCell
gf_cell_none (void)
{
  return (GfCell){ .kind = GF_CELL_NONE };
}

GfCell
gf_cell_undefined (const char *reason)
{
  return (GfCell){ .kind = GF_CELL_UNDEFINED, .value = NAN, .note = reason };
}

GfCell
gf_cell_text (const char *text)
{
  return gf_cell_named (NULL, text);
}

GfCell
gf_cell_named (const char *id, const char *title)
{
  const char *text = title != NULL ? title : id;

  return (GfCell){ .kind = text != NULL ? GF_CELL_TEXT : GF_CELL_NONE, .text = text, .id = id };
}

GfCell
gf_cell_boolean (gboolean value)
{
  return numeric (GF_CELL_BOOLEAN, value != FALSE);
}

GfCell
gf_cell_count (double count)
{
  return numeric (GF_CELL_COUNT, count);
}

GfCell
gf_cell_number (double value)
{
  return numeric (GF_CELL_NUMBER, value);
}

GfCell
gf_cell_estimate (double value, double lower, double upper)
{
  GfCell cell = gf_cell_number (value);

  cell.width = upper - lower;
  return cell;
}

GfCell
gf_cell_fixed (double value, int decimals)
{
  GfCell cell = numeric (GF_CELL_FIXED, value);

  cell.decimals = decimals;
  return cell;
}

GfCell
gf_cell_percent (double share)
{
  return numeric (GF_CELL_PERCENT, share);
}

GfCell
gf_cell_p_value (double p)
{
  return numeric (GF_CELL_P_VALUE, p);
}

GfCell
gf_cell_interval (double lower, double upper)
{
  gboolean undefined = isnan (lower) && isnan (upper);

  return (GfCell){ .kind = undefined ? GF_CELL_UNDEFINED : GF_CELL_INTERVAL,
                   .value = lower,
                   .upper = upper,
                   .width = upper - lower };
}

static GfCell
bracket (GfCellKind kind, double value, double aside, double upper, int decimals)
{
  if (isnan (value))
    return gf_cell_undefined (NULL);
  return (GfCell){ kind, .decimals = decimals, .value = value, .aside = aside, .upper = upper };
}

GfCell
gf_cell_with_range (double value, double lower, double upper, int decimals)
{
  return bracket (GF_CELL_WITH_RANGE, value, lower, upper, decimals);
}

GfCell
gf_cell_with_spread (double value, double spread, int decimals)
{
  return bracket (GF_CELL_WITH_SPREAD, value, spread, NAN, decimals);
}

GfCell
gf_cell_count_of (double count, double total)
{
  return bracket (GF_CELL_WITH_SHARE, count, count / total, NAN, 0);
}

GfCell
gf_cell_texts (const char *const *texts, gsize n_texts)
{
  return (GfCell){ .kind = GF_CELL_TEXTS, .texts = texts, .n_items = n_texts };
}

GfCell
gf_cell_numbers (const double *numbers, gsize n_numbers)
{
  return (GfCell){ .kind = GF_CELL_NUMBERS, .numbers = numbers, .n_items = n_numbers };
}

GfCell
gf_cell_plot (GfPlot *plot)
{
  return (GfCell){ .kind = plot != NULL ? GF_CELL_PLOT : GF_CELL_NONE, .plot = plot };
}

GfCell
gf_cell_button (const char *label, const char *action, const char *target)
{
  return (GfCell){ .kind = GF_CELL_BUTTON, .text = label, .id = target, .action = action };
}

GfCell
gf_cell_best (GfCell cell, gboolean best)
{
  cell.best = best;
  return cell;
}

GfCell
gf_cell_badge (GfCell cell, guint slot)
{
  cell.model = slot + 1;
  return cell;
}

GfCell
gf_cell_tone (GfCell cell, GfTone tone)
{
  cell.tone = tone;
  return cell;
}

GfCell
gf_cell_note (GfCell cell, const char *note)
{
  if (note != NULL)
    cell.note = note;
  return cell;
}
