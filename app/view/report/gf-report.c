#include "view/report/gf-report-private.h"

#include "base/gf-format.h"
#include "doc/gf-node-private.h"
#include "view/data/gf-data-views.h"
#include "view/fit/gf-fit-views.h"
#include "view/gf-model-title.h"
#include "view/report/gf-methods.h"
#include "view/report/gf-pins.h"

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
  .help = N_ ("The sections to leave out of the report, with commas between them"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_report_length = {
  .id = "report-length",
  .title = N_ ("Length"),
  .help = N_ ("A brief report, or every table and plot of every model"),
  .type = GF_PARAM_CHOICE,
  .choices = (const GfChoice[]){ { "brief", N_ ("Brief") }, { "full", N_ ("Full") }, { NULL } },
};

const GfParam gf_param_report_model = {
  .id = "report-model",
  .title = N_ ("Model to present"),
  .help = N_ ("The letter of the model that a brief report presents, in place of the best"),
  .type = GF_PARAM_TEXT,
};

gboolean
gf_report_is_brief (const GfOptions *options)
{
  const char *length = gf_options_get_text (options, &gf_param_report_length);

  return length != NULL ? g_str_equal (length, "brief")
                        : gf_options_get_text (options, &gf_param_report_omit) == NULL;
}

static gboolean
is_detail (const char *id)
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
         && !(g_strv_contains ((const char *const *) ids, "details") && is_detail (id));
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
describe_data (const GfViewContext *context, const char *source)
{
  GfNode *data = gf_node_new (NULL, _ ("Data"));
  gsize n_read = gf_table_get_n_rows (context->table);
  GfText read = gf_format_count ((double) n_read);
  g_autofree char *size = NULL;

  for (guint i = 0; i < context->n_models && size == NULL; i++)
    if (context->models[i].fit != NULL)
      size = gf_model_dup_size (context->models[i].fit);
  if (size != NULL)
    /* Translators: a file, a count, and then as in "116 rows, 59 events". */
    gf_node_add_text (data,
                      ngettext ("The table “%s” has %s row. The analysis uses %s.",
                                "The table “%s” has %s rows. The analysis uses %s.", n_read),
                      source, read.text, size);
  else
    gf_node_add_text (
        data, ngettext ("The table “%s” has %s row.", "The table “%s” has %s rows.", n_read),
        source, read.text);
  add_row_choices (data, context);
  return data;
}

/* They go last, so that the sample's own table is Table 1. */
static void
add_edits (GfNode *data, const char *const *steps)
{
  GfNode *edits = gf_node_add_table (data, NULL, _ ("Edits of the columns used"));

  gf_node_add_column (edits, NULL, "");
  gf_node_add_column (edits, NULL, _ ("Edit"));
  for (guint i = 0; steps[i] != NULL; i++)
    gf_node_add_row (edits, NULL, gf_cell_count (i + 1), gf_cell_text (steps[i]));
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

  document->is_numbered = TRUE;
  gf_node_set_caption (document, "%s · Goodfit %s", date, GF_VERSION);
  for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++)
    if (*g_strstrip (*paragraph) != '\0')
      gf_node_add_text (document, "%s", *paragraph);
  return document;
}

GfBlocks
gf_blocks_for (const GfBlocks *self, GfScope scope, const GfViewModel *model)
{
  GfBlocks blocks = *self;

  if (scope != GF_SCOPE_DATA)
    blocks.context.used_columns = NULL;
  if (scope == GF_SCOPE_ONE_MODEL)
    {
      blocks.context.model = model;
      blocks.context.models = NULL;
      blocks.context.n_models = 0;
    }
  return blocks;
}

GfNode *
gf_blocks_get (const GfBlocks *self, const GfView *view, GfNode *parent)
{
  g_autoptr (GError) cause = NULL;
  GfNode *block = gf_report_includes (self->context.options, view)
                      ? self->get_block (self->data, view, &self->context, &cause)
                      : NULL;

  if (cause != NULL)
    gf_node_add_verdict (gf_node_add_section (parent, NULL, _ (view->title)), GF_TONE_CAUTION, "%s",
                         cause->message);
  return block;
}

/* The first page opens the chapter, and any others are its sections. */
static void
fill_chapter (GfNode *chapter, const GfBlocks *all, GfScope scope, const GfViewModel *model)
{
  GfBlocks blocks = gf_blocks_for (all, scope, model);
  guint n_pages = 0;

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    if (gf_page_registry[page].scope == scope)
      {
        GfNode *parent =
            n_pages++ == 0 ? chapter
                           : gf_node_add_section (chapter, NULL, _ (gf_page_registry[page].title));

        for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
          gf_node_append (parent, gf_blocks_get (&blocks, *view, parent));
      }
}

