#pragma once

#include <gtk/gtk.h>

/* Snapshots @child of @parent without what lies outside the parent. The software renderer would
 * draw all of a long page for every frame, however little of it is in sight. */
void gf_snapshot_visible_part (GtkWidget *parent, GtkWidget *child, GtkSnapshot *snapshot);
