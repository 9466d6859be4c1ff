#pragma once

#include "model/spec/gf-spec.h"

/* A column that seems to say how often each row occurred, if the model has no frequencies and does
 * not use it; else NULL. */
const GfColumn *gf_frequency_column_find (const GfSpec *spec, const GfTable *table);
