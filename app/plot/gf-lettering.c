#include "plot/gf-lettering.h"

#include "plot/gf-pen.h"

#include <math.h>

/* No label has room for more, and shaping a whole long cell would take time. */
#define MOST_CHARACTERS 600

/* In sizes of the font. Fonts' own measures differ, and some would leave figures off centre. */
#define LINE_HEIGHT 1.24
#define BASELINE 0.97

static const struct
{
  double size;
  PangoWeight weight;
  PangoAlignment alignment;
  double fade;
} roles[] = {
  [GF_TEXT_ROLE_TICK] = { 0.92, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_CENTER, 0.18 },
  [GF_TEXT_ROLE_AXIS] = { 1, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_CENTER, 0 },
  [GF_TEXT_ROLE_TITLE] = { 1.15, PANGO_WEIGHT_BOLD, PANGO_ALIGN_LEFT, 0 },
  [GF_TEXT_ROLE_PANEL] = { 0.92, PANGO_WEIGHT_BOLD, PANGO_ALIGN_LEFT, 0 },
  [GF_TEXT_ROLE_LEGEND] = { 0.92, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_LEFT, 0 },
  [GF_TEXT_ROLE_NOTE] = { 0.92, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_LEFT, 0.25 },
  [GF_TEXT_ROLE_ANNOTATION] = { 0.92, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_LEFT, 0 },
  [GF_TEXT_ROLE_INLAY] = { 0.92, PANGO_WEIGHT_NORMAL, PANGO_ALIGN_CENTER, 0 },
};

PangoLayout *
gf_lettering_new (const GfPlotStyle *style)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();
  PangoLayout *lettering;

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, style->on_screen ? CAIRO_HINT_STYLE_SLIGHT
                                                               : CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics (options, style->on_screen ? CAIRO_HINT_METRICS_ON
                                                                 : CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, style->on_screen);

  lettering = pango_layout_new (context);
  g_object_unref (context);
  pango_layout_set_wrap (lettering, PANGO_WRAP_WORD);
  return lettering;
}

