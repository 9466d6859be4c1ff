/* The frame of the dialogs that edit the data: a title, Cancel, a button that applies, and fields
 * above a line for what is wrong. It closes by itself if the table is replaced beneath it. */
#pragma once

#include "engine/gf-engine.h"

#include <adwaita.h>

#define GF_TYPE_EDITOR (gf_editor_get_type ())
G_DECLARE_FINAL_TYPE (GfEditor, gf_editor, GF, EDITOR, AdwWindow)

/* Returns TRUE to close the dialog; an error is shown in it. */
typedef gboolean (*GfApplyFunc) (GfEngine *engine, gpointer data, GError **error);

/* Over the window that holds @parent. @data lives as long as the dialog and all its widgets. */
GfEditor *gf_editor_new (GtkWidget *parent, GfEngine *engine, const char *title,
                         const char *apply_label, GfApplyFunc apply, gpointer data,
                         GDestroyNotify free_data);

void gf_editor_add (GfEditor *self, GtkWidget *widget);

/* For a list, which scrolls once it is taller than a small screen allows. */
void gf_editor_add_scrolling (GfEditor *self, GtkWidget *widget);

/* Each of these lends the widget that it adds. */
GtkLabel *gf_editor_add_hint (GfEditor *self, const char *text);
GtkEditable *gf_editor_add_entry (GfEditor *self, const char *label, const char *text);

/* Tries the @steps in the background, on at most @most_rows of the table. @show gets the result
 * and the dialog's data; or NULL, if there are no steps or one is refused. A refusal is shown, and
 * bars applying until the next try. */
typedef void (*GfPreviewFunc) (const GfTable *table, gpointer data);
void gf_editor_preview (GfEditor *self, const char *const *steps, gsize most_rows,
                        GfPreviewFunc show);

/* What was typed, trimmed and normalised as the names in a file are. */
char *gf_editor_dup_name (GtkEditable *entry);

/* @wanted, with a number after it if a column has that name. */
char *gf_editor_dup_free_name (const GfTable *table, const char *wanted);

/* NULL takes the message away. */
void gf_editor_show_error (GfEditor *self, const char *message);

/* A flat button that shows an icon, and has @name as its tooltip and accessible name. */
GtkWidget *gf_icon_button_new (const char *icon, const char *name);
