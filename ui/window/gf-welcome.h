/* What an empty window shows: the ways to open a table, the recent files and the examples. */
#pragma once

#include <adwaita.h>

#define GF_TYPE_WELCOME (gf_welcome_get_type ())
G_DECLARE_FINAL_TYPE (GfWelcome, gf_welcome, GF, WELCOME, AdwBin)

GtkWidget *gf_welcome_new (GSettings *settings);
