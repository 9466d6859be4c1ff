/* Headings, paragraphs, callouts and figures as bands. */
#include "export/gf-band.h"

#define TALLEST_BOX 300.0
#define BOX_PADDING 6.0

static const GfType body_type = { 9.5, GF_INK };
static const GfType note_type = { 7.5, GF_INK_FAINT };

/* Takes over @layout, and gives each of its lines a band. Returns the first. */
static GfBand *
add_lines (GPtrArray *bands, PangoLayout *layout, guint32 colour, double x, double space,
           gboolean keep_with_next)
{
  guint first = bands->len;
  int remaining = pango_layout_get_line_count (layout);

  for (GSList *line = pango_layout_get_lines_readonly (layout); line != NULL; line = line->next)
    {
      GfBand *band = gf_bands_add (
          bands,
          bands->len == first ? space : pango_units_to_double (pango_layout_get_spacing (layout)));
      GfStroke stroke = { GF_STROKE_TEXT, x, .colour = colour, .layout = g_object_ref (layout),
                          .line = line->data };
      PangoRectangle extents;

      pango_layout_line_get_extents (line->data, NULL, &extents);
      stroke.y = pango_units_to_double (-extents.y);
      g_array_append_val (band->strokes, stroke);
      band->height = pango_units_to_double (extents.height);

      /* Neither the first line nor the last stands alone on a page. */
      remaining--;
      band->keep_with_next =
          keep_with_next || remaining == 1 || (remaining > 0 && bands->len == first + 1);
    }
  g_object_unref (layout);
  return bands->pdata[first];
}

static void
add_paragraph (GPtrArray *bands, PangoContext *context, GfType type, const GfPart *part,
               double space, gboolean keep_with_next)
{
  add_lines (bands, gf_type_set (context, type, part->text, gf_part_get_width (part)), type.colour,
             0, space, keep_with_next);
}

static void
add_heading (GPtrArray *bands, PangoContext *context, const GfPart *part, gboolean follows_heading)
{
  static const double sizes[] = { 21, 14.5, 11.5, 10, 9.5 };
  static const double spaces[] = { 0, 28, 18, 13, 12 };
  guint level = part->kind == GF_PART_LABEL ? 4 : MIN (part->level, 3);
  GfType type = { sizes[level], GF_INK, .bold = TRUE };
  double indent = part->model != 0 ? 1.65 * type.size : 0;
  GfBand *first =
      add_lines (bands, gf_type_set (context, type, part->text, gf_part_get_width (part) - indent),
                 GF_INK, indent, follows_heading && level > 1 ? 8 : spaces[level], TRUE);

  if (part->kind == GF_PART_HEADING)
    first->heading = part;
  if (part->model != 0)
    gf_band_add_badge (first, context, part->model, 0, first->height / 2 - 0.68 * type.size,
                       1.25 * type.size);
  if (level == 1)
    {
      GfBand *rule = gf_bands_add (bands, 4);

      gf_band_add_box (rule, GF_INK_RULE, 0, 0, gf_part_get_width (part), 0.8);
      rule->height = 2;
      rule->keep_with_next = TRUE;
    }
}

/* Takes over @layout. Text too tall for a box goes without, so that it can cross a page. */
static void
add_boxed (GPtrArray *bands, const GfPart *part, PangoLayout *layout, guint32 edge, guint32 wash,
           double space)
{
  double height = gf_layout_get_height (layout) + 2 * BOX_PADDING;
  GfBand *band;

  if (height > TALLEST_BOX)
    {
      add_lines (bands, layout, GF_INK, 2 * BOX_PADDING, space, FALSE);
      return;
    }
  band = gf_bands_add (bands, space);
  band->height = height;
  gf_band_add_text (band, layout, GF_INK, 2 * BOX_PADDING, BOX_PADDING + 0.5);
  gf_band_add_box (band, edge, 0, 0, 2.5, height);
  gf_band_add_box (band, wash, 0, 0, gf_part_get_width (part), height);
}

