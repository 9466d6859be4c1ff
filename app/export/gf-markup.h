/* What HTML and XML share. */
#pragma once

#include <glib.h>

/* Appends @text escaped, for content or a quoted attribute. Characters that XML cannot hold in any
 * form, for which g_markup_escape_text () would write references, become spaces. */
void gf_markup_append (GString *out, const char *text);

/* The tag of the language that Goodfit's own words are in. */
const char *gf_markup_get_language (void);
