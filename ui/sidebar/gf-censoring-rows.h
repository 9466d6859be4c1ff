/* The sidebar's lines that say which values of the response are only bounds. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_CENSORING_ROWS (gf_censoring_rows_get_type ())
G_DECLARE_FINAL_TYPE (GfCensoringRows, gf_censoring_rows, GF, CENSORING_ROWS, GtkBox)

/* The sidebar has them twice. With @is_prominent they show for lifetimes and wherever they are in
 * use; without it, for any other response that could have bounds. */
GtkWidget *gf_censoring_rows_new (GfDraft *draft, gboolean is_prominent, GtkSizeGroup *labels);
