#pragma once

#include "view/gf-view.h"

/* Ends @document with how its results were reached and, if @with_definitions, with the formula of
 * every measure that it shows. */
void gf_methods_add (GfNode *document, const GfViewContext *context, gboolean with_definitions);
