/* The levels of a response that has several: their order, for an ordinal model, or the one that a
 * multinomial model sets the others against. It hides for any other. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_LEVEL_LIST (gf_level_list_get_type ())
G_DECLARE_FINAL_TYPE (GfLevelList, gf_level_list, GF, LEVEL_LIST, GtkBox)

GtkWidget *gf_level_list_new (GfDraft *draft, GtkSizeGroup *labels);

/* Whether it would ask for the order of the levels before @family could be fitted. */
gboolean gf_level_list_asks (GfDraft *draft, const GfFamily *family);
