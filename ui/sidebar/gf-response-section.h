/* The response with its transform and event, the family and the link. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_RESPONSE_SECTION (gf_response_section_get_type ())
G_DECLARE_FINAL_TYPE (GfResponseSection, gf_response_section, GF, RESPONSE_SECTION, GtkBox)

GtkWidget *gf_response_section_new (GfDraft *draft);

void gf_response_section_choose (GfResponseSection *self);
