/* Tells the user how one of the engine's exports ended. */
#pragma once

#include <gtk/gtk.h>

/* The data for the callback below. @toast and the heading for a @failure must be static. */
gpointer gf_write_notice_new (GtkWidget *parent, const char *toast, const char *failure);

void gf_write_notice_show (GObject *engine, GAsyncResult *result, gpointer notice);