static void
add_full (GfNode *document, GfNode *data, const GfBlocks *blocks)
{
  const GfViewContext *context = &blocks->context;

  fill_chapter (data, blocks, GF_SCOPE_DATA, NULL);
  gf_node_append (document, data);

  /* The answer comes before the many pages on each model. */
  if (context->n_models > 1)
    fill_chapter (gf_node_add_section (document, NULL, _ ("Comparison")), blocks,
                  GF_SCOPE_ALL_MODELS, NULL);
  for (guint i = 0; i < context->n_models; i++)
    {
      g_autoptr (GfNode) chapter = open_model (&context->models[i]);

      if (context->models[i].fit != NULL)
        fill_chapter (chapter, blocks, GF_SCOPE_ONE_MODEL, &context->models[i]);
      gf_node_append (document, chapter);
    }
  if (context->n_models == 1)
    fill_chapter (document, blocks, GF_SCOPE_ALL_MODELS, NULL);
}

/* A block for paper may number its tables differently from the window's, so they must look alike.
 */
static gboolean
is_printed (GfNode *document, const GfNode *card)
{
  const GfNode *twin = gf_cards_find (document, card->card);

  return twin != NULL && g_str_equal (twin->card, card->card)
         && g_strcmp0 (twin->text, card->text) == 0;
}

/* The card is taken from the block that the window shows, since paper's may lack it. */
static void
add_pinned_card (GfNode *chapter, GfNode *document, const char *name, const GfView *view,
                 GfBlocks blocks)
{
  const GfViewModel *model = blocks.context.model;
  GfNode *block, *card;
  g_autofree char *title = NULL;

  blocks.context.audience = GF_AUDIENCE_WINDOW;
  blocks.context.for_report = TRUE;
  block = blocks.get_block (blocks.data, view, &blocks.context, NULL);
  card = block != NULL ? gf_cards_find (block, name) : NULL;
  if (card == NULL)
    gf_node_add_note (chapter, _ ("Something that was pinned no longer applies to these data and "
                                  "models."));
  else if (!is_printed (document, card))
    {
      GfNode *section;

      title = g_strdup (view->title != NULL ? _ (view->title) : block->text);
      section = gf_node_add_section (chapter, NULL, title);
      section->is_headless = model == NULL;
      if (model != NULL)
        gf_node_set_model (section, model->slot);
      gf_node_append (section, card);
    }
}

static void
add_pin (GfNode *chapter, GfNode *document, const char *name, const GfBlocks *all)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      {
        GfScope scope = gf_page_registry[page].scope;

        if (gf_card_is_of (name, gf_page_registry[page].id, *view) && scope != GF_SCOPE_ONE_MODEL)
          add_pinned_card (chapter, document, name, *view, gf_blocks_for (all, scope, NULL));
        for (guint i = 0; i < all->context.n_models && scope == GF_SCOPE_ONE_MODEL; i++)
          {
            const GfViewModel *model = &all->context.models[i];

            if (model->fit != NULL
                && gf_card_is_of (name, gf_model_get_letter (model->slot), *view))
              add_pinned_card (chapter, document, name, *view, gf_blocks_for (all, scope, model));
          }
      }
}

GfNode *
gf_report_new (const GfViewContext *context, const char *source, const char *const *steps,
               GfBlockFunc get_block, gpointer data, GError **error)
{
  g_autoptr (GfNode) document = open_document (context, source);
  g_autoptr (GfNode) origin = describe_data (context, source);
  g_auto (GStrv) pins = gf_pins_list (context->options);
  gboolean is_fitted = gf_view_context_get_sample (context) != NULL;
  gboolean is_brief = is_fitted && gf_report_is_brief (context->options);
  GfBlocks blocks = { *context, get_block, data };
  GfNode *further;

  if (!is_brief)
    add_full (document, origin, &blocks);
  else if (!gf_brief_add (document, origin, &blocks, error))
    return NULL;
  add_edits (origin, steps);

  further = gf_node_add_section (document, NULL, _ ("Further results"));
  for (char **pin = pins; *pin != NULL; pin++)
    add_pin (further, document, *pin, &blocks);
  if (is_fitted)
    gf_methods_add (document, context,
                    !is_brief
                        && gf_report_includes_section (context->options, GF_REPORT_DEFINITIONS));
  return gf_progress_check (context->progress, error) ? g_steal_pointer (&document) : NULL;
}
