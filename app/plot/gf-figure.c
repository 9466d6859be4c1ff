#include "plot/gf-figure.h"

#include "plot/gf-layout-private.h"
#include "plot/gf-plot-settings.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 1.2 /* In ems, between the plots. */
#define MOST_STRETCH 1.6

typedef struct
{
  GfPlot *plot; /* As adjusted, with the letter before its title. */
  GfBox box;
  double margins[3]; /* Left of, above and below its panels. */
} Cell;

typedef struct
{
  Cell cells[GF_MOST_FIGURE_PLOTS];
  guint n_cells, n_columns;
  double height;
} Sheet;

GfPlot *
gf_figure_new (GfPlot *const *plots, guint n_plots)
{
  g_autoptr (GString) description = g_string_new (NULL);
  GfPlot *self;

  g_return_val_if_fail (n_plots > 0 && n_plots <= GF_MOST_FIGURE_PLOTS, NULL);

  for (guint i = 0; i < n_plots; i++)
    if (plots[i]->description != NULL)
      g_string_append_printf (description, "%s%s", i > 0 ? " " : "", plots[i]->description);
  self = gf_plot_new (GF_FIGURE_ID, _ ("Figure"), description->str);
  self->parts = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_plot_unref);
  for (guint i = 0; i < n_plots; i++)
    g_ptr_array_add (self->parts, gf_plot_ref (plots[i]));
  return self;
}

const GPtrArray *
gf_figure_get_plots (const GfPlot *self)
{
  return self->parts;
}

GfText
gf_figure_get_letter (const GfPlot *self, const GfOptions *options, guint index)
{
  GfText letter;

  if (g_strcmp0 (gf_plot_lookup_setting (self, options, &gf_param_plot_letters), "upper") == 0)
    g_snprintf (letter.text, sizeof letter.text, "%c", 'A' + index);
  else
    g_snprintf (letter.text, sizeof letter.text, "(%c)", 'a' + index);
  return letter;
}

guint
gf_figure_get_n_columns (const GfPlot *self, const GfOptions *options)
{
  const char *asked = gf_plot_lookup_setting (self, options, &gf_param_plot_columns);
  guint n_columns = self->parts->len > 6 ? 3 : 2;

  if (asked != NULL)
    n_columns = (guint) g_ascii_strtod (asked, NULL);
  return MIN (n_columns, self->parts->len);
}

static GfPlot *
new_lettered (const GfPlot *figure, const GfOptions *options, guint index)
{
  g_autoptr (GfPlot) adjusted = gf_plot_new_adjusted (figure->parts->pdata[index], options);
  g_autofree char *title =
      g_strjoin ("  ", gf_figure_get_letter (figure, options, index).text, adjusted->title, NULL);
  GfPlot *plot = gf_plot_copy (adjusted);

  plot->title = gf_plot_keep_text (plot, title);
  return plot;
}

static double
suggest_height (const GfPlot *plot, const GfPlotStyle *style, double width)
{
  return gf_layout_suggest_height (plot, style, width, MAX (0.72 * width, 24 * style->em));
}

/* Each row is as high as its tallest plot would be alone. The others stretch, within reason. */
static Sheet
make_sheet (const GfPlot *figure, const GfOptions *options, const GfPlotStyle *style, double width)
{
  Sheet sheet = { .n_cells = figure->parts->len };
  double gap = GAP * style->em, each;

  sheet.n_columns = gf_figure_get_n_columns (figure, options);
  each = (width + gap) / sheet.n_columns - gap;
  for (guint first = 0; first < sheet.n_cells; first += sheet.n_columns)
    {
      guint end = MIN (first + sheet.n_columns, sheet.n_cells);
      double top = first > 0 ? sheet.height + gap : 0, height = 0;

      for (guint i = first; i < end; i++)
        {
          Cell *cell = &sheet.cells[i];

          cell->plot = new_lettered (figure, options, i);
          cell->box = (GfBox){ (i - first) * (each + gap), top, each,
                               suggest_height (cell->plot, style, each) };
          height = fmax (height, cell->box.height);
        }
      for (guint i = first; i < end; i++)
        sheet.cells[i].box.height = fmin (height, MOST_STRETCH * sheet.cells[i].box.height);
      sheet.height = top + height;
    }
  return sheet;
}

static void
clear_sheet (Sheet *sheet)
{
  for (guint i = 0; i < sheet->n_cells; i++)
    gf_plot_unref (sheet->cells[i].plot);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sheet, clear_sheet)

double
gf_figure_suggest_height (GfPlot *self, const GfOptions *options, const GfPlotStyle *style,
                          double width)
{
  if (self->parts == NULL)
    {
      g_autoptr (GfPlot) adjusted = gf_plot_new_adjusted (self, options);

      return suggest_height (adjusted, style, width);
    }
  g_auto (Sheet) sheet = make_sheet (self, options, style, width);

  return sheet.height;
}

static void
measure_margins (Cell *cell, const GfPlotStyle *style)
{
  g_autoptr (GfLayout) layout =
      gf_layout_new (cell->plot, style, cell->box.width, cell->box.height);
  GfBox frames = gf_layout_get_frames_box (layout);

  cell->margins[0] = frames.x;
  cell->margins[1] = frames.y;
  cell->margins[2] = cell->box.height - frames.y - frames.height;
}

/* Axes line up down each column and along each row, unless that would waste much room. */
static void
align (const Sheet *sheet, guint index, double *insets)
{
  const Cell *cell = &sheet->cells[index];

  for (guint i = 0; i < sheet->n_cells; i++)
    for (int side = 0; side < 3; side++)
      {
        double more = sheet->cells[i].margins[side] - cell->margins[side];
        gboolean in_line = side == 0 ? i % sheet->n_columns == index % sheet->n_columns
                                     : i / sheet->n_columns == index / sheet->n_columns;

        if (in_line && more < (side == 0 ? 0.15 * cell->box.width : 0.22 * cell->box.height))
          insets[side] = fmax (insets[side], more);
      }
}

static void
paint_plot (GfPlot *plot, const GfPlotStyle *style, cairo_t *cr, GfBox box)
{
  g_autoptr (GfLayout) layout = gf_layout_new (plot, style, box.width, box.height);

  cairo_save (cr);
  cairo_translate (cr, box.x, box.y);
  gf_layout_paint (layout, cr, NULL);
  cairo_restore (cr);
}

void
gf_figure_paint (GfPlot *self, const GfOptions *options, const GfPlotStyle *style, cairo_t *cr,
                 GfBox box)
{
  if (self->parts == NULL)
    {
      g_autoptr (GfPlot) adjusted = gf_plot_new_adjusted (self, options);

      paint_plot (adjusted, style, cr, box);
      return;
    }
  g_auto (Sheet) sheet = make_sheet (self, options, style, box.width);

  for (Cell *cell = sheet.cells; cell < sheet.cells + sheet.n_cells; cell++)
    {
      cell->box.x += box.x;
      cell->box.y = box.y + cell->box.y * box.height / sheet.height;
      cell->box.height *= box.height / sheet.height;
      measure_margins (cell, style);
    }
  for (guint i = 0; i < sheet.n_cells; i++)
    {
      GfPlotStyle aligned = *style;

      align (&sheet, i, aligned.insets);
      paint_plot (sheet.cells[i].plot, &aligned, cr, sheet.cells[i].box);
    }
}
