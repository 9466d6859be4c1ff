/* Assembles the whole analysis as one document, from the blocks that the views have built. */
#pragma once

#include "view/gf-view.h"

/* The outline is a few options, so that it is saved with the analysis. */
extern const GfParam gf_param_report_title;
extern const GfParam gf_param_report_notes;
extern const GfParam gf_param_report_omit; /* The ids of views, joined by commas. */
extern const GfParam gf_param_report_length;
extern const GfParam gf_param_report_model; /* The letter of the one that a brief report is on. */

/* It is, unless the full one is asked for; or only sections to omit, which are taken from that. */
gboolean gf_report_is_brief (const GfOptions *options);

/* Whether a brief report draws on @view. */
gboolean gf_report_is_brief_section (const GfView *view);

/* The one section that can be left out and is no view. */
#define GF_REPORT_DEFINITIONS "definitions"

/* Among the ids to omit, "details" means the definitions and every view that is a detail. */
gboolean gf_report_includes_section (const GfOptions *options, const char *id);

/* Whether @view is a section that the user may leave out. */
gboolean gf_report_offers (const GfOptions *options, const GfView *view);

/* Whether the report wants the block of @view; if not, it need not be built. */
gboolean gf_report_includes (const GfOptions *options, const GfView *view);

char *gf_report_dup_default_title (const char *source);

/* Lends the block of a view, as gf_view_build () would make it. */
typedef GfNode *(*GfBlockFunc) (gpointer data, const GfView *view, const GfViewContext *context,
                                GError **error);

/* The document, for gf_writer_save (): brief or full, with the pinned cards and the methods. Takes
 * the context of a page about all the models, with its used columns. @source is the name of the
 * data's file. @steps, ended by NULL, say in words how the data were edited. Fails only if
 * cancelled. */
GfNode *gf_report_new (const GfViewContext *context, const char *source, const char *const *steps,
                       GfBlockFunc get_block, gpointer data, GError **error);
