/* A printed document as a column of blocks: strips that a page break never divides. */
#pragma once

#include "export/gf-output.h"

#include <pango/pangocairo.h>

typedef enum
{
  GF_STROKE_TEXT,
  GF_STROKE_BOX,
  GF_STROKE_DISC,
  GF_STROKE_FIGURE,
} GfStrokeKind;

typedef struct
{
  GfStrokeKind kind;
  double x, y, width, height; /* In points, from the block's corner. */
  guint32 colour;
  PangoLayout *layout;
  PangoLayoutLine *line; /* NULL for the whole layout; else only this, with its baseline at y. */
  const GfFigure *figure;
} GfStroke;

typedef struct _GfPageBlock GfPageBlock;

struct _GfPageBlock
{
  double space; /* Above it, except at the top of a page. */
  double height;
  gboolean keep_with_next;
  const GfPageBlock *header;     /* Repeated if it opens a page; or NULL. */
  const GfDocumentPart *heading; /* The heading that it begins, or NULL. */
  GArray *strokes;
};

typedef struct
{
  double size;
  guint32 colour;
  gboolean bold;
  gboolean fixed;
} GfType;

/* A context that measures in points, and that any one thread at a time may use. */
PangoContext *gf_type_context_new (void);

/* @text wrapped to @width, or on one line if that is negative. */
PangoLayout *gf_type_set (PangoContext *context, GfType type, const char *text, double width);

/* Drops text from the end until @layout is one line or no taller than @height, and returns it. */
PangoLayout *gf_layout_cut (PangoLayout *layout, double height);
double gf_layout_get_width (PangoLayout *layout);
double gf_layout_get_height (PangoLayout *layout);

GPtrArray *gf_page_blocks_new (void);
GfPageBlock *gf_page_blocks_add (GPtrArray *blocks, double space);

/* Takes over @layout. */
void gf_page_block_add_text (GfPageBlock *self, PangoLayout *layout, guint32 colour, double x,
                             double y);
void gf_page_block_add_box (GfPageBlock *self, guint32 colour, double x, double y, double width,
                            double height);
void gf_page_block_add_badge (GfPageBlock *self, PangoContext *context, guint model, double x,
                              double y, double size);
void gf_page_block_add_block (GfPageBlock *self, const GfPageBlock *other, double x, double y);
void gf_page_block_draw (const GfPageBlock *self, cairo_t *cr, double x, double y);

/* Typesets @part as further blocks, and with it any columns that it opens. Returns the part after
 * those. @before is the kind of the part before. */
const GfDocumentPart *gf_page_blocks_add_part (GPtrArray *blocks, PangoContext *context,
                                               const GfDocumentPart *part,
                                               GfDocumentPartKind before);
void gf_page_blocks_add_table (GPtrArray *blocks, PangoContext *context, const GfDocumentPart *part,
                               double space);
