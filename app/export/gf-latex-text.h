#pragma once

#include <glib.h>

/* Appends @text so that LaTeX prints it as it is. Characters that pdfLaTeX may lack are added to
 * the set @unusual. */
void gf_latex_append (GString *out, const char *text, GHashTable *unusual);

/* Appends, for the preamble under pdfLaTeX, a stand-in for each of them that it does lack. */
void gf_latex_declare (GString *out, GHashTable *unusual);
