/* Breaks blocks into pages, and writes those as PDF. */
#include "export/gf-page-block.h"
#include "export/gf-pages.h"

#include "base/gf-format.h"
#include "config.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

#define TOP_MARGIN 54.0
#define BOTTOM_MARGIN 62.0
#define FOOTER_DROP 20.0
#define CHAPTER_ROOM 170.0 /* A chapter does not begin on less of a page than this. */
#define DEEPEST_BOOKMARK 3
#define LONGEST_TITLE 200 /* Characters, in a footer, a bookmark or the file's properties. */

typedef struct
{
  const GfPageBlock *block;
  guint page;
  double y;
} Placement;

struct _GfPages
{
  GfNode *document; /* NULL if it is only borrowed. */
  GfPaper paper;
  PangoContext *context;
  GArray *parts;
  GPtrArray *blocks;
  GArray *placements;
  guint n_pages;
};

/* The height of the blocks that must stay with the one at @first, or its own if no page holds them.
 */
static double
measure_run (const GPtrArray *blocks, guint first, double room)
{
  const GfPageBlock *block = blocks->pdata[first];
  double own = block->height, height = own;

  if (first > 0 && ((const GfPageBlock *) blocks->pdata[first - 1])->keep_with_next)
    return own;
  if (block->heading != NULL && block->heading->level == 1)
    own = CHAPTER_ROOM;
  for (guint i = first + 1; block->keep_with_next && i < blocks->len && height <= room; i++)
    {
      block = blocks->pdata[i];
      height += block->space + block->height;
    }
  return height <= room ? MAX (height, own) : own;
}

static void
place (GfPages *self, const GfPageBlock *block, double *y)
{
  Placement placement = { block, self->n_pages - 1, TOP_MARGIN + *y };

  g_array_append_val (self->placements, placement);
  *y += block->height;
}

static void
break_pages (GfPages *self)
{
  double room = self->paper.height - TOP_MARGIN - BOTTOM_MARGIN, y = 0;

  self->n_pages = 1;
  for (guint i = 0; i < self->blocks->len; i++)
    {
      const GfPageBlock *block = self->blocks->pdata[i];

      if (y > 0 && y + block->space + measure_run (self->blocks, i, room) > room)
        {
          self->n_pages++;
          y = 0;
          if (block->header != NULL)
            place (self, block->header, &y);
        }
      else if (y > 0)
        y += block->space;
      place (self, block, &y);
    }
}

static char *
dup_title (const GfNode *document)
{
  return gf_format_printable (document->text != NULL ? document->text : "", LONGEST_TITLE);
}

static void
add_footers (GfPages *self, const GfNode *document)
{
  static const GfType type = { 7.5, GF_INK_FAINT };
  g_autofree char *title = dup_title (document);

  for (guint page = 0; page < self->n_pages; page++)
    {
      g_autofree char *number = g_strdup_printf (_ ("Page %u of %u"), page + 1, self->n_pages);
      PangoLayout *left = gf_type_set (self->context, type, title, 0.75 * GF_TEXT_WIDTH);
      PangoLayout *right = gf_type_set (self->context, type, number, -1);
      GfPageBlock *block = gf_page_blocks_add (self->blocks, 0);
      Placement placement = { block, page, self->paper.height - BOTTOM_MARGIN + FOOTER_DROP };

      gf_page_block_add_text (block, gf_layout_cut (left, 0), type.colour, 0, 0);
      gf_page_block_add_text (block, right, type.colour,
                              GF_TEXT_WIDTH - gf_layout_get_width (right), 0);
      g_array_append_val (self->placements, placement);
    }
}

static GfPages *
set_pages (const GfNode *document, int digits, GfPaper paper, GfProgress *progress, GError **error)
{
  g_autoptr (GfPages) self = g_new0 (GfPages, 1);

  self->paper = paper;
  self->context = gf_type_context_new ();
  self->parts = gf_parts_new (document, digits, GF_MEDIUM_COLUMNS);
  self->blocks = gf_page_blocks_new ();
  self->placements = g_array_new (FALSE, FALSE, sizeof (Placement));
  for (guint i = 0; i < self->parts->len;)
    {
      const GfDocumentPart *part = &g_array_index (self->parts, GfDocumentPart, i);

      if (!gf_progress_check (progress, error))
        return NULL;
      i += gf_page_blocks_add_part (self->blocks, self->context, part,
                                    i > 0 ? part[-1].kind : GF_DOCUMENT_PART_TEXT)
           - part;
    }
  break_pages (self);
  add_footers (self, document);
  return g_steal_pointer (&self);
}

