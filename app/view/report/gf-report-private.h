/* What the two lengths of report share. */
#pragma once

#include "view/report/gf-report.h"

typedef struct
{
  GfViewContext context;
  GfBlockFunc get_block;
  gpointer data;
} GfBlocks;

/* The same source, for the pages about the data, about all the models, or about @model alone. */
GfBlocks gf_blocks_for (const GfBlocks *self, GfScope scope, const GfViewModel *model);

/* Lends the block of @view, or NULL if it is left out. If it fails, @parent is told why. */
GfNode *gf_blocks_get (const GfBlocks *self, const GfView *view, GfNode *parent);

/* Adds every chapter of a brief report up to the methods. @data says what was read and used. */
gboolean gf_brief_add (GfNode *document, GfNode *data, const GfBlocks *blocks, GError **error);
