#include "export/gf-page-block.h"

#include "base/gf-format.h"

#define FAMILIES "Liberation Sans,Arial,Nimbus Sans,Sans"
#define FIXED_FAMILIES "Liberation Mono,Monospace"
#define LONGEST_PARAGRAPH 15000 /* Characters. A sentence may quote a cell of a million. */

PangoContext *
gf_type_context_new (void)
{
  /* A font map of its own, since pages may be set on one thread and printed on another. */
  g_autoptr (PangoFontMap) fonts = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (fonts);
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_cairo_context_set_resolution (context, 72);
  pango_context_set_round_glyph_positions (context, FALSE);
  return context;
}

PangoLayout *
gf_type_set (PangoContext *context, GfType type, const char *text, double width)
{
  PangoLayout *layout = pango_layout_new (context);
  g_autofree char *printable = gf_format_printable (text, LONGEST_PARAGRAPH);
  g_autoptr (PangoFontDescription) font = pango_font_description_new ();
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_font_description_set_family_static (font, type.fixed ? FIXED_FAMILIES : FAMILIES);
  pango_font_description_set_size (font, pango_units_from_double (type.size));
  pango_font_description_set_weight (font, type.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, font);

  /* A name must be found by a search, and must not gain a hyphen. */
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum,liga 0"));
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_spacing (layout, pango_units_from_double (type.size * 0.2));
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, width < 0 ? -1 : pango_units_from_double (width) + 8);
  pango_layout_set_text (layout, printable, -1);
  return layout;
}

/* Pango's own ellipsis keeps what it hides, and a PDF reader would find that. */
PangoLayout *
gf_layout_cut (PangoLayout *layout, double height)
{
  gsize n = g_utf8_strlen (pango_layout_get_text (layout), -1);

  while (n > 0 && pango_layout_get_line_count (layout) > 1
         && gf_layout_get_height (layout) > height)
    {
      g_autofree char *shorter =
          gf_format_printable (pango_layout_get_text (layout), n = n * 9 / 10);

      pango_layout_set_text (layout, shorter, -1);
    }
  return layout;
}

double
gf_layout_get_width (PangoLayout *layout)
{
  int width;

  pango_layout_get_size (layout, &width, NULL);
  return pango_units_to_double (width);
}

double
gf_layout_get_height (PangoLayout *layout)
{
  int height;

  pango_layout_get_size (layout, NULL, &height);
  return pango_units_to_double (height);
}

static void
clear_stroke (gpointer data)
{
  g_clear_object (&((GfStroke *) data)->layout);
}

static void
free_block (gpointer data)
{
  g_array_unref (((GfPageBlock *) data)->strokes);
  g_free (data);
}

GPtrArray *
gf_page_blocks_new (void)
{
  return g_ptr_array_new_with_free_func (free_block);
}

GfPageBlock *
gf_page_blocks_add (GPtrArray *blocks, double space)
{
  GfPageBlock *block = g_new0 (GfPageBlock, 1);

  block->space = space;
  block->strokes = g_array_new (FALSE, FALSE, sizeof (GfStroke));
  g_array_set_clear_func (block->strokes, clear_stroke);
  g_ptr_array_add (blocks, block);
  return block;
}

void
gf_page_block_add_text (GfPageBlock *self, PangoLayout *layout, guint32 colour, double x, double y)
{
  GfStroke stroke = { GF_STROKE_TEXT, x, y, .colour = colour, .layout = layout };

  g_array_append_val (self->strokes, stroke);
}

void
gf_page_block_add_box (GfPageBlock *self, guint32 colour, double x, double y, double width,
                       double height)
{
  GfStroke stroke = { GF_STROKE_BOX, x, y, width, height, colour };

  /* Behind any text. */
  g_array_prepend_val (self->strokes, stroke);
}

void
gf_page_block_add_badge (GfPageBlock *self, PangoContext *context, guint model, double x, double y,
                         double size)
{
  const char text[] = { gf_model_letter (model), '\0' };
  PangoLayout *letter = gf_type_set (context, (GfType){ 0.68 * size, .bold = TRUE }, text, -1);
  GfStroke disc = { GF_STROKE_DISC, x, y, size, size, gf_model_get_colour (model) };
  PangoRectangle ink;

  pango_layout_get_extents (letter, &ink, NULL);
  g_array_append_val (self->strokes, disc);
  gf_page_block_add_text (self, letter, gf_model_get_letter_colour (model),
                          x + size / 2 - pango_units_to_double (ink.x + ink.width / 2),
                          y + size / 2 - pango_units_to_double (ink.y + ink.height / 2));
}

void
gf_page_block_add_block (GfPageBlock *self, const GfPageBlock *other, double x, double y)
{
  for (guint i = 0; i < other->strokes->len; i++)
    {
      GfStroke stroke = g_array_index (other->strokes, GfStroke, i);

      stroke.x += x;
      stroke.y += y;
      if (stroke.layout != NULL)
        g_object_ref (stroke.layout);
      g_array_append_val (self->strokes, stroke);
    }
}

static void
draw_stroke (const GfStroke *stroke, cairo_t *cr)
{
  cairo_set_source_rgb (cr, (stroke->colour >> 16) / 255.0, (stroke->colour >> 8 & 0xff) / 255.0,
                        (stroke->colour & 0xff) / 255.0);
  cairo_new_path (cr);
  switch (stroke->kind)
    {
    case GF_STROKE_TEXT:
      cairo_move_to (cr, 0, 0);
      if (stroke->line != NULL)
        pango_cairo_show_layout_line (cr, stroke->line);
      else
        pango_cairo_show_layout (cr, stroke->layout);
      break;
    case GF_STROKE_BOX:
      cairo_rectangle (cr, 0, 0, stroke->width, stroke->height);
      cairo_fill (cr);
      break;
    case GF_STROKE_DISC:
      cairo_arc (cr, stroke->width / 2, stroke->width / 2, stroke->width / 2, 0, 2 * G_PI);
      cairo_fill (cr);
      break;
    case GF_STROKE_FIGURE:
      gf_plot_paint (stroke->figure->plot, cr, stroke->figure->width, stroke->figure->height,
                     stroke->figure->options);
      break;
    }
}

void
gf_page_block_draw (const GfPageBlock *self, cairo_t *cr, double x, double y)
{
  for (guint i = 0; i < self->strokes->len; i++)
    {
      const GfStroke *stroke = &g_array_index (self->strokes, GfStroke, i);

      cairo_save (cr);
      cairo_translate (cr, x + stroke->x, y + stroke->y);
      draw_stroke (stroke, cr);
      cairo_restore (cr);
    }
}
