/* Walks the registries: every view keeps its contract, and shows in every format. */
#include "../export/gf-test-report.h"
#include "base/gf-limits.h"
#include "doc/gf-node-private.h"
#include "gf-test.h"
#include "plot/gf-plot.h"
#include "view/data/gf-data-views.h"
#include "view/report/gf-report.h"

#include <json-glib/json-glib.h>
#include <locale.h>

typedef struct
{
  const char *file;
  const char *models[3];
  const char *where, *excluded;
} Case;

static const Case cases[] = {
  { "birthwt.csv", { "binomial: low ~ age + lwt", "binomial: low ~ age + lwt + race" } },
  { "airquality.csv", { "Ozone ~ Wind + Temp", "poisson: Wind ~ Temp" }, "Month > 5", "62,117" },
  { "sleepstudy.csv", { "Reaction ~ Days + (1 | Subject)" } },
  { "warpbreaks.csv", { "poisson: breaks ~ wool + tension" } },
  { "housing.csv", { "ordinal: Sat ~ Infl", "multinomial: Sat ~ Infl" } },
  { "wine.csv", { "multinomial: rating ~ 1; expect equal" } },
  { "veterans.csv",
    { "weibull: days | event(died == 'yes') ~ cell_type",
      "lognormal: days | event(died == 'yes') ~ cell_type" } },
  { "puromycin.csv", { "rate ~ michaelis_menten(conc); vmax ~ state" } },
  { "trees.csv", { "gamma: Volume ~ 1" } },
  { "veterans.csv", { "weibull: days | event(died == 'yes') ~ 1" } },
};

typedef struct
{
  GfViewContext context;
  GfViewModel models[GF_MAX_MODELS];
  GError *refusals[GF_MAX_MODELS];
} Analysis;

static void
free_analysis (Analysis *self)
{
  for (guint i = 0; i < self->context.n_models; i++)
    {
      g_clear_pointer (&self->models[i].fit, gf_fit_unref);
      g_clear_error (&self->refusals[i]);
    }
  g_clear_pointer ((GfExpr **) &self->context.where, gf_expr_unref);
  g_clear_pointer ((GfRowSet **) &self->context.excluded, gf_row_set_unref);
  gf_table_unref (self->context.table);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Analysis, free_analysis)

static Analysis *
analyse (const Case *c)
{
  Analysis *self = g_new0 (Analysis, 1);
  GfViewContext *context = &self->context;
  g_autoptr (GPtrArray) specs = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_spec_unref);
  g_autoptr (GfSample) sample = NULL;

  context->table = gf_test_read (c->file);
  context->where = c->where != NULL ? gf_expr_parse_filter (c->where, context->table, NULL) : NULL;
  context->excluded = c->excluded != NULL ? gf_row_set_parse (c->excluded, NULL) : NULL;
  for (const char *const *text = c->models; *text != NULL; text++)
    g_ptr_array_add (specs, gf_spec_parse (*text, context->table, NULL));
  sample = gf_sample_new (context->table, (GfSpec **) specs->pdata, specs->len, context->where,
                          context->excluded, NULL, NULL);

  for (guint i = 0; i < specs->len; i++)
    {
      GfFit *fit = gf_fit_new (specs->pdata[i], sample, NULL, &self->refusals[i]);

      self->models[i] =
          (GfViewModel){ i, c->models[i], fit, fit == NULL ? self->refusals[i]->message : NULL,
                         gf_sample_get_n_rows (sample) };
    }
  context->model = context->models = self->models;
  context->n_models = specs->len;
  context->audience = GF_AUDIENCE_REPORT;
  return self;
}

static GfNode *
build (const GfView *view, const GfViewContext *context)
{
  g_autoptr (GError) error = NULL;
  GfNode *block = gf_view_build (view, context, &error);

  g_assert_no_error (error);
  return block;
}

static gboolean
lists_param (const GfView *view, const GfParam *param)
{
  for (const GfParam *const *p = view->params; p != NULL && *p != NULL; p++)
    if (*p == param)
      return TRUE;
  return FALSE;
}

/* An option that is not listed would leave a stale block in the cache, and a plot that is not
 * could not be asked for. */
