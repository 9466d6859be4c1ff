/* A writer turns a document into one file format. The root's title is the document's. */
#pragma once

#include "base/gf-source.h"
#include "doc/gf-node.h"

typedef struct _GfOutput GfOutput;

typedef struct
{
  const char *id;    /* Also the extension of its files: never renamed, never translated. */
  const char *title; /* Marked with N_ (). */
  const char *mime_type;
  gboolean (*write) (const GfNode *document, GfOutput *output, GError **error);
} GfWriter;

extern const GfWriter gf_writer_text; /* For a terminal: no figures. */
extern const GfWriter gf_writer_json; /* The keyed nodes. */
extern const GfWriter gf_writer_csv;  /* The tables and field lists, at full precision. */

extern const GfWriter gf_writer_pdf;
extern const GfWriter gf_writer_docx;
extern const GfWriter gf_writer_html;
extern const GfWriter gf_writer_markdown;
extern const GfWriter gf_writer_latex;

/* The formats of a report, PDF first, ended by NULL. */
extern const GfWriter *const gf_report_writers[];

/* The options that writers read: the significant digits of numbers, which the window reads too,
 * and the size of pages. */
extern const GfParam gf_param_digits;
extern const GfParam gf_param_paper;

/* The format of report that the extension of @path names; else GF_ERROR_USAGE, which lists them. */
const GfWriter *gf_writer_find_for_report (const char *path, GError **error);

/* The document as text, from a writer that makes text and no further files. */
char *gf_writer_to_text (const GfWriter *writer, const GfNode *document, const GfOptions *options);

/* Writes as gf_file_write () does. Markdown and LaTeX keep their figures in a folder beside
 * it. Safe on any thread. */
gboolean gf_writer_save (const GfWriter *writer, const GfNode *document, const GfOptions *options,
                         const char *path, const GfSource *origin, GfProgress *progress,
                         GError **error);
