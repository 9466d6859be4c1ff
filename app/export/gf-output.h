/* What a writer writes into, and the document as the flat list of parts that it writes from. */
#pragma once

#include "export/gf-slices.h"
#include "export/gf-writer.h"
#include "plot/gf-plot-export.h"

typedef struct
{
  const char *id;
  double width, height; /* In points. */
} GfPaper;

GfPaper gf_paper_from_options (const GfOptions *options);

struct _GfOutput
{
  GString *bytes;
  int digits;
  GfPaper paper;
  GfProgress *progress;
  char *folder;      /* The name of the folder for figures: letters, digits and hyphens. */
  GHashTable *files; /* What goes into it, by name. */
};

/* The width of a page's text, in points: 17 cm, which suits A4 and Letter alike. */
#define GF_TEXT_WIDTH 482.0
#define GF_COLUMN_GAP 16.0
#define GF_COLUMN_WIDTH ((GF_TEXT_WIDTH - GF_COLUMN_GAP) / 2)

/* The width of a digit in a table, and the gap between its columns: near enough for any format. */
#define GF_DIGIT_WIDTH 4.8
#define GF_CELL_GAP 10

/* In lines: a table no longer than this is kept on one page. */
#define GF_SHORT_TABLE 14

typedef struct
{
  GfPlot *plot;
  const char *title;   /* "Figure 2. Residuals.", in bold before the caption; or NULL. */
  const char *caption; /* Or NULL. */
  GfOptions *options;
  double width, height; /* In points. */
  GBytes *image;        /* After gf_parts_render (). */
} GfFigure;

typedef enum
{
  GF_DOCUMENT_PART_HEADING, /* Level 0 is the document's title. */
  GF_DOCUMENT_PART_LABEL,   /* The title of a table, which is no part of the outline. */
  GF_DOCUMENT_PART_CAPTION, /* Goes with the heading or label before it. */
  GF_DOCUMENT_PART_TEXT,
  GF_DOCUMENT_PART_NOTE,
  GF_DOCUMENT_PART_CALLOUT,
  GF_DOCUMENT_PART_CODE,
  GF_DOCUMENT_PART_TABLE,
  GF_DOCUMENT_PART_FIGURE,

  /* Round and between two columns of parts, which fit side by side on one page. */
  GF_DOCUMENT_PART_LEFT,
  GF_DOCUMENT_PART_RIGHT,
  GF_DOCUMENT_PART_END,
} GfDocumentPartKind;

typedef struct
{
  GfDocumentPartKind kind;
  const char *text;
  const char *lead; /* The bold words that open a callout. */
  guint level;
  guint model;
  GfTone tone;
  GfTabular *table;

  /* Of a numbered label or figure: its title, which it owns, and the number within that. */
  char *numbered;
  guint number;
  GfFigure figure;
  gboolean in_column;
  gboolean leads_on; /* Words that introduce the next part, and so stay on its page. */
  gboolean has_note; /* A table whose note must stay with its last row. */
} GfDocumentPart;

static inline double
gf_part_get_width (const GfDocumentPart *part)
{
  return part->in_column ? GF_COLUMN_WIDTH : GF_TEXT_WIDTH;
}

/* For a table. It is widened to one of a few widths, so that a page's right edge is not ragged. */
GfTextMeasurer gf_part_get_ruler (const GfDocumentPart *part);

/* Roughly, in points: what must fit on a page for @part to stay with all that it leads on to. */
double gf_part_estimate_room (const GfDocumentPart *part);

/* What a format can show, besides words and tables. */
typedef enum
{
  GF_MEDIUM_TEXT,
  GF_MEDIUM_FIGURES,
  GF_MEDIUM_COLUMNS, /* Figures too. */
} GfMedium;

/* An array of GfDocumentPart, which lend from @document. */
GArray *gf_parts_new (const GfNode *document, int digits, GfMedium medium);

/* Gives every figure its image, on all cores. */
gboolean gf_parts_render (GArray *parts, const GfPlotFormat *format, GfProgress *progress,
                          GError **error);

/* Puts the image of @figure in the folder, and returns its path from the report. */
char *gf_output_add_file (GfOutput *self, const GfFigure *figure, const GfPlotFormat *format);

/* Colours on paper, as 0xRRGGBB. */
#define GF_INK 0x1f2328
#define GF_INK_FAINT 0x59636e
#define GF_INK_RULE 0xd1d9e0
#define GF_INK_WASH 0xf4f6f8
#define GF_INK_BEST 0xdcf2e3
guint32 gf_tone_get_ink (GfTone tone);
guint32 gf_tone_get_wash (GfTone tone);
guint32 gf_model_get_colour (guint model);
guint32 gf_model_get_letter_colour (guint model);
