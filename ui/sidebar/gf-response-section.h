/* The response with its transform and event, the family and the link. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_RESPONSE_SECTION (gf_response_section_get_type ())
G_DECLARE_FINAL_TYPE (GfResponseSection, gf_response_section, GF, RESPONSE_SECTION, GtkBox)

GtkWidget *gf_response_section_new (GfDraft *draft);

/* Whether the section has a row for the trials. */
gboolean gf_response_section_shows_trials (GfDraft *draft);

void gf_response_section_choose (GfResponseSection *self);
