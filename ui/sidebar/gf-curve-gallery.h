/* The named curves as small pictures, to stand beside a number's other forms. */
#pragma once

#include "model/spec/gf-spec.h"
#include "ui/sidebar/gf-picker.h"

/* The id of the choice that leads to a typed formula. Any other is a named curve's. */
#define GF_CURVE_TYPED_ID "curve"

/* Its buttons are choices of @picker. */
GtkWidget *gf_curve_gallery_new (GfPicker *picker);