static void
add_callout (GPtrArray *bands, PangoContext *context, const GfPart *part)
{
  g_autofree char *text = g_strjoin (" ", part->lead, part->text, NULL);
  PangoLayout *layout =
      gf_type_set (context, body_type, text, gf_part_get_width (part) - 4 * BOX_PADDING);
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->end_index = strlen (part->lead);
  pango_attr_list_insert (pango_layout_get_attributes (layout), bold);
  pango_layout_context_changed (layout);
  add_boxed (bands, part, layout, gf_tone_get_ink (part->tone), gf_tone_get_wash (part->tone), 7);
}

static void
add_figure (GPtrArray *bands, PangoContext *context, const GfPart *part)
{
  const GfFigure *figure = &part->figure;
  GfBand *band = gf_bands_add (bands, 12);
  double x = (gf_part_get_width (part) - figure->width) / 2;
  GfStroke stroke = { GF_STROKE_FIGURE, x, .figure = figure };

  g_array_append_val (band->strokes, stroke);
  band->height = figure->height;
  if (figure->caption != NULL)
    {
      PangoLayout *caption =
          gf_type_set (context, note_type, figure->caption, figure->width - BOX_PADDING);

      gf_band_add_text (band, caption, note_type.colour, x + BOX_PADDING, band->height + 1);
      band->height += gf_layout_get_height (caption) + 1;
    }
}

/* Stacks the parts that follow @edge into @band, and returns the edge that ends them. */
static const GfPart *
add_column (GfBand *band, PangoContext *context, const GfPart *edge, double x)
{
  g_autoptr (GPtrArray) pieces = gf_bands_new ();
  const GfPart *part = edge + 1;
  double y = 0;

  while (part->in_column)
    part = gf_bands_add_part (pieces, context, part, part[-1].kind);
  for (guint i = 0; i < pieces->len; i++)
    {
      const GfBand *piece = pieces->pdata[i];

      y += i > 0 ? piece->space : 0;
      gf_band_add_band (band, piece, x, y);
      band->heading = band->heading != NULL ? band->heading : piece->heading;
      y += piece->height;
    }
  band->height = MAX (band->height, y);
  return part;
}

static const GfPart *
add_columns (GPtrArray *bands, PangoContext *context, const GfPart *left, double space)
{
  GfBand *band = gf_bands_add (bands, space);
  const GfPart *right = add_column (band, context, left, 0);

  return add_column (band, context, right, GF_COLUMN_WIDTH + GF_COLUMN_GAP) + 1;
}

const GfPart *
gf_bands_add_part (GPtrArray *bands, PangoContext *context, const GfPart *part, GfPartKind before)
{
  guint first = bands->len;

  switch (part->kind)
    {
    case GF_PART_HEADING:
    case GF_PART_LABEL:
      add_heading (bands, context, part, before == GF_PART_HEADING);
      break;
    case GF_PART_CAPTION:
      add_paragraph (bands, context, (GfType){ 9, GF_INK_FAINT }, part, 3, TRUE);
      break;
    case GF_PART_TEXT:
      add_paragraph (bands, context, body_type, part, 7, FALSE);
      break;
    case GF_PART_NOTE:
      if (before == GF_PART_TABLE)
        ((GfBand *) bands->pdata[bands->len - 1])->keep_with_next = TRUE;
      add_paragraph (bands, context, note_type, part, before == GF_PART_NOTE ? 2 : 4, FALSE);
      break;
    case GF_PART_CALLOUT:
      add_callout (bands, context, part);
      break;
    case GF_PART_CODE:
      add_boxed (bands, part,
                 gf_type_set (context, (GfType){ 8, .fixed = TRUE }, part->text,
                              gf_part_get_width (part) - 4 * BOX_PADDING),
                 GF_INK_WASH, GF_INK_WASH, before == GF_PART_NOTE ? 3 : 7);
      break;
    case GF_PART_TABLE:
      gf_bands_add_table (bands, context, part, before <= GF_PART_CAPTION ? 5 : 10);
      break;
    case GF_PART_FIGURE:
      add_figure (bands, context, part);
      break;
    default:
      return add_columns (bands, context, part, before <= GF_PART_CAPTION ? 8 : 14);
    }
  for (guint i = first; part->leads_on && i < bands->len; i++)
    ((GfBand *) bands->pdata[i])->keep_with_next = TRUE;
  return part + 1;
}
