/* Headings, paragraphs, callouts and figures as blocks. */
#include "export/gf-page-block.h"

#define TALLEST_BOX 300.0
#define BOX_PADDING 6.0

static const GfType body_type = { 9.5, GF_INK };
static const GfType figure_type = { 8, GF_INK };
static const GfType note_type = { 7.5, GF_INK_FAINT };

/* Takes over @layout, and gives each of its lines a block. Returns the first. */
static GfPageBlock *
add_lines (GPtrArray *blocks, PangoLayout *layout, guint32 colour, double x, double space,
           gboolean keep_with_next)
{
  guint first = blocks->len;
  int remaining = pango_layout_get_line_count (layout);

  for (GSList *line = pango_layout_get_lines_readonly (layout); line != NULL; line = line->next)
    {
      GfPageBlock *block = gf_page_blocks_add (
          blocks,
          blocks->len == first ? space : pango_units_to_double (pango_layout_get_spacing (layout)));
      GfStroke stroke = { GF_STROKE_TEXT, x, .colour = colour, .layout = g_object_ref (layout),
                          .line = line->data };
      PangoRectangle extents;

      pango_layout_line_get_extents (line->data, NULL, &extents);
      stroke.y = pango_units_to_double (-extents.y);
      g_array_append_val (block->strokes, stroke);
      block->height = pango_units_to_double (extents.height);

      /* Neither the first line nor the last stands alone on a page. */
      remaining--;
      block->keep_with_next =
          keep_with_next || remaining == 1 || (remaining > 0 && blocks->len == first + 1);
    }
  g_object_unref (layout);
  return blocks->pdata[first];
}

static void
add_paragraph (GPtrArray *blocks, PangoContext *context, GfType type, const GfDocumentPart *part,
               double space, gboolean keep_with_next)
{
  add_lines (blocks, gf_type_set (context, type, part->text, gf_part_get_width (part)), type.colour,
             0, space, keep_with_next);
}

static void
add_heading (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part,
             gboolean follows_heading)
{
  static const double sizes[] = { 21, 14.5, 11.5, 10, 9.5 };
  static const double spaces[] = { 0, 28, 18, 13, 12 };
  guint level = part->kind == GF_DOCUMENT_PART_LABEL ? 4 : MIN (part->level, 3);
  GfType type = { sizes[level], GF_INK, .bold = TRUE };
  double indent = part->model != 0 ? 1.65 * type.size : 0;
  GfPageBlock *first =
      add_lines (blocks, gf_type_set (context, type, part->text, gf_part_get_width (part) - indent),
                 GF_INK, indent, follows_heading && level > 1 ? 8 : spaces[level], TRUE);

  if (part->kind == GF_DOCUMENT_PART_HEADING)
    first->heading = part;
  if (part->model != 0)
    gf_page_block_add_badge (first, context, part->model, 0, first->height / 2 - 0.68 * type.size,
                             1.25 * type.size);
  if (level == 1)
    {
      GfPageBlock *rule = gf_page_blocks_add (blocks, 4);

      gf_page_block_add_box (rule, GF_INK_RULE, 0, 0, gf_part_get_width (part), 0.8);
      rule->height = 2;
      rule->keep_with_next = TRUE;
    }
}

/* Takes over @layout. Text too tall for a box goes without, so that it can cross a page. */
static void
add_boxed (GPtrArray *blocks, const GfDocumentPart *part, PangoLayout *layout, guint32 edge,
           guint32 wash, double space)
{
  double height = gf_layout_get_height (layout) + 2 * BOX_PADDING;
  GfPageBlock *block;

  if (height > TALLEST_BOX)
    {
      add_lines (blocks, layout, GF_INK, 2 * BOX_PADDING, space, FALSE);
      return;
    }
  block = gf_page_blocks_add (blocks, space);
  block->height = height;
  gf_page_block_add_text (block, layout, GF_INK, 2 * BOX_PADDING, BOX_PADDING + 0.5);
  gf_page_block_add_box (block, edge, 0, 0, 2.5, height);
  gf_page_block_add_box (block, wash, 0, 0, gf_part_get_width (part), height);
}

/* @lead in bold, and then any @rest. */
static PangoLayout *
set_with_lead (PangoContext *context, GfType type, const char *lead, const char *rest, double width)
{
  g_autofree char *text = g_strjoin (*lead != '\0' ? " " : "", lead, rest, NULL);
  PangoLayout *layout = gf_type_set (context, type, text, width);
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->end_index = strlen (lead);
  pango_attr_list_insert (pango_layout_get_attributes (layout), bold);
  pango_layout_context_changed (layout);
  return layout;
}

