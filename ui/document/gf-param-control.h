/* The widget that edits an option, made from its GfParam. */
#pragma once

#include "base/gf-options.h"

#include <adwaita.h>

/* Called when the user changes the value, which gf_param_check () accepts. */
typedef void (*GfParamFunc) (const GfParam *param, const char *value, gpointer data);

/* A check button, or a label with a spin button, drop-down or entry. @value may be NULL, for the
 * default. @choices, ended by a NULL id and not translated again, replace those of @param unless
 * NULL. @param must be static; the rest is copied. */
GtkWidget *gf_param_control_new (const GfParam *param, const char *value, const GfChoice *choices,
                                 GfParamFunc changed, gpointer data);

/* The same as a row for an AdwPreferencesGroup, with the option's help as its subtitle. */
GtkWidget *gf_param_row_new (const GfParam *param, const char *value, const GfChoice *choices,
                             GfParamFunc changed, gpointer data);

/* Shows another value in either kind of widget, without calling back. */
void gf_param_control_set_value (GtkWidget *control, const char *value);

/* Puts a slider beside the number of a control that gf_param_control_new () made. */
void gf_param_control_add_slider (GtkWidget *control);
