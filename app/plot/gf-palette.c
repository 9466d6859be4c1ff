#include "plot/gf-palette.h"

#include <math.h>

/* For light and for dark paper. The first six series are the hues of Okabe and Ito (2008) and the
 * rest follow Tol's muted scheme, moved in lightness until each stands out from the paper. */
static const guint32 colours[GF_COLOUR_SERIES + GF_N_SERIES][2] = {
  [GF_COLOUR_DATA] = { 0x56626f, 0xb4bfca },
  [GF_COLOUR_INK] = { 0x222226, 0xf0f0f0 },
  [GF_COLOUR_NEUTRAL] = { 0x77767b, 0xa5a4a8 },
  [GF_COLOUR_ACCENT] = { 0x1c6fd0, 0x78aeed },
  [GF_COLOUR_WARNING] = { 0xc8322b, 0xff8572 },
  [GF_COLOUR_SELECTED] = { 0xffa000, 0xffb31f },
  [GF_COLOUR_SERIES] = { 0x0072b2, 0x5cb3ec },
  { 0xd55e00, 0xff9147 },
  { 0x00916a, 0x35cfa0 },
  { 0xbf5f98, 0xeb9cc9 },
  { 0xbd8400, 0xf2c94c },
  { 0x3d2c94, 0x9d92f5 },
  { 0x2f9fc4, 0xa5e4f5 },
  { 0x882255, 0xe5688f },
  { 0x7d8424, 0xbcc45a },
  { 0x7a4b28, 0xcfa27c },
  { 0x9a5fd0, 0xdab8fa },
  { 0x2b4a4a, 0x8fb0ab },
};

static const GfRgb black = { 0, 0, 0 };
static const GfRgb white = { 1, 1, 1 };

static GfRgb
unpack (guint32 hex)
{
  return (GfRgb){ (hex >> 16) / 255.0, ((hex >> 8) & 0xff) / 255.0, (hex & 0xff) / 255.0 };
}

/* Relative luminance, with the sRGB curve taken as a power. */
static double
get_luminance (GfRgb rgb)
{
  return 0.2126 * pow (rgb.red, 2.2) + 0.7152 * pow (rgb.green, 2.2) + 0.0722 * pow (rgb.blue, 2.2);
}

static GfRgb
to_grey (GfRgb rgb)
{
  double level = pow (get_luminance (rgb), 1 / 2.2);

  return (GfRgb){ level, level, level };
}

GfRgb
gf_rgb_mix (GfRgb a, GfRgb b, double share)
{
  return (GfRgb){ a.red + share * (b.red - a.red), a.green + share * (b.green - a.green),
                  a.blue + share * (b.blue - a.blue) };
}

GfColour
gf_colour_ramp (double share)
{
  return (GfColour) (GF_COLOUR_RAMP + lround (fmin (fmax (share, 0), 1) * (GF_N_RAMP_COLOURS - 1)));
}

GfRgb
gf_palette_get (GfColour colour, GfTheme theme)
{
  static const double greys[] = { 0.05, 0.55, 0.3, 0.68 };
  gboolean dark = (theme & GF_THEME_DARK) != 0;
  GfRgb rgb = unpack (colours[colour][dark]);

  if (colour >= GF_COLOUR_RAMP && colour < GF_COLOUR_SERIES)
    return gf_palette_get_ramp ((colour - GF_COLOUR_RAMP) / (GF_N_RAMP_COLOURS - 1.0), theme);
  if ((theme & GF_THEME_GREY) && colour >= GF_COLOUR_SERIES)
    return gf_rgb_mix (black, white, greys[(colour - GF_COLOUR_SERIES) % G_N_ELEMENTS (greys)]);
  if (theme & GF_THEME_GREY)
    return gf_rgb_mix (to_grey (rgb), black, colour >= GF_COLOUR_ACCENT ? 0.6 : 0);
  if (theme & GF_THEME_CONTRAST)
    return gf_rgb_mix (rgb, dark ? white : black, colour <= GF_COLOUR_NEUTRAL ? 0.5 : 0.2);
  return rgb;
}

GfRgb
gf_palette_get_text_on (GfRgb background)
{
  return get_luminance (background) > 0.24 ? black : white;
}

GfRgb
gf_palette_get_paper (GfTheme theme)
{
  return theme & GF_THEME_DARK ? unpack (0x363636) : white;
}

GfRgb
gf_palette_get_ramp (double share, GfTheme theme)
{
  /* Steps along viridis (Smith and van der Walt), without the end that fades into the paper. */
  static const guint32 stops[] = { 0x440154, 0x443983, 0x31688e, 0x21918c,
                                   0x35b779, 0x90d743, 0xfde725 };
  guint first = theme & GF_THEME_DARK ? 2 : 0;
  guint n_steps = theme & GF_THEME_DARK ? 4 : 5;
  double place = CLAMP (share, 0, 1) * n_steps;
  guint step = MIN ((guint) place, n_steps - 1);
  GfRgb rgb =
      gf_rgb_mix (unpack (stops[first + step]), unpack (stops[first + step + 1]), place - step);

  return theme & GF_THEME_GREY ? to_grey (rgb) : rgb;
}
