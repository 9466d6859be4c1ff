#include "view/gf-view.h"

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
