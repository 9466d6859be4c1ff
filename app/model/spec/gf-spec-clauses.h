#pragma once

#include "model/spec/gf-spec-private.h"

/* Sets @taken to whether @node is a GfClause, and reads it if it is. */
gboolean gf_spec_parser_read_clause (GfSpecParser *self, const GfSyntax *node, gboolean *taken);
void gf_spec_write_clauses (const GfSpec *self, GString *out);
