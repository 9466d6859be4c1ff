/* Terms to add and remove: the interactions of the mean, or all the terms of another part. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_TERM_LIST (gf_term_list_get_type ())
G_DECLARE_FINAL_TYPE (GfTermList, gf_term_list, GF, TERM_LIST, GtkBox)

GtkWidget *gf_term_list_new (GfDraft *draft, GfPart part);

/* How many terms the list shows for @spec. */
guint gf_term_list_count (const GfSpec *spec, GfPart part);
