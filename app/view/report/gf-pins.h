/* The cards that the user has pinned to the report. A card is a table, a plot or a titled section.
 * The list is one option, so it is saved and undone with the rest. It holds only the cards' names,
 * so what is printed follows the models. */
#pragma once

#include "view/gf-view.h"

#define GF_REPORT_PINS "report-pins"

/* Names each card of a new @block. @scope is a model's letter, or a page's id. */
void gf_cards_name (GfNode *block, const char *scope, const GfView *view);

/* The card of that name within @node. A plot that is the only one of its kind will do, even if it
 * has come to show other columns. */
GfNode *gf_cards_find (GfNode *node, const char *name);

/* Whether a card of that name would belong to this @scope and @view. */
gboolean gf_card_is_of (const char *name, const char *scope, const GfView *view);

GStrv gf_pins_list (const GfOptions *options);
gboolean gf_pins_has (const GfOptions *options, const char *name);

/* The option's value with the card added, or taken away if it is there; NULL if none is left. */
char *gf_pins_toggle (const GfOptions *options, const char *name);