static void
check_declarations (const GfView *view, const GfNode *node)
{
  if (node->param != NULL && !lists_param (view, node->param))
    g_error ("%s has a control for %s, which it does not list", view->id, node->param->id);
  if (node->plot != NULL
      && (view->plots == NULL || !g_strv_contains (view->plots, gf_plot_get_id (node->plot))))
    g_error ("%s has the plot %s, which it does not list", view->id, gf_plot_get_id (node->plot));
  for (guint i = 0; i < node->children->len; i++)
    check_declarations (view, gf_node_get_child (node, i));
}

static void
check_json (const GfNode *block)
{
  g_autofree char *text = gf_writer_to_text (&gf_writer_json, block, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (text, &error);

  g_assert_no_error (error);
  g_assert_true (JSON_NODE_HOLDS_OBJECT (root));
}

/* Adds to @document the block of each view that has none there yet. */
static void
build_page (Analysis *analysis, GfPage page, GfNode *document, GHashTable *shown)
{
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    for (GfAudience audience = GF_AUDIENCE_WINDOW; audience <= GF_AUDIENCE_PROGRAM; audience++)
      {
        g_autoptr (GfNode) block = NULL;

        analysis->context.audience = audience;
        block = build (*view, &analysis->context);
        if (block == NULL)
          continue;
        check_declarations (*view, block);
        check_json (block);
        if (g_hash_table_add (shown, (gpointer) *view))
          gf_node_append (document, block);
      }
}

static GfNode *
build_every_view (void)
{
  g_autoptr (GHashTable) shown = g_hash_table_new (NULL, NULL);
  g_autoptr (GfOptions) searched = gf_options_with (NULL, "search", "families");
  g_autoptr (GfOptions) crude = gf_options_with (searched, "crude", "true");
  g_autoptr (GfOptions) means = gf_options_with (crude, "means", "tension");
  g_autoptr (GfOptions) asked = gf_options_with (means, "follow-remedies", "true");
  g_autoptr (GfOptions) subsets = gf_options_with (NULL, "search", "terms");
  GfNode *document = gf_node_new (NULL, "Every view");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Analysis) analysis = analyse (&cases[i]);

      analysis->context.new_rows = i > 0 ? analysis->context.table : NULL;
      analysis->context.options = i == 3 ? asked : i == 0 ? subsets : NULL;
      if (i == 0)
        analysis->context.test_rows = (GfTestRows){ cases[i].file, NULL, analysis->context.table };
      for (GfPage page = 0; page < GF_N_PAGES; page++)
        build_page (analysis, page, document, shown);
    }

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (!g_hash_table_contains (shown, *view))
        g_error ("No case here makes a block of %s", (*view)->id);
  return document;
}

static void
test_ids (void)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);

  /* The report's outline names views by id alone, with commas between. */
  g_hash_table_add (ids, (gpointer) GF_REPORT_DEFINITIONS);
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (!g_hash_table_add (ids, (gpointer) (*view)->id) || strchr ((*view)->id, ',') != NULL)
        g_error ("The id %s is not fit for the outline", (*view)->id);
}

static void
use_decimal_commas (void)
{
  g_autofree char *source = g_test_build_filename (G_TEST_DIST, "view", "comma.locale", NULL);
  g_autofree char *compiled = gf_test_report_path ("comma");
  g_autofree char *folder = g_path_get_dirname (compiled);
  const char *localedef[] = { "localedef", "--force", "--quiet", "-i", source, compiled, NULL };

  g_spawn_sync (NULL, (char **) localedef, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                NULL);
  g_setenv ("LOCPATH", folder, TRUE);
  g_assert_nonnull (setlocale (LC_NUMERIC, "comma"));
  g_unsetenv ("LOCPATH");
}

/* 233.1233884 is the AIC of low ~ age + lwt, from R's glm (). */
static void
test_every_format (void)
{
  g_autoptr (GfNode) document = NULL;
  g_autofree char *csv = NULL;
  g_autofree char *plain = NULL;

  use_decimal_commas ();
  document = build_every_view ();
  for (const GfWriter *const *writer = gf_report_writers; *writer != NULL; writer++)
    {
      g_autofree char *path = gf_test_report_save (*writer, document);
      g_autofree char *text = gf_test_report_read (*writer, path);

      gf_assert_holds (text, "233,12");
      g_assert_false (g_regex_match_simple ("[{ ][0-9]+,[0-9]+(pt|px|bp)", text, 0, 0));
      g_assert_null (strstr (text, "(null)"));
    }

  plain = gf_writer_to_text (&gf_writer_text, document, NULL);
  csv = gf_writer_to_text (&gf_writer_csv, document, NULL);
  gf_assert_holds (plain, "233,12");
  gf_assert_holds (csv, ",233.12338");
  setlocale (LC_NUMERIC, "C");
}

