#pragma once

#include "ui/window/gf-examples.h"

#include <gtk/gtk.h>

/* A small scatter of the example's own data, as decoration. */
GtkWidget *gf_thumbnail_new (const GfExample *example);
