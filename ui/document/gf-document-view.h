/* The one widget that shows a document: a scrolling page of blocks that arrive one at a time.
 *
 * Signal: "option-changed" (const char *id, const char *value), when the user moves a control.
 * Signal: "blocks-changed", when what it shows has.
 * Buttons activate the GActions that their nodes name. */
#pragma once

#include "doc/gf-node.h"

#include <adwaita.h>

typedef struct _GfEngine GfEngine;
typedef struct _GfSelection GfSelection;

#define GF_TYPE_DOCUMENT_VIEW (gf_document_view_get_type ())
G_DECLARE_FINAL_TYPE (GfDocumentView, gf_document_view, GF, DOCUMENT_VIEW, GtkWidget)

/* Plots need the engine and the selection; both may be NULL for documents that hold none. */
GtkWidget *gf_document_view_new (GfEngine *engine, GfSelection *selection);

/* Reads the digits from @options, and shows the blocks again if they have changed. */
void gf_document_view_set_options (GfDocumentView *self, const GfOptions *options);

/* For a dialog or a bar: no margins and no scrolling, and as tall as its content. */
void gf_document_view_set_embedded (GfDocumentView *self, gboolean embedded);

/* Blocks are named by the ids of their views, and stand in the order in which they are first named:
 * so begin by marking each as pending, in registry order. */

/* The block is being built. What it shows turns stale, and a spinner appears if the wait lasts. */
void gf_document_view_set_pending (GfDocumentView *self, const char *id);

/* Shows @block, keeping the scroll position, the focus and what is unfolded. NULL shows nothing.
 * It takes a new reference, and giving the same block again costs nothing. */
void gf_document_view_set_block (GfDocumentView *self, const char *id, GfNode *block);

/* Shows @message in the place of the block. */
void gf_document_view_set_error (GfDocumentView *self, const char *id, const char *message);

/* Empties every block at once, as when another file is opened. */
void gf_document_view_clear (GfDocumentView *self);

/* Scrolls to the plot, unfolding what hides it; if it is not there yet, when it arrives. */
void gf_document_view_show_plot (GfDocumentView *self, const char *plot_id);

typedef struct
{
  const char *id, *title; /* Of its block, and lent until that changes. */
  gboolean is_current;    /* The block at the top of the screen is it, or follows it. */
} GfHeading;

/* A GfHeading for the top of the page, and for each further block that has a title. */
GArray *gf_document_view_list_headings (GfDocumentView *self);

/* Scrolls the block to the top of the screen. */
void gf_document_view_jump (GfDocumentView *self, const char *id);
