#pragma once

#include <adwaita.h>

#define GF_RESOURCES "/io/github/goodfit/Goodfit"

#define GF_TYPE_APPLICATION (gf_application_get_type ())
G_DECLARE_FINAL_TYPE (GfApplication, gf_application, GF, APPLICATION, AdwApplication)

GfApplication *gf_application_new (void);
