/* A document set as numbered pages, for a PDF file or a printer. One thread at a time may use it.
 */
#pragma once

#include "base/gf-progress.h"
#include "doc/gf-node.h"

#include <cairo.h>

typedef struct _GfPages GfPages;

/* Takes a reference to @document. Reads the digits and the paper from @options. */
GfPages *gf_pages_new (GfNode *document, const GfOptions *options, GfProgress *progress,
                       GError **error);
void gf_pages_free (GfPages *self);

guint gf_pages_get_n_pages (const GfPages *self);

/* Draws a page, centred and shrunk if need be, on a sheet of this size in the units of @cr. */
void gf_pages_draw (const GfPages *self, guint page, cairo_t *cr, double width, double height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPages, gf_pages_free)
