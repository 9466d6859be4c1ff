/* The statistics know a column only by its name, and quote that in their findings. */
#pragma once

#include "doc/gf-node.h"
#include "table/gf-table.h"

/* Wherever the sentences of a new @block quote a column that has a label, puts the label there. */
void gf_labels_apply (GfNode *block, const GfTable *table);
