/* A plot as a description: axes and marks in the units of the data, with no size and no theme.
 * Its maker adds to it; once it is shared, nobody changes it. All text is plain, never markup,
 * is already translated, and is copied, with gf_format_tidy_singles ().
 *
 *   plot = gf_plot_new ("fit", title, description);
 *   gf_plot_set_axis (plot, GF_X, &(GfAxis){ .label = "age" });
 *   gf_plot_add_points (plot, &(GfPoints){ .x = { ages, .by_row = TRUE }, .y = { y }, .rows = r });
 *   gf_plot_add (plot, &(GfMark){ GF_MARK_BAND, colour, .n = n, .x = x, .y = low, .y2 = high });
 *   gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, "A", .n = n, .x = x, .y = fitted });
 *
 * Marks are painted in the order added, except that shading lies under lines, lines under points
 * unless those are dense, and dots and intervals over all. Ranges, ticks and the legend follow from
 * the marks. */
#pragma once

#include "plot/gf-palette.h"

typedef struct _GfPlot GfPlot;

/* @id names it for --plot, for findings and in file names. @description says in a sentence what
 * it shows, for those who cannot see it. */
GfPlot *gf_plot_new (const char *id, const char *title, const char *description);
GfPlot *gf_plot_ref (GfPlot *self);
void gf_plot_unref (GfPlot *self);

/* A line shown under the plot, and not within it: what good looks like, what was held fixed. */
void gf_plot_set_caption (GfPlot *self, const char *caption);

/* A small line within the plot, which every export keeps: "Counts are in bins of 3." */
void gf_plot_set_note (GfPlot *self, const char *note);
void gf_plot_extend_note (GfPlot *self, const char *sentence);

/* The width over the height that suits one panel; 1.5 unless set. Categories on the vertical
 * axis decide the height themselves. */
void gf_plot_set_aspect (GfPlot *self, double aspect);

/* What the legend's entries are, such as the name of the column that they are levels of. */
void gf_plot_set_legend_title (GfPlot *self, const char *title);

/* Says in untranslated words what is plotted, such as "bwt~age", where plots of one id can show
 * different columns. The user's settings for one subject do not reach another. */
void gf_plot_set_subject (GfPlot *self, const char *subject);

/* Where the plot is shown, such as a model's letter. */
void gf_plot_set_scope (GfPlot *self, const char *scope);

/* What the user's settings are kept under: the scope, the id and the subject. */
char *gf_plot_dup_key (const GfPlot *self);

const char *gf_plot_get_scope (const GfPlot *self);   /* Or NULL. */
const char *gf_plot_get_subject (const GfPlot *self); /* Or NULL. */
const char *gf_plot_get_id (const GfPlot *self);
const char *gf_plot_get_title (const GfPlot *self);
const char *gf_plot_get_description (const GfPlot *self);
const char *gf_plot_get_caption (const GfPlot *self); /* Or NULL. */

typedef enum
{
  GF_X,
  GF_Y,
} GfDirection;

typedef enum
{
  GF_SCALE_NUMBER,
  GF_SCALE_WHOLE,    /* Ticks at whole numbers only. */
  GF_SCALE_PERCENT,  /* 0.25 is labelled 25%. */
  GF_SCALE_DATE,     /* Days from 1970-01-01. */
  GF_SCALE_CATEGORY, /* The names sit at 0, 1, 2 ..., from the left or from the top. */
} GfScale;

typedef struct
{
  const char *label;
  GfScale scale;
  const char *const *names; /* Of the categories; if they cannot all fit, only some are written. */
  guint n_names;
  double from, to; /* If they differ, the axis covers at least this range, */
  gboolean fixed;  /* or just this range, whatever the marks reach. */
  gboolean hidden; /* No ticks: for a density, or ranks. */

  /* For numbers. Points and dots at 0, such as the controls of a dose-response study, are drawn
   * beyond a break. Otherwise 0 lies off the scale, so an interval that reaches it is open. */
  gboolean logarithmic;

  /* For categories, each NULL or with one item for each name. */
  const double *places;       /* Rising, between @from and @to, instead of 0, 1, 2 ... */
  const gboolean *headings;   /* The name is in bold, and heads the rows under it. */
  const char *const *figures; /* A column at the right of a vertical axis's rows, as in a forest */
  const char *figures_title;  /* plot, under this heading. Some may be NULL. */
} GfAxis;

void gf_plot_set_axis (GfPlot *self, GfDirection direction, const GfAxis *axis);

/* That of the shared axis, or NULL. */
const char *gf_plot_get_label (const GfPlot *self, GfDirection direction);

/* Starts one of several small plots, which takes the marks that follow. Marks added before the
 * first panel show in all of them. Axes set before it are shared, range and all; an axis set
 * after a panel is that panel's own. @title may be NULL. A few wild points do not stretch a shared
 * vertical axis, but are marked at its edge. */
void gf_plot_add_panel (GfPlot *self, const char *title);

