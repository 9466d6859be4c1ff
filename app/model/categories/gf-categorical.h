/* Ordinal and multinomial models as a kind. */
#pragma once

#include "model/kind/gf-kind.h"

/* The steps of its conclude (). The equations, whose names and bases join what the fit keeps; */
void gf_categorical_add_equations (GfFit *fit);

/* and the findings, given how many rows have thresholds that are out of order. */
void gf_categorical_add_findings (GfFit *fit, const GfMaximum *maximum, double n_crossed);

/* The named column of the mean that a named column of the thresholds frees, or -1. */
int gf_categorical_find_freed (const GfFit *fit, guint named);
