#pragma once

#include <gtk/gtk.h>

/* Shows the manual, which is built into the program, at @page, such as "reports.md"; NULL is its
 * beginning. @parent is any widget inside a window. */
void gf_help_window_present (GtkWidget *parent, const char *page);