typedef enum
{
  GF_MARK_LINE,      /* Through (x, y) in order; NAN breaks it. */
  GF_MARK_BAND,      /* Shaded from y to y2 along x. Without y2, down to 0: an area. */
  GF_MARK_BARS,      /* From y2, or 0, to y; centred on x, or from x to x2 as in a histogram. */
  GF_MARK_ROW_BARS,  /* Lying down: from x2, or 0, to x; centred on y. */
  GF_MARK_DOTS,      /* Bold symbols at (x, y) for estimates and means, which are not table rows. */
  GF_MARK_SEGMENTS,  /* From (x, y) to (x2, y2); without x2 upright, without y2 level. */
  GF_MARK_INTERVALS, /* The same with caps; an infinite end, or one off the scale, gets an arrow. */
  GF_MARK_RULES,     /* Right across the panel: upright at each x, or else level at each y. */
  GF_MARK_TEXT,      /* The texts, each beside its (x, y) where there is room. */
} GfMarkKind;

typedef enum
{
  GF_LOOK_DASHED = 1 << 0,
  GF_LOOK_DOTTED = 1 << 1,
  GF_LOOK_SOLID = 1 << 2,  /* Otherwise, series get their own dashes when there are several. */
  GF_LOOK_THIN = 1 << 3,   /* Lines and dots. */
  GF_LOOK_FAINT = 1 << 4,  /* Paler: a prediction band behind a confidence band. */
  GF_LOOK_STRONG = 1 << 5, /* Deeper: the shaded tail of a density. */
  GF_LOOK_HOLLOW = 1 << 6, /* Outlines alone, of bars and symbols. */
  GF_LOOK_GUIDE = 1 << 7,  /* Does not widen the axes, but for a band that nearly fits. */

  /* A line or a band keeps each y until the next x, as a survival curve does. */
  GF_LOOK_STEPS = 1 << 8,

  /* Dots are small crosses, as for censored times. */
  GF_LOOK_CROSSES = 1 << 9,

  /* A band or bars rest on the panel's last stacked mark of the same kind and lane, which has as
   * many items. Give the heights alone, without the second ends. The fill is solid. */
  GF_LOOK_STACKED = 1 << 10,

  /* Texts lie within their bars, if they fit, as those of stacked bars always do; or right on their
   * (x, y). */
  GF_LOOK_CENTRED = 1 << 11,

  /* Texts stand straight above their (x, y), and the axis leaves room: letters over intervals. */
  GF_LOOK_ABOVE = 1 << 12,
} GfLook;

typedef struct
{
  GfMarkKind kind;
  GfColour colour;
  const char *label; /* In the legend, or NULL. Marks with the same label share an entry. */
  gsize n;
  const double *x, *y, *x2, *y2; /* @n of each, copied. */
  GfLook look;

  /* NULL, or @n texts, some of which may be NULL. They are written beside rules, at the ends of
   * bars and for GF_MARK_TEXT; for dots and intervals, they show under the pointer. */
  const char *const *texts;

  /* Of bars, in the units of their axis; 0 means most of the way to the nearest neighbour. */
  double width;

  /* Side by side at one place, as models are in a forest plot: this mark takes lane @lane of
   * @n_lanes. Lanes divide a category, or the width of a bar. On an axis of numbers they divide
   * @width, or without one lie just clear of each other. */
  guint lane, n_lanes;
} GfMark;

void gf_plot_add (GfPlot *self, const GfMark *mark);

/* A rule at one @value of the axis in @direction, with an optional text beside it. */
void gf_plot_add_rule (GfPlot *self, GfDirection direction, double value, GfColour colour,
                       GfLook look, const char *text);

/* A cross-table as tiles whose areas are its counts: a column for each name of @x, divided among
 * the names of @y. It sets both axes and the legend's title. The count of column i and level j is
 * at [i * y->n_names + j]. Without @colours, which go with the levels, those of series are used. */
void gf_plot_add_mosaic (GfPlot *self, const GfAxis *x, const GfAxis *y, const double *counts,
                         const GfColour *colours);

/* An array that is shared and not copied. A point with NAN or a negative code is not drawn. */
typedef struct
{
  GBytes *bytes;   /* Doubles, */
  gboolean codes;  /* or gint32 codes. */
  gboolean by_row; /* A whole table column, looked up through the rows; else one for each point. */
} GfValues;

/* Observations, in any number, which can be pointed at and selected. On an axis of categories
 * they are spread sideways by a fixed amount for each row, in a lane for each code if a few codes
 * colour them. */
typedef struct
{
  GfValues x, y;
  GBytes *rows; /* guint32 table rows, in any order. NULL: point i is row i. */
  GfColour colour;
  const char *label; /* In the legend, or NULL. */
  GfLook look;

  /* Optional colouring. Codes take the series' colours, with @names as legend entries, which
   * lines of the same label share. Doubles take a ramp, labelled as @shade_scale says. */
  GfValues shade;
  const char *const *names;
  guint n_names;
  GfScale shade_scale;

  GfValues stems;  /* Optional: a thin upright line from each point to this y, as for residuals. */
  gboolean spikes; /* Or one down to 0. */
} GfPoints;

void gf_plot_add_points (GfPlot *self, const GfPoints *points);

/* The range of the @n @values without the few, if any, that a plot would take as wild. */
void gf_values_find_bulk (const double *values, gsize n, double *low, double *high);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPlot, gf_plot_unref)
