/* Picks the column that plays a part other than response or predictor. The row hides while the
 * family has no use for it. */
#pragma once

#include "ui/sidebar/gf-draft.h"

#include <adwaita.h>

#define GF_TYPE_ROLE_ROW (gf_role_row_get_type ())
G_DECLARE_FINAL_TYPE (GfRoleRow, gf_role_row, GF, ROLE_ROW, AdwBin)

typedef enum
{
  GF_ROLE_TRIALS,
  GF_ROLE_TIME,
  GF_ROLE_SERIES,
  GF_ROLE_OFFSET,
  GF_ROLE_FREQUENCIES,
  GF_ROLE_WEIGHTS,
  GF_N_ROLES,
} GfRole;

GtkWidget *gf_role_row_new (GfDraft *draft, GfRole role, GtkSizeGroup *labels);

/* What plays @role in @spec, or NULL. */
const GfExpr *gf_role_get_expr (GfRole role, const GfSpec *spec);
