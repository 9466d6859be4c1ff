/* The model's curve: its formula, its groups, and which parameters are held or separate. It shows
 * only while there is one. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_CURVE_SECTION (gf_curve_section_get_type ())
G_DECLARE_FINAL_TYPE (GfCurveSection, gf_curve_section, GF, CURVE_SECTION, GtkBox)

GtkWidget *gf_curve_section_new (GfDraft *draft);

/* Brings it into sight, with the keyboard in the formula if that is typed. */
void gf_curve_section_present (GfCurveSection *self);
