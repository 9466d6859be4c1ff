/* A bar across the window with a sentence and buttons. It is hidden until it has something to say.
 */
#pragma once

#include <gtk/gtk.h>

#define GF_TYPE_NOTICE (gf_notice_get_type ())
G_DECLARE_FINAL_TYPE (GfNotice, gf_notice, GF, NOTICE, GtkBox)

/* Its buttons are the children that a template gives it. NULL hides it. */
void gf_notice_set_text (GfNotice *self, const char *text);
