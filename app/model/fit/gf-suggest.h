#pragma once

#include "model/spec/gf-sample.h"

/* A safe family for the spec's response and terms, for as long as the user has picked none. */
const GfFamily *gf_suggest_family (GfSpec *spec, GfSample *sample, GfProgress *progress);