static GfNode *
lend_block (gpointer blocks, const GfView *view, const GfViewContext *context, GError **error)
{
  g_autoptr (GfNode) block = build (view, context);

  gf_node_append (blocks, block);
  return block;
}

static GfNode *
build_report (const Case *c, const GfOptions *options)
{
  g_autoptr (Analysis) analysis = analyse (c);
  g_autoptr (GfNode) blocks = gf_node_new (NULL, NULL);

  analysis->context.options = options;
  analysis->context.model = NULL;
  return gf_report_new (&analysis->context, c->file, (const char *[]){ "An edit.", NULL },
                        lend_block, blocks, NULL);
}

static char *
write_report (const Case *c, const GfOptions *options)
{
  g_autoptr (GfNode) document = build_report (c, options);

  return gf_writer_to_text (&gf_writer_text, document, options);
}

/* R counts 88 complete rows after May, without rows 62 and 117. */
static void
test_report (void)
{
  g_autoptr (GfOptions) full = gf_options_with (NULL, gf_param_report_length.id, "full");
  g_autofree char *text = write_report (&cases[1], full);
  const char *const parts[] = { "Analysis of airquality.csv",
                                "The filter: Month > 5",
                                "rows 62 and 117",
                                "An edit.",
                                "(Intercept)",
                                "(B) Not fitted",
                                "made with Goodfit",
                                "Definitions" };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    gf_assert_holds (text, parts[i]);
  gf_assert_holds (text, "has 153 rows. The analysis uses 88 rows.");
}

static void
test_outline (void)
{
  g_autoptr (GfOptions) titled = gf_options_with (NULL, gf_param_report_title.id, "Looms");
  g_autoptr (GfOptions) noted = gf_options_with (titled, gf_param_report_notes.id, "One.\n\nTwo.");
  g_autoptr (GfOptions) options =
      gf_options_with (noted, gf_param_report_omit.id, "coefficients,definitions");
  g_autofree char *text = write_report (&cases[3], options);

  g_assert_true (g_str_has_prefix (text, "Looms\n"));
  gf_assert_holds (text, "One.\n\nTwo.\n");
  gf_assert_holds (text, "Poisson regression");
  g_assert_null (strstr (text, "Std. error"));
  g_assert_null (strstr (text, "Definitions"));
}

static void
test_summary (void)
{
  g_autoptr (GfOptions) options = gf_options_with (NULL, gf_param_report_omit.id, "details");
  g_autofree char *text = write_report (&cases[0], options);
  const char *const kept[] = { "Odds ratio", "Groups by risk", "Findings", "Tests between models",
                               "BIC" };

  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    gf_assert_holds (text, kept[i]);
  g_assert_null (strstr (text, "All measures"));
  g_assert_null (strstr (text, "Definitions"));
}

static guint
count_qq_plots (const char *omit)
{
  g_autoptr (GfOptions) options = gf_options_with (NULL, gf_param_report_omit.id, omit);
  g_autoptr (GfNode) document = build_report (&cases[3], options);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (document);
  guint n = 0;

  for (guint i = 0; i < plots->len; i++)
    n += g_strv_contains ((const char *[]){ "qq", "distribution", NULL },
                          gf_plot_get_id (plots->pdata[i]));
  return n;
}

static void
test_one_qq_plot (void)
{
  g_assert_cmpuint (count_qq_plots (NULL), ==, 1);
  g_assert_cmpuint (count_qq_plots ("residuals"), ==, 1);
}

static void
test_scatter_plot_is_asked_for (void)
{
  g_autoptr (GfOptions) chosen = gf_options_with (NULL, "scatter-x", "age");

  g_assert_false (gf_report_includes (NULL, &gf_view_scatter));
  g_assert_true (gf_report_includes (chosen, &gf_view_scatter));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/views/ids", test_ids);
  g_test_add_func ("/views/every-format", test_every_format);
  g_test_add_func ("/views/report", test_report);
  g_test_add_func ("/views/outline", test_outline);
  g_test_add_func ("/views/summary", test_summary);
  g_test_add_func ("/views/one-qq-plot", test_one_qq_plot);
  g_test_add_func ("/views/scatter-plot-is-asked-for", test_scatter_plot_is_asked_for);
  return g_test_run ();
}
