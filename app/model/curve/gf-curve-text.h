/* The parts of model text that give a curve: `hill(dose)` and `; ec50 + slope ~ drug`. */
#pragma once

#include "model/curve/gf-curve-edit.h"
#include "model/spec/gf-spec-private.h"

/* If the mean's @side has a curve, gives the spec that, and sets @rest to the side without it. */
gboolean gf_spec_parser_read_curve (GfSpecParser *self, const GfSyntax *side, GfSyntax **rest);

/* For a clause after a semicolon, in a model that has a curve. */
gboolean gf_spec_parser_read_curve_groups (GfSpecParser *self, const GfSyntax *clause);

/* Returns FALSE if @node is a curve, for places where there can be none. */
gboolean gf_spec_parser_bar_curve (GfSpecParser *self, const GfSyntax *node);

/* The mean's formula without what its curve reads. */
GfFormula *gf_spec_dup_beside_curve (const GfSpec *self);

void gf_spec_write_curve_groups (const GfSpec *self, GString *out);

/* Passes a model that has no curve. */
gboolean gf_spec_check_curve (const GfSpec *self, GError **error);
