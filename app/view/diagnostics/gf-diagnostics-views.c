#include "view/gf-view.h"

const GfView *const gf_diagnostics_views[] = {
  NULL,
};
