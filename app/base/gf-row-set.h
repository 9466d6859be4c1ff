/* A set of table rows, counted from 0: a selection, or the excluded rows. Its maker adds to it;
 * once it is shared, nobody changes it. Where a set is only read, NULL is the empty one. */
#pragma once

#include "base/gf-error.h"

typedef struct _GfRowSet GfRowSet;

#define GF_NO_ROW G_MAXUINT32

GfRowSet *gf_row_set_new (void);
GfRowSet *gf_row_set_ref (GfRowSet *self);
void gf_row_set_unref (GfRowSet *self);

void gf_row_set_add (GfRowSet *self, guint32 row);

GfRowSet *gf_row_set_new_union (const GfRowSet *a, const GfRowSet *b);
GfRowSet *gf_row_set_new_difference (const GfRowSet *a, const GfRowSet *b);

gboolean gf_row_set_contains (const GfRowSet *self, guint32 row);
gsize gf_row_set_get_size (const GfRowSet *self);

/* The first member at or after @row, or GF_NO_ROW. */
guint32 gf_row_set_next (const GfRowSet *self, guint32 row);

/* As text, rows count from 1: "6,16,20-25". */
GfRowSet *gf_row_set_parse (const char *text, GError **error);
char *gf_row_set_to_text (const GfRowSet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRowSet, gf_row_set_unref)
