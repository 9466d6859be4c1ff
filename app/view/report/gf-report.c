#include "view/report/gf-report.h"

#include "base/gf-format.h"
#include "view/data/gf-data-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/report/gf-methods.h"

#include "config.h"

#include <glib/gi18n.h>

#define FEW_ROWS 8
#define LONGEST_LIST 2000 /* Characters. */

const GfParam gf_param_report_title = {
  .id = "report-title",
  .title = N_ ("Title"),
  .help = N_ ("The title of the report"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_report_notes = {
  .id = "report-notes",
  .title = N_ ("Notes"),
  .help = N_ ("Your own words, which open the report"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_report_omit = {
  .id = "report-omit",
  .title = N_ ("Sections to leave out"),
  .help = N_ ("The sections to leave out of the report, with commas between them; “details” gives "
              "a summary"),
  .type = GF_PARAM_TEXT,
};

gboolean
gf_report_is_detail (const char *id)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (g_str_equal ((*view)->id, id))
        return (*view)->detail;
  return g_str_equal (id, GF_REPORT_DEFINITIONS);
}

gboolean
gf_report_includes_section (const GfOptions *options, const char *id)
{
  const char *omit = gf_options_get_text (options, &gf_param_report_omit);
  g_auto (GStrv) ids = g_strsplit (omit != NULL ? omit : "", ",", -1);

  return !g_strv_contains ((const char *const *) ids, id)
         && !(g_strv_contains ((const char *const *) ids, "details") && gf_report_is_detail (id));
}

static gboolean
was_adjusted (const GfOptions *options, const GfView *view)
{
  for (const GfParam *const *param = view->params; *param != NULL; param++)
    if (gf_options_lookup (options, (*param)->id) != NULL)
      return TRUE;
  return FALSE;
}

/* A model's heading opens its chapter whatever is left out. Until the user chooses its columns,
 * the scatter plot shows an arbitrary pair, which has no place in a report. */
gboolean
gf_report_offers (const GfOptions *options, const GfView *view)
{
  return view->title != NULL && view != &gf_view_heading
         && (view != &gf_view_scatter || was_adjusted (options, view));
}

gboolean
gf_report_includes (const GfOptions *options, const GfView *view)
{
  return gf_report_offers (options, view) && gf_report_includes_section (options, view->id);
}

char *
gf_report_dup_default_title (const char *source)
{
  /* Translators: the title of a report; %s is the name of a data file. */
  return g_strdup_printf (_ ("Analysis of %s"), source);
}

static void
add_row_choices (GfNode *data, const GfViewContext *context)
{
  const GfSample *sample = gf_view_context_get_sample (context);
  const GPtrArray *causes = sample != NULL ? gf_sample_get_findings (sample) : NULL;
  gsize n_excluded = gf_row_set_get_size (context->excluded);

  for (guint i = 0; causes != NULL && i < causes->len; i++)
    gf_node_add_text (data, "%s", ((const GfFinding *) causes->pdata[i])->text);
  if (context->where != NULL)
    gf_node_add_text (data, _ ("The filter: %s"), gf_expr_get_text (context->where));

  /* A finding names only the first few rows. */
  if (n_excluded > (sample != NULL ? FEW_ROWS : 0))
    {
      g_autofree char *exact = gf_row_set_to_text (context->excluded);
      g_autoptr (GString) rows = g_string_new (exact);
      const char *cut = rows->len > LONGEST_LIST ? strchr (rows->str + LONGEST_LIST, ',') : NULL;

      if (cut != NULL)
        g_string_append (g_string_truncate (rows, cut - rows->str), ",…");
      g_string_replace (rows, ",", ", ", 0);
      gf_node_add_text (
          data, ngettext ("The excluded row: %s", "The excluded rows: %s", n_excluded), rows->str);
    }
}

static GfNode *
describe_data (const GfViewContext *context, const char *source, const char *const *steps)
{
  const GfSample *sample = gf_view_context_get_sample (context);
  GfNode *data = gf_node_new (NULL, _ ("Data"));
  gsize n_read = gf_table_get_n_rows (context->table);
  GfNode *counts = gf_node_add_fields (data, NULL, NULL);

  gf_node_set_caption (data, "%s", source);
  gf_node_add_field (counts, NULL, _ ("Columns"),
                     gf_cell_count (gf_table_get_n_columns (context->table)));
  gf_node_add_field (counts, NULL, _ ("Rows read"), gf_cell_count (n_read));
  if (sample != NULL)
    {
      gsize n_used = gf_sample_get_n_rows (sample);

      if (n_used < n_read)
        gf_node_add_field (counts, NULL, _ ("Rows left out"), gf_cell_count (n_read - n_used));
      gf_node_add_field (counts, NULL, _ ("Rows used"), gf_cell_count (n_used));
    }
  add_row_choices (data, context);

  if (steps[0] != NULL)
    {
      GfNode *edits = gf_node_add_table (data, NULL, _ ("Edits of the columns used"));

      gf_node_add_column (edits, NULL, "");
      gf_node_add_column (edits, NULL, _ ("Edit"));
      for (guint i = 0; steps[i] != NULL; i++)
        gf_node_add_row (edits, NULL, gf_cell_count (i + 1), gf_cell_text (steps[i]));
    }
  return data;
}

static GfNode *
open_model (const GfViewModel *model)
{
  GfNode *chapter;

  if (model->fit != NULL)
    return gf_model_heading_new (model);
  chapter = gf_node_set_model (gf_node_new (NULL, _ ("Not fitted")), model->slot);
  gf_node_set_caption (chapter, "%s", model->text);
  if (model->refusal != NULL)
    gf_node_add_verdict (chapter, GF_TONE_PROBLEM, "%s", model->refusal);
  return chapter;
}

static GfNode *
open_document (const GfViewContext *context, const char *source)
{
  const char *title = gf_options_get_text (context->options, &gf_param_report_title);
  const char *notes = gf_options_get_text (context->options, &gf_param_report_notes);
  g_autofree char *fallback = gf_report_dup_default_title (source);
  g_auto (GStrv) paragraphs = g_strsplit (notes != NULL ? notes : "", "\n", -1);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%F");
  GfNode *document = gf_node_new (NULL, title != NULL && *title != '\0' ? title : fallback);

  gf_node_set_caption (document, "%s · Goodfit %s", date, GF_VERSION);
  for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++)
    if (*g_strstrip (*paragraph) != '\0')
      gf_node_add_text (document, "%s", *paragraph);
  return document;
}

typedef struct
{
  GfViewContext context;
  GfBlockFunc get_block;
  gpointer data;
} Blocks;

static void
add_page (GfNode *parent, GfPage page, const Blocks *blocks)
{
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    {
      g_autoptr (GError) cause = NULL;

      if (gf_report_includes (blocks->context.options, *view))
        gf_node_append (parent, blocks->get_block (blocks->data, *view, &blocks->context, &cause));
      if (cause != NULL)
        gf_node_add_verdict (gf_node_add_section (parent, NULL, _ ((*view)->title)),
                             GF_TONE_CAUTION, "%s", cause->message);
    }
}

/* Takes over @chapter. Its first page opens it, and any others are its sections. */
static void
add_chapter (GfNode *document, GfNode *chapter, GfScope scope, Blocks blocks)
{
  gboolean fitted = scope != GF_SCOPE_ONE_MODEL || blocks.context.model->fit != NULL;
  guint n_pages = 0;

  if (scope != GF_SCOPE_DATA)
    blocks.context.used_columns = NULL;
  for (GfPage page = 0; page < GF_N_PAGES && fitted; page++)
    if (gf_page_registry[page].scope == scope)
      add_page (n_pages++ == 0
                    ? chapter
                    : gf_node_add_section (chapter, NULL, _ (gf_page_registry[page].title)),
                page, &blocks);
  gf_node_append (document, chapter);
  gf_node_unref (chapter);
}

GfNode *
gf_report_new (const GfViewContext *context, const char *source, const char *const *steps,
               GfBlockFunc get_block, gpointer data, GError **error)
{
  g_autoptr (GfNode) document = open_document (context, source);
  Blocks all = { *context, get_block, data }, one = all;

  add_chapter (document, describe_data (context, source, steps), GF_SCOPE_DATA, all);

  /* The answer comes before the many pages on each model. */
  if (context->n_models > 1)
    add_chapter (document, gf_node_new (NULL, _ ("Comparison")), GF_SCOPE_ALL_MODELS, all);
  one.context.models = NULL;
  one.context.n_models = 0;
  for (guint i = 0; i < context->n_models; i++)
    {
      one.context.model = &context->models[i];
      add_chapter (document, open_model (&context->models[i]), GF_SCOPE_ONE_MODEL, one);
    }
  if (context->n_models == 1)
    add_chapter (document, gf_node_new (NULL, _ ("Validation")), GF_SCOPE_ALL_MODELS, all);

  if (gf_view_context_get_sample (context) != NULL)
    gf_methods_add (document, context,
                    gf_report_includes_section (context->options, GF_REPORT_DEFINITIONS));
  return gf_progress_check (context->progress, error) ? g_steal_pointer (&document) : NULL;
}