static void
add_callout (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part)
{
  PangoLayout *layout = set_with_lead (context, body_type, part->lead, part->text,
                                       gf_part_get_width (part) - 4 * BOX_PADDING);

  add_boxed (blocks, part, layout, gf_tone_get_ink (part->tone), gf_tone_get_wash (part->tone), 7);
}

static void
add_figure (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part)
{
  const GfFigure *figure = &part->figure;
  GfPageBlock *block = gf_page_blocks_add (blocks, 12);
  double x = (gf_part_get_width (part) - figure->width) / 2;
  GfStroke stroke = { GF_STROKE_FIGURE, x, .figure = figure };

  g_array_append_val (block->strokes, stroke);
  block->height = figure->height;
  if (figure->title != NULL || figure->caption != NULL)
    {
      PangoLayout *caption =
          set_with_lead (context, figure_type, figure->title != NULL ? figure->title : "",
                         figure->caption, figure->width - BOX_PADDING);

      gf_page_block_add_text (block, caption, figure_type.colour, x + BOX_PADDING,
                              block->height + 1);
      block->height += gf_layout_get_height (caption) + 1;
    }
}

/* Stacks the parts that follow @edge into @block, and returns the edge that ends them. */
static const GfDocumentPart *
add_column (GfPageBlock *block, PangoContext *context, const GfDocumentPart *edge, double x)
{
  g_autoptr (GPtrArray) pieces = gf_page_blocks_new ();
  const GfDocumentPart *part = edge + 1;
  double y = 0;

  while (part->in_column)
    part = gf_page_blocks_add_part (pieces, context, part, part[-1].kind);
  for (guint i = 0; i < pieces->len; i++)
    {
      const GfPageBlock *piece = pieces->pdata[i];

      y += i > 0 ? piece->space : 0;
      gf_page_block_add_block (block, piece, x, y);
      block->heading = block->heading != NULL ? block->heading : piece->heading;
      y += piece->height;
    }
  block->height = MAX (block->height, y);
  return part;
}

static const GfDocumentPart *
add_columns (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *left, double space)
{
  GfPageBlock *block = gf_page_blocks_add (blocks, space);
  const GfDocumentPart *right = add_column (block, context, left, 0);

  return add_column (block, context, right, GF_COLUMN_WIDTH + GF_COLUMN_GAP) + 1;
}

const GfDocumentPart *
gf_page_blocks_add_part (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part,
                         GfDocumentPartKind before)
{
  guint first = blocks->len;

  switch (part->kind)
    {
    case GF_DOCUMENT_PART_HEADING:
    case GF_DOCUMENT_PART_LABEL:
      add_heading (blocks, context, part, before == GF_DOCUMENT_PART_HEADING);
      break;
    case GF_DOCUMENT_PART_CAPTION:
      add_paragraph (blocks, context, (GfType){ 9, GF_INK_FAINT }, part, 3, TRUE);
      break;
    case GF_DOCUMENT_PART_TEXT:
      add_paragraph (blocks, context, body_type, part, 7, FALSE);
      break;
    case GF_DOCUMENT_PART_NOTE:
      if (before == GF_DOCUMENT_PART_TABLE)
        ((GfPageBlock *) blocks->pdata[blocks->len - 1])->keep_with_next = TRUE;
      add_paragraph (blocks, context, note_type, part, before == GF_DOCUMENT_PART_NOTE ? 2 : 4,
                     FALSE);
      break;
    case GF_DOCUMENT_PART_CALLOUT:
      add_callout (blocks, context, part);
      break;
    case GF_DOCUMENT_PART_CODE:
      add_boxed (blocks, part,
                 gf_type_set (context, (GfType){ 8, .fixed = TRUE }, part->text,
                              gf_part_get_width (part) - 4 * BOX_PADDING),
                 GF_INK_WASH, GF_INK_WASH, before == GF_DOCUMENT_PART_NOTE ? 3 : 7);
      break;
    case GF_DOCUMENT_PART_TABLE:
      gf_page_blocks_add_table (blocks, context, part, before <= GF_DOCUMENT_PART_CAPTION ? 5 : 10);
      break;
    case GF_DOCUMENT_PART_FIGURE:
      add_figure (blocks, context, part);
      break;
    default:
      return add_columns (blocks, context, part, before <= GF_DOCUMENT_PART_CAPTION ? 8 : 14);
    }
  for (guint i = first; part->leads_on && i < blocks->len; i++)
    ((GfPageBlock *) blocks->pdata[i])->keep_with_next = TRUE;
  return part + 1;
}
