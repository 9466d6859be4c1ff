/* What the registries offer the command line. */
#pragma once

#include "base/gf-options.h"

/* The GfParam of every view, the report and the writers, each once, ended by NULL. */
const GfParam **gf_catalogue_list_params (void);

/* What --only and --plot take. Free the array alone, with g_free (). */
const char **gf_catalogue_list_sections (void);
const char **gf_catalogue_list_plots (void);

/* The families with their links, one a line. */
char *gf_catalogue_describe_families (void);
