/* Jobs that find which family a response should have, and which it cannot. */
#pragma once

#include "engine/gf-run.h"

/* Returns the run's recipe, with a family written into each model that was to have one chosen. */
gpointer gf_family_choice_suggest (GfRun *run, gpointer unused, GError **error);

/* Returns a GHashTable from each const GfFamily that cannot take the response to its reason. */
gpointer gf_family_choice_check (GfRun *run, gpointer slot, GError **error);
