/* What Goodfit remembers between runs; the keys are described in the schema in data/. */
#pragma once

#include <gio/gio.h>

/* Also works in the build folder, and from any prefix. */
GSettings *gf_settings_new (void);

/* The paths of the files opened lately, newest first. */
GStrv gf_settings_dup_recent (GSettings *settings);
void gf_settings_add_recent (GSettings *settings, const char *path);
void gf_settings_remove_recent (GSettings *settings, const char *path);
