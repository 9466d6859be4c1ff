#pragma once

#include "ui/document/gf-document-view.h"

/* A button that lists the headings of @document, to jump to one. It shows if there are several. */
GtkWidget *gf_outline_new (GfDocumentView *document);
