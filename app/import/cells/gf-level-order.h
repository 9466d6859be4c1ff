/* The order of a category's levels by what they mean. */
#pragma once

#include "import/gf-choices.h"

/* Returns the positions of the @labels, which are without letter case and in the order of their
 * letters, from the first level to the last. @is_scale says whether they all lie on one scale. */
guint *gf_level_order_new (const char *const *labels, guint n_labels, GfWay decimal,
                           gboolean *is_scale);

/* The place of such a label on a scale of words, such as agreement, frequency or low to high, in
 * English, German or Spanish; NAN if it is on none. */
double gf_word_scale_get_place (const char *label);
