/* The small buttons of a heading or a card, and the heading itself. They act on whichever node
 * gf_presenter_get_node () finds from them. */
#pragma once

#include "ui/document/gf-presenter.h"

/* A box that gf_tools_update () fills with the buttons that a node calls for: one that explains it
 * and its columns, rows or fields, and one that copies its sentence. */
GtkWidget *gf_tools_new (void);
void gf_tools_update (GtkWidget *tools, const GfNode *node, gboolean offer_sentence);

/* A flat menu button that shows @icon and is named @label. */
GtkWidget *gf_tool_menu_new (const char *icon, const char *label);

/* A badge, a title with the CSS @style, a caption, and @tools. */
GtkWidget *gf_heading_new (const char *style, GtkWidget *tools);
void gf_heading_update (GtkWidget *heading, const GfNode *node);

void gf_copy_sentence (GtkWidget *widget, const char *sentence);

extern const GfPresenter gf_presenter_form;
