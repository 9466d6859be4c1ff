/* A table as blocks, one for each line of each slice. */
#include "export/gf-page-block.h"
#include "export/gf-slices.h"

#define TYPE_SIZE 8.5
#define CAPTION_SIZE 7.0
#define PADDING 3.0
#define BADGE 11.0
#define TALLEST_CELL 300.0

typedef struct
{
  PangoContext *context;
  const GfTabular *table;
  double digit;
} Setting;

static double
measure (const char *text, gboolean strong, gpointer context)
{
  g_autoptr (PangoLayout) layout =
      gf_type_set (context, (GfType){ TYPE_SIZE, .bold = strong }, text, -1);

  return gf_layout_get_width (layout);
}

static PangoLayout *
set_cell (const Setting *setting, GfType type, const char *text, double width, gboolean right)
{
  PangoLayout *layout = gf_type_set (setting->context, type, text, MAX (width, setting->digit));

  pango_layout_set_alignment (layout, right ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
  return gf_layout_cut (layout, TALLEST_CELL);
}

/* Sets an entry between @x and @x + @width, and returns its height. */
static double
add_entry (GfPageBlock *block, const Setting *setting, const GfLine *line, guint column, double x,
           double width)
{
  const GfEntry *entry = &line->entries[column];
  gboolean right = setting->table->numeric[column];
  double badge = entry->cell.model == 0 ? 0 : BADGE + (*entry->text != '\0' ? 3 : 0);
  double room = width - badge - entry->indent * setting->digit;
  PangoLayout *text =
      set_cell (setting, (GfType){ TYPE_SIZE, .bold = gf_entry_is_strong (entry, line) },
                entry->text, room, right);
  double used = gf_layout_get_width (text), height = gf_layout_get_height (text);
  double start = right ? x + badge + room - used : x + badge;

  if (entry->cell.model != 0)
    gf_page_block_add_badge (block, setting->context, entry->cell.model, start - badge,
                             PADDING - 1.2, BADGE);
  gf_page_block_add_text (
      block, text, entry->cell.tone != GF_TONE_PLAIN ? gf_tone_get_ink (entry->cell.tone) : GF_INK,
      x + badge, PADDING + 0.5);
  if (entry->cell.best)
    gf_page_block_add_box (block, GF_INK_BEST, start - 2.5, PADDING - 1.5, used + 5, height + 3);
  if (*entry->mark != '\0')
    gf_page_block_add_text (block, gf_type_set (setting->context, (GfType){ 6 }, entry->mark, -1),
                            GF_INK, start + used + 0.6, PADDING - 0.8);
  if (entry->caption != NULL)
    {
      PangoLayout *caption =
          set_cell (setting, (GfType){ CAPTION_SIZE }, entry->caption, width, right);

      gf_page_block_add_text (block, caption, GF_INK_FAINT, x, PADDING + height + 2.5);
      height += gf_layout_get_height (caption) + 2.5;
    }
  return height;
}

static void
fill_block (GfPageBlock *block, const Setting *setting, const GfSlice *slice, const GfLine *line)
{
  double x = GF_CELL_GAP / 2.0, height = 0;

  if (line->kind == GF_LINE_GROUP)
    height = add_entry (block, setting, line, 0, x, slice->width - GF_CELL_GAP);
  for (guint i = 0; line->kind != GF_LINE_GROUP && i < slice->n_columns; i++)
    {
      double own =
          add_entry (block, setting, line, slice->columns[i], x, slice->widths[i] - GF_CELL_GAP);

      height = MAX (height, own);
      x += slice->widths[i];
    }
  block->height = height + 2 * PADDING;
  if (line->kind == GF_LINE_GROUP)
    gf_page_block_add_box (block, GF_INK_WASH, 0, 0, slice->width, block->height);
}

static void
add_slice (GPtrArray *blocks, const Setting *setting, const GfSlice *slice, double space)
{
  guint n = setting->table->n_lines;
  const GfPageBlock *header = NULL;

  for (guint l = 0; l < n; l++)
    {
      const GfLine *line = &setting->table->lines[l];
      GfPageBlock *block = gf_page_blocks_add (blocks, l == 0 ? space : 0);
      gboolean dark = l + 1 == n || line->kind == GF_LINE_HEADER || line[1].kind == GF_LINE_TOTAL;
      double weight = l + 1 == n ? 0.8 : dark ? 0.5 : 0.25;

      fill_block (block, setting, slice, line);
      gf_page_block_add_box (block, dark ? GF_INK : GF_INK_RULE, 0, block->height, slice->width,
                             weight);
      block->height += weight;
      if (l == 0)
        gf_page_block_add_box (block, GF_INK, 0, -0.8, slice->width, 0.8);

      block->keep_with_next =
          l + 1 < n && (n <= GF_SHORT_TABLE || l < 3 || l + 3 >= n || line->kind == GF_LINE_GROUP);
      block->header = header;
      if (line->kind == GF_LINE_HEADER)
        header = block;
    }
}

void
gf_page_blocks_add_table (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part,
                          double space)
{
  Setting setting = { context, part->table, measure ("0", FALSE, context) };
  GfTextMeasurer ruler = gf_part_get_ruler (part);
  g_autoptr (GArray) slices = NULL;

  ruler.digit = setting.digit;
  ruler.measure = measure;
  ruler.data = context;
  slices = gf_slices_new (part->table, &ruler);
  for (guint s = 0; s < slices->len; s++)
    add_slice (blocks, &setting, &g_array_index (slices, GfSlice, s), s == 0 ? space : 12);
}
