/* The words in a plot: measured for the layout, and painted the same way. */
#pragma once

#include "plot/gf-layout.h"

#include <pango/pangocairo.h>

typedef enum
{
  GF_TEXT_ROLE_TICK,
  GF_TEXT_ROLE_AXIS,
  GF_TEXT_ROLE_TITLE,
  GF_TEXT_ROLE_PANEL,
  GF_TEXT_ROLE_LEGEND,
  GF_TEXT_ROLE_NOTE,
  GF_TEXT_ROLE_ANNOTATION,
  GF_TEXT_ROLE_INLAY, /* On a fill of the label's colour. */
} GfTextRole;

typedef struct
{
  const char *text;
  GfTextRole role;
  double room;     /* The width at which it wraps, */
  int n_lines;     /* into at most this many lines, before it is cut short. */
  double angle;    /* Anticlockwise. */
  GfColour colour; /* Of an annotation, or under an inlay. */
  GfLook look;

  double width, height; /* Before it is turned. */
  gboolean cut;
  double x, y; /* Of its centre. */
} GfLabel;

/* For the calling thread alone. */
PangoLayout *gf_lettering_new (const GfPlotStyle *style);

/* Sets the label's width and height, and whether it was cut. */
void gf_label_measure (GfLabel *self, PangoLayout *lettering, const GfPlotStyle *style);
void gf_label_paint (const GfLabel *self, PangoLayout *lettering, const GfPlotStyle *style,
                     cairo_t *cr);

/* The upright box around it. */
GfBox gf_label_get_box (const GfLabel *self);
gboolean gf_label_touches (const GfLabel *self, const GfLabel *other);