static PangoRectangle
typeset (const GfLabel *self, PangoLayout *lettering, const GfPlotStyle *style)
{
  g_autoptr (PangoFontDescription) font = pango_font_description_new ();
  int size = pango_units_from_double (roles[self->role].size * style->em);
  PangoAttrList *attributes = pango_attr_list_new ();
  g_autofree char *text = gf_format_printable (self->text, MOST_CHARACTERS);
  PangoRectangle extents;

  pango_font_description_set_family_static (font, style->font);
  pango_font_description_set_weight (font, roles[self->role].weight);
  pango_font_description_set_absolute_size (font, size);
  pango_attr_list_insert (attributes,
                          pango_attr_line_height_new_absolute ((int) (LINE_HEIGHT * size)));
  pango_layout_set_attributes (lettering, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_set_font_description (lettering, font);
  pango_layout_set_alignment (lettering, roles[self->role].alignment);
  /* Names that are alike tend to differ at the end, as in dose[low] and dose[high]. */
  pango_layout_set_ellipsize (lettering,
                              self->role == GF_TEXT_ROLE_TICK || self->role == GF_TEXT_ROLE_LEGEND
                                  ? PANGO_ELLIPSIZE_MIDDLE
                                  : PANGO_ELLIPSIZE_END);
  pango_layout_set_width (lettering, pango_units_from_double (CLAMP (self->room, 1, 1e5)));
  pango_layout_set_height (lettering, -MAX (self->n_lines, 1));
  pango_layout_set_single_paragraph_mode (lettering, self->n_lines <= 1);
  pango_layout_set_text (lettering, text, -1);
  pango_layout_get_extents (lettering, NULL, &extents);
  extents.y = pango_layout_get_baseline (lettering) - (int) (BASELINE * size);
  extents.height = (int) (pango_layout_get_line_count (lettering) * LINE_HEIGHT * size);
  return extents;
}

void
gf_label_measure (GfLabel *self, PangoLayout *lettering, const GfPlotStyle *style)
{
  PangoRectangle extents = typeset (self, lettering, style);

  self->width = pango_units_to_double (extents.width);
  self->height = pango_units_to_double (extents.height);
  self->cut = pango_layout_is_ellipsized (lettering);

  /* A word wider than the room cannot wrap. */
  if (self->width > self->room + 1 && self->n_lines > 1)
    {
      self->n_lines = 1;
      gf_label_measure (self, lettering, style);
    }
}

static GfRgb
get_colour (const GfLabel *self, GfTheme theme)
{
  GfRgb ink = gf_palette_get (GF_COLOUR_INK, theme);

  if (self->role == GF_TEXT_ROLE_ANNOTATION)
    return gf_rgb_mix (gf_palette_get (self->colour, theme), ink, 0.25);
  if (self->role == GF_TEXT_ROLE_INLAY)
    return gf_palette_get_text_on (gf_bar_get_fill (self->colour, self->look, theme));
  if (theme & GF_THEME_CONTRAST)
    return ink;
  return gf_rgb_mix (ink, gf_palette_get_paper (theme), roles[self->role].fade);
}

void
gf_label_paint (const GfLabel *self, PangoLayout *lettering, const GfPlotStyle *style, cairo_t *cr)
{
  PangoRectangle extents = typeset (self, lettering, style);
  double left = -self->width / 2 - pango_units_to_double (extents.x);
  double top = -self->height / 2 - pango_units_to_double (extents.y);
  double x = self->x + left * cos (self->angle) + top * sin (self->angle);
  double y = self->y - left * sin (self->angle) + top * cos (self->angle);
  GfRgb colour = get_colour (self, style->theme), paper = gf_palette_get_paper (style->theme);

  cairo_save (cr);
  cairo_translate (cr, style->on_screen ? round (x) : x, style->on_screen ? round (y) : y);
  cairo_rotate (cr, -self->angle);
  if (self->role == GF_TEXT_ROLE_ANNOTATION)
    {
      /* A rim of paper keeps it legible over grid lines and data. */
      cairo_move_to (cr, 0, 0);
      pango_cairo_layout_path (cr, lettering);
      cairo_set_source_rgba (cr, paper.red, paper.green, paper.blue,
                             style->theme & GF_THEME_OPAQUE ? 1 : 0.8);
      cairo_set_line_width (cr, 0.25 * style->em);
      cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
      cairo_stroke (cr);
    }
  cairo_move_to (cr, 0, 0);
  cairo_set_source_rgb (cr, colour.red, colour.green, colour.blue);
  /* As text, a label that is cut short would keep its hidden part in a PDF. */
  if (self->cut && !style->on_screen)
    {
      pango_cairo_layout_path (cr, lettering);
      cairo_fill (cr);
    }
  else
    pango_cairo_show_layout (cr, lettering);
  cairo_new_path (cr);
  cairo_restore (cr);
}

GfBox
gf_label_get_box (const GfLabel *self)
{
  double along = fabs (cos (self->angle)), across = fabs (sin (self->angle));
  double width = along * self->width + across * self->height;
  double height = across * self->width + along * self->height;

  return (GfBox){ self->x - width / 2, self->y - height / 2, width, height };
}

gboolean
gf_label_touches (const GfLabel *self, const GfLabel *other)
{
  const double slack = 0.01;
  double dx = other->x - self->x, dy = other->y - self->y;
  GfBox a = gf_label_get_box (self), b = gf_label_get_box (other);

  if (fabs (dx) >= (a.width + b.width) / 2 - slack
      || fabs (dy) >= (a.height + b.height) / 2 - slack)
    return FALSE;
  /* Slanted neighbours share a box but pass each other. */
  return self->angle != other->angle
         || fabs (dx * sin (self->angle) + dy * cos (self->angle))
                < (self->height + other->height) / 2 - slack;
}
