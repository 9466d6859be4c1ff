#include "view/report/gf-report.h"

#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "view/data/gf-data-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/report/gf-methods.h"

#include "config.h"

#include <glib/gi18n.h>

#define FEW_ROWS 8
#define LONGEST_LIST 2000 /* Characters. */

struct _GfReport
{
  const GfViewContext *context;
  char *source;
  GfNode *data;
  GfNode *models[GF_MAX_MODELS];
  GfNode *diagnostics[GF_MAX_MODELS];
  GfNode *comparison;
};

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

/* The models share their rows, so any fit will do. */
static const GfSample *
find_sample (const GfViewContext *context)
{
  for (guint i = 0; i < context->n_models; i++)
    if (context->models[i].fit != NULL)
      return gf_fit_get_sample (context->models[i].fit);
  return NULL;
}

static void
add_row_choices (GfNode *data, const GfViewContext *context)
{
  const GfSample *sample = find_sample (context);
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
  const GfSample *sample = find_sample (context);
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

  if (steps != NULL && steps[0] != NULL)
    {
      GfNode *edits = gf_node_add_table (data, NULL, _ ("Edits of the data"));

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

GfReport *
gf_report_new (const GfViewContext *context, const char *source, const char *const *steps)
{
  GfReport *self = g_new0 (GfReport, 1);

  self->context = context;
  self->source = g_strdup (source);
  self->data = describe_data (context, source, steps);
  self->comparison =
      gf_node_new (NULL, context->n_models > 1 ? _ ("Comparison") : _ ("Validation"));
  for (guint i = 0; i < context->n_models; i++)
    {
      self->models[i] = open_model (&context->models[i]);
      self->diagnostics[i] = gf_node_new (NULL, _ ("Diagnostics"));
    }
  return self;
}

void
gf_report_free (GfReport *self)
{
  for (guint i = 0; i < self->context->n_models; i++)
    {
      gf_node_unref (self->models[i]);
      gf_node_unref (self->diagnostics[i]);
    }
  gf_node_unref (self->data);
  gf_node_unref (self->comparison);
  g_free (self->source);
  g_free (self);
}

void
gf_report_add_block (GfReport *self, GfPage page, guint model, GfNode *block)
{
  if (page == GF_PAGE_DATA)
    gf_node_append (self->data, block);
  else if (page == GF_PAGE_COMPARE)
    gf_node_append (self->comparison, block);
  else
    gf_node_append (page == GF_PAGE_FIT ? self->models[model] : self->diagnostics[model], block);
}

static GfNode *
open_document (const GfReport *self)
{
  const char *title = gf_options_get_text (self->context->options, &gf_param_report_title);
  const char *notes = gf_options_get_text (self->context->options, &gf_param_report_notes);
  g_autofree char *fallback = gf_report_dup_default_title (self->source);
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

GfNode *
gf_report_finish (GfReport *self)
{
  const GfViewContext *context = self->context;
  GfNode *document = open_document (self);

  gf_node_append (document, self->data);

  /* The answer comes before the many pages on each model. */
  if (context->n_models > 1)
    gf_node_append (document, self->comparison);
  for (guint i = 0; i < context->n_models; i++)
    {
      gf_node_append (self->models[i], self->diagnostics[i]);
      gf_node_append (document, self->models[i]);
    }
  if (context->n_models == 1)
    gf_node_append (document, self->comparison);

  if (find_sample (context) != NULL)
    gf_methods_add (document, context,
                    gf_report_includes_section (context->options, GF_REPORT_DEFINITIONS));
  return document;
}
