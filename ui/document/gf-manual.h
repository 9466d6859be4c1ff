/* The pages of the manual: Markdown in a resource, read by md4c. */
#pragma once

#include <gtk/gtk.h>

#define GF_MANUAL_PATH "/io/github/goodfit/Goodfit/manual/"

/* The file names of the pages, in reading order. */
GPtrArray *gf_manual_list_pages (void);

/* NULL if there is no such page. */
const char *gf_manual_get_text (const char *page);

char *gf_manual_dup_title (const char *page);

typedef gboolean (*GfLinkFunc) (GtkLabel *label, const char *uri, gpointer data);

/* A column of widgets. Each heading is named as a link's "#fragment" would name it. */
GtkWidget *gf_manual_render (const char *page, GfLinkFunc follow, gpointer data);
