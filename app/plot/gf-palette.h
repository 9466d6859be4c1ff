/* Colours by meaning. What a colour looks like is decided when it is painted. */
#pragma once

#include <glib.h>

#define GF_N_SERIES 12
#define GF_N_RAMP_COLOURS 25

typedef enum
{
  GF_COLOUR_DATA,     /* Observations, and bars of what was observed. */
  GF_COLOUR_INK,      /* That of text: expected values, a statistic. */
  GF_COLOUR_NEUTRAL,  /* Reference lines, envelopes and whatever should recede. */
  GF_COLOUR_ACCENT,   /* A smoother or a fitted curve that belongs to no one model. */
  GF_COLOUR_WARNING,  /* A rejection region, a row to look at. */
  GF_COLOUR_SELECTED, /* Kept for the rows that the user has selected. */
  GF_COLOUR_RAMP,     /* The first of those that gf_colour_ramp () gives, */
  GF_COLOUR_SERIES = GF_COLOUR_RAMP + GF_N_RAMP_COLOURS, /* and of gf_colour_series (). */
} GfColour;

/* The colour of the model in slot @index, or of a level. Each has its own shape and dash too. */
static inline GfColour
gf_colour_series (guint index)
{
  return (GfColour) (GF_COLOUR_SERIES + index % GF_N_SERIES);
}

/* For levels that have an order, or amounts: from dark to light as @share runs from 0 to 1. */
GfColour gf_colour_ramp (double share);

typedef enum
{
  GF_THEME_LIGHT = 0,
  GF_THEME_DARK = 1 << 0,
  GF_THEME_CONTRAST = 1 << 1,
  GF_THEME_GREY = 1 << 2,
  GF_THEME_OPAQUE = 1 << 3, /* For a format that has no transparency. */
} GfTheme;

/* Channels run from 0 to 1. */
typedef struct
{
  double red, green, blue;
} GfRgb;

GfRgb gf_palette_get (GfColour colour, GfTheme theme);

/* Black or white, whichever reads better on @background: for a model's letter on its colour. */
GfRgb gf_palette_get_text_on (GfRgb background);

/* What lies behind a plot. */
GfRgb gf_palette_get_paper (GfTheme theme);

/* A scale for numbers, even in lightness; @share runs from 0 to 1. */
GfRgb gf_palette_get_ramp (double share, GfTheme theme);

/* @a moved towards @b by @share. */
GfRgb gf_rgb_mix (GfRgb a, GfRgb b, double share);
