#include "view/gf-view.h"

#include "base/gf-format.h"
#include "plot/gf-plot.h"

#include <glib/gi18n.h>

const GfView *const *
gf_view_list (GfPage page)
{
  static const GfView *const *const pages[GF_N_PAGES] = {
    [GF_PAGE_DATA] = gf_data_views,
    [GF_PAGE_FIT] = gf_fit_views,
    [GF_PAGE_DIAGNOSTICS] = gf_diagnostics_views,
    [GF_PAGE_COMPARE] = gf_compare_views,
  };

  g_return_val_if_fail (page < GF_N_PAGES, NULL);

  return pages[page];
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

GfNode *
gf_view_build (const GfView *self, const GfViewContext *context, GError **error)
{
  GfNode *block = self->build (context, error);
  g_autoptr (GPtrArray) plots = block != NULL ? gf_node_list_plots (block) : NULL;

  for (guint i = 0; plots != NULL && i < plots->len; i++)
    note_unused_rows (plots->pdata[i], context);
  return block;
}
