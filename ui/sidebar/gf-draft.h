/* The current model, as the parts of the sidebar read and edit it. With no model it is an empty
 * one, which the first edit adds to the analysis.
 *
 * Signal: "changed" (), when the model, the table or what is known of them has changed. */
#pragma once

#include "engine/gf-engine.h"
#include "model/spec/gf-spec-edit.h"

#include <gtk/gtk.h>

#define GF_TYPE_DRAFT (gf_draft_get_type ())
G_DECLARE_FINAL_TYPE (GfDraft, gf_draft, GF, DRAFT, GObject)

/* The engine must have a table. */
GfDraft *gf_draft_new (GfEngine *engine);

/* Calls @update (data) now, and after each change for as long as the object @data lives. */
void gf_draft_watch (GfDraft *self, GCallback update, gpointer data);

GfEngine *gf_draft_get_engine (GfDraft *self);
GfTable *gf_draft_get_table (GfDraft *self);
const GfSpec *gf_draft_get_spec (GfDraft *self);

/* Empty while there is no model. */
const char *gf_draft_get_text (GfDraft *self);

/* The column that is the response, or NULL. */
GfColumn *gf_draft_get_response (GfDraft *self);

/* Whether a control has been put away, and so stands for no part of the model. That can happen as
 * it takes the focus, which applies a model that was being typed. */
static inline gboolean
gf_draft_has_left (GtkWidget *control)
{
  return !gtk_widget_get_mapped (control);
}

/* A copy of the spec, to change and pass to one of the next two. */
GfSpec *gf_draft_edit (GfDraft *self);

/* The first leaves the family to Goodfit until the user has picked one; the second settles it. */
void gf_draft_apply (GfDraft *self, const GfSpec *spec);
void gf_draft_apply_with_family (GfDraft *self, const GfSpec *spec);

/* These come from the data, a moment after each edit. Each is NULL if unknown or if there is none.
 */
const char *gf_draft_get_event (GfDraft *self);
const char *gf_draft_get_non_event (GfDraft *self);
const char *gf_draft_get_reference (GfDraft *self, const char *column);
const char *gf_draft_get_objection (GfDraft *self, const GfFamily *family);

typedef struct
{
  char *layout; /* "18 groups, nested in “B”" */
  gboolean is_crossed;
} GfDraftGrouping;

const GfDraftGrouping *gf_draft_get_grouping (GfDraft *self, const char *name);

/* The best reading of any model text, never NULL. */
GfSpec *gf_draft_parse (const char *text, const GfTable *table);

/* The form in which a newly chosen offset enters the model. */
GfForm gf_draft_choose_offset_form (GfDraft *self);
