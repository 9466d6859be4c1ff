/* Turns nodes into widgets. When a block is replaced its widgets are kept and given the new nodes,
 * which is quick and leaves focus, scrolling and folds as they were. */
#pragma once

#include "doc/gf-node-private.h"
#include "ui/document/gf-document-view.h"
#include "ui/document/gf-param-control.h"

/* What the widgets of one page share. It outlives them. */
typedef struct
{
  GfEngine *engine;
  GfSelection *selection;
  int digits;
  GfParamFunc option_changed;
  gpointer data;
} GfStage;

typedef struct
{
  GtkWidget *(*create) (const GfStage *stage, const GfNode *node);
  void (*update) (GtkWidget *widget, const GfStage *stage, const GfNode *node);
} GfPresenter;

extern const GfPresenter gf_presenter_section;
extern const GfPresenter gf_presenter_grid;
extern const GfPresenter gf_presenter_details;
extern const GfPresenter gf_presenter_figure;
extern const GfPresenter gf_presenter_callout;
extern const GfPresenter gf_presenter_findings;
extern const GfPresenter gf_presenter_tiles;
extern const GfPresenter gf_presenter_tile;
extern const GfPresenter gf_presenter_table;

typedef enum
{
  GF_SHOW_CONTROLS = 1 << 0, /* Controls and buttons, with neighbours sharing a line. */
  GF_SHOW_CONTENT = 1 << 1,
  GF_SHOW_FIELDS = 1 << 2, /* As tiles. */
  GF_SHOW_ALL = GF_SHOW_CONTROLS | GF_SHOW_CONTENT,
} GfShow;

/* Makes the children of @container, a GtkBox or a GfFlow, show those of @node. It is hidden if
 * there are none. */
void gf_present_children (GtkWidget *container, const GfStage *stage, const GfNode *node,
                          GfShow show);

/* The node that @widget, or the nearest ancestor that shows one, is showing. */
GfNode *gf_presenter_get_node (GtkWidget *widget);

/* A label for plain text that wraps and has the CSS @style, which may be NULL. */
GtkWidget *gf_prose_new (const char *style);

/* Hides the label if @text is NULL. */
void gf_prose_set (GtkWidget *label, const char *text);

/* Gives @widget the CSS class of @tone. */
void gf_tone_apply (GtkWidget *widget, GfTone tone);
void gf_style_set (GtkWidget *widget, const char *style, gboolean on);
