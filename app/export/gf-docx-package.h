/* The parts of a Word file other than its text (ECMA-376, parts 1 and 2). */
#pragma once

#include <glib.h>

#define GF_DOCX_PROLOGUE "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define GF_DOCX_MAIN "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
#define GF_DOCX_RELATIONS "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

/* Appends the whole file to @out. @document refers to its footer as "footer", and to the PNG
 * @images, which are GBytes, as "image1" and so on. */
void gf_docx_package (GString *out, const GString *document, const char *title,
                      const GPtrArray *images);