GfPages *
gf_pages_new (GfNode *document, const GfOptions *options, GfProgress *progress, GError **error)
{
  GfPages *self = set_pages (document, (int) gf_options_get_number (options, &gf_param_digits),
                             gf_paper_from_options (options), progress, error);

  if (self != NULL)
    self->document = gf_node_ref (document);
  return self;
}

void
gf_pages_free (GfPages *self)
{
  g_array_unref (self->placements);
  g_ptr_array_unref (self->blocks);
  g_array_unref (self->parts);
  g_object_unref (self->context);
  g_clear_pointer (&self->document, gf_node_unref);
  g_free (self);
}

guint
gf_pages_get_n_pages (const GfPages *self)
{
  return self->n_pages;
}

void
gf_pages_draw (const GfPages *self, guint page, cairo_t *cr, double width, double height)
{
  double scale = MIN (width / self->paper.width, height / self->paper.height);

  cairo_save (cr);
  cairo_scale (cr, scale, scale);
  for (guint i = 0; i < self->placements->len; i++)
    {
      const Placement *placement = &g_array_index (self->placements, Placement, i);

      if (placement->page == page)
        gf_page_block_draw (placement->block, cr, (width / scale - GF_TEXT_WIDTH) / 2,
                            placement->y);
    }
  cairo_restore (cr);
}

static void
add_bookmarks (const GfPages *self, cairo_surface_t *surface)
{
  int parents[DEEPEST_BOOKMARK + 1] = { CAIRO_PDF_OUTLINE_ROOT };

  for (guint i = 0; i < self->placements->len; i++)
    {
      const Placement *placement = &g_array_index (self->placements, Placement, i);
      const GfDocumentPart *heading = placement->block->heading;
      g_autofree char *text = NULL;
      g_autofree char *title = NULL;
      g_autofree char *link = NULL;

      if (heading == NULL || heading->level == 0 || heading->level > DEEPEST_BOOKMARK)
        continue;
      text = gf_text_with_model (heading->text, heading->model);
      title = gf_format_printable (text, LONGEST_TITLE);
      link = g_strdup_printf ("page=%u pos=[0 %d]", placement->page + 1, (int) placement->y - 12);
      parents[heading->level] =
          cairo_pdf_surface_add_outline (surface, parents[heading->level - 1], title, link, 0);
    }
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_string_append_len (bytes, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
write_pdf (const GfNode *document, GfOutput *output, GError **error)
{
  GfPaper paper = output->paper;
  g_autoptr (GfPages) pages = set_pages (document, output->digits, paper, output->progress, error);
  g_autofree char *title = dup_title (document);
  cairo_surface_t *surface;
  cairo_status_t status;
  cairo_t *cr;

  if (pages == NULL)
    return FALSE;
  surface =
      cairo_pdf_surface_create_for_stream (append_bytes, output->bytes, paper.width, paper.height);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Goodfit " GF_VERSION);

  cr = cairo_create (surface);
  for (guint page = 0; page < pages->n_pages && !gf_progress_is_cancelled (output->progress);
       page++)
    {
      gf_pages_draw (pages, page, cr, paper.width, paper.height);
      cairo_show_page (cr);
    }
  if (!gf_progress_is_cancelled (output->progress))
    add_bookmarks (pages, surface);
  status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_finish (surface);
  status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, GF_ERROR, GF_ERROR_WRITE, _ ("The pages could not be drawn: %s."),
                 cairo_status_to_string (status));
  return status == CAIRO_STATUS_SUCCESS;
}

const GfWriter gf_writer_pdf = { "pdf", N_ ("PDF"), "application/pdf", write_pdf };
