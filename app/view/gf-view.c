#include "view/gf-view.h"

#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/gf-labels.h"
#include "view/gf-model-title.h"
#include "view/report/gf-pins.h"

#include <glib/gi18n.h>

const GfPageInfo gf_page_registry[GF_N_PAGES] = {
  [GF_PAGE_DATA] = { "data", GF_SCOPE_DATA, N_ ("Data"), N_ ("Data page"),
                     N_ ("Summarising the data…"), "gf-data-symbolic", gf_data_views },
  [GF_PAGE_FIT] = { "fit", GF_SCOPE_ONE_MODEL, N_ ("Fit"), N_ ("Fit page"), N_ ("Fitting…"),
                    "io.github.goodfit.Goodfit-symbolic", gf_fit_views },
  [GF_PAGE_EFFECTS] = { "effects", GF_SCOPE_ONE_MODEL, N_ ("Effects"), N_ ("Effects page"),
                        N_ ("Working out the effects…"), "gf-effects-symbolic", gf_effects_views },
  [GF_PAGE_DIAGNOSTICS] = { "diagnostics", GF_SCOPE_ONE_MODEL, N_ ("Diagnostics"),
                            N_ ("Diagnostics page"), N_ ("Checking the fit…"),
                            "gf-diagnostics-symbolic", gf_diagnostics_views },
  [GF_PAGE_COMPARE] = { "compare", GF_SCOPE_ALL_MODELS, N_ ("Compare"), N_ ("Compare page"),
                        N_ ("Comparing…"), "gf-compare-symbolic", gf_compare_views },
};

const GfParam gf_param_row_labels = {
  .id = "row-labels",
  .title = N_ ("Name rows by their labels"),
  .help = N_ ("Give the label of an influential row, such as a person’s name, beside its number"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

gboolean
gf_view_may_hold (const GfView *self, const char *plot_id)
{
  return self->plots != NULL && g_strv_contains (self->plots, plot_id);
}

GfSample *
gf_view_context_get_sample (const GfViewContext *self)
{
  for (guint i = 0; i < self->n_models; i++)
    if (self->models[i].fit != NULL)
      return gf_fit_get_sample (self->models[i].fit);
  return NULL;
}

gboolean
gf_view_context_has_labels (const GfViewContext *self)
{
  return (self->audience == GF_AUDIENCE_WINDOW && !self->for_report)
         || gf_options_get_flag (self->options, &gf_param_row_labels);
}

char *
gf_view_context_dup_row_name (const GfViewContext *self, guint32 row)
{
  const GfColumn *labels =
      gf_view_context_has_labels (self) ? gf_table_get_label_column (self->table) : NULL;
  g_autofree char *label = labels != NULL ? gf_column_dup_text (labels, row) : NULL;
  GfText number = gf_format_fixed (row + 1.0, 0);

  return label != NULL ? g_strdup_printf ("%s (%s)", number.text, label) : g_strdup (number.text);
}

static void
note_unused_rows (GfPlot *plot, const GfViewContext *context)
{
  gsize n_excluded = gf_row_set_get_size (context->excluded);
  g_autofree char *filter = NULL, *excluded = NULL;

  if (context->where != NULL)
    {
      /* Translators: %s is a condition, such as "age >= 20". */
      filter = g_strdup_printf (_ ("Only rows where %s."), gf_expr_get_text (context->where));
      gf_plot_extend_note (plot, filter);
    }
  if (n_excluded > 0)
    {
      excluded =
          g_strdup_printf (ngettext ("%s row is excluded.", "%s rows are excluded.", n_excluded),
                           gf_format_count (n_excluded).text);
      gf_plot_extend_note (plot, excluded);
    }
}

static GfPage
find_page (const GfView *self)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (*view == self)
        return page;
  return GF_N_PAGES;
}

static const char *
find_page_id (const GfView *self)
{
  return find_page (self) < GF_N_PAGES ? gf_page_registry[find_page (self)].id : self->id;
}

/* Limits that were set for one response would make no sense for another. */
static void
set_identity (GfPlot *plot, const GfView *view, const GfViewContext *context)
{
  g_autofree char *subject = NULL;

  if (context->model == NULL)
    {
      gf_plot_set_scope (plot, find_page_id (view));
      return;
    }
  subject = g_strjoin ("~", gf_fit_get_spec (context->model->fit)->response->label,
                       gf_plot_get_subject (plot), NULL);
  gf_plot_set_scope (plot, gf_model_get_letter (context->model->slot));
  gf_plot_set_subject (plot, subject);
}

GfNode *
gf_view_build (const GfView *self, const GfViewContext *context, GError **error)
{
  gboolean applies = self->needs == 0 || gf_fit_has (context->model->fit, self->needs);
  GfNode *block = applies ? self->build (context, error) : NULL;
  g_autoptr (GPtrArray) plots = block != NULL ? gf_node_list_plots (block) : NULL;

  for (guint i = 0; plots != NULL && i < plots->len; i++)
    {
      set_identity (plots->pdata[i], self, context);
      note_unused_rows (plots->pdata[i], context);
    }
  if (block != NULL && context->audience != GF_AUDIENCE_PROGRAM && find_page (self) != GF_PAGE_DATA)
    gf_labels_apply (block, context->table);
  if (block != NULL)
    gf_cards_name (block,
                   context->model != NULL ? gf_model_get_letter (context->model->slot)
                                          : find_page_id (self),
                   self);
  return block;
}
