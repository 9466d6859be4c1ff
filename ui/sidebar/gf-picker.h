/* A drop-down whose choices may number thousands, be searched, and carry a line of explanation.
 * It holds no list while it is closed, so that a sidebar full of them costs nothing.
 *
 * Signals:
 *   fill ()                   It is opening: add the choices, now or when they are known.
 *   picked (const char *id)   It goes on showing the old choice until it is given the new. */
#pragma once

#include "table/gf-table.h"

#include <adwaita.h>

#define GF_TYPE_PICKER (gf_picker_get_type ())
G_DECLARE_FINAL_TYPE (GfPicker, gf_picker, GF, PICKER, AdwBin)

/* @name is for assistive technology. */
GfPicker *gf_picker_new (const char *name);
void gf_picker_set_name (GfPicker *self, const char *name);
void gf_picker_set_help (GfPicker *self, const char *help);

/* Calls @fill (data, picker) and @picked (data, id, picker) for as long as the object @data lives.
 */
void gf_picker_connect (GfPicker *self, GCallback fill, GCallback picked, gpointer data);

/* With a NULL @id nothing is chosen, and @title is a prompt. */
void gf_picker_set_current (GfPicker *self, const char *id, const char *title);

/* @detail may be NULL. A choice with an @objection is dimmed and shows that, but can be picked. */
void gf_picker_add (GfPicker *self, const char *id, const char *title, const char *detail,
                    const char *objection);

/* Stands above the choices that follow. */
void gf_picker_add_heading (GfPicker *self, const char *title);

/* Adds each column under its name, and offers a search however few they are. */
void gf_picker_add_columns (GfPicker *self, const GfTable *table, gboolean numbers_only);

/* While it is being filled: puts @aside beside the list. */
void gf_picker_add_aside (GfPicker *self, GtkWidget *aside);

/* An empty button that picks @id, for an aside. The texts are for assistive technology. */
GtkWidget *gf_picker_button_new (GfPicker *self, const char *id, const char *title,
                                 const char *detail);

void gf_picker_open (GfPicker *self);

/* The sidebar's line for a setting: @picker after its name, and @extra, unless NULL, after that.
 * The names line up through @labels. */
GtkWidget *gf_picker_row_new (GfPicker *picker, GfPicker *extra, GtkSizeGroup *labels);
