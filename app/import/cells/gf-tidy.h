/* The clean-up that every name and label gets. */
#pragma once

#include <glib.h>

/* Takes away the quotes round a field of a text table, and undoubles those within. Works in place,
 * and returns the new length. */
gsize gf_tidy_unquote (char *text, gsize length);

/* Trims valid UTF-8 in place, drops invisible characters, and makes any run of spaces one ordinary
 * space and any line break "\n". Returns whether it is all ASCII, and so needs no normalising. */
gboolean gf_tidy_spaces (char *text);

/* Text for a message: on one line, cut short if it is long, and in quotation marks. */
char *gf_tidy_quote (const char *text);

/* A list of such texts, as in “a”, “b” and 5 more. Only the first few need be there. */
#define GF_MOST_LISTED 4
char *gf_tidy_list (const char *const *texts, gsize n_texts);
