/* Likelihoods that have no maximum, because a spread runs off to 0 or to infinity. */
#include "base/gf-format.h"
#include "model/fit/gf-fit-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* The logarithm of a ratio between two spreads that no measurements have. */
#define COLLAPSE 20.0

/* A standard deviation of logits or logarithms that leaves every group at an extreme. */
#define WIDEST_GROUPS 100.0

/* A density, unlike a probability, grows without limit as the spread of a row that is fitted
 * exactly shrinks. Rounding may end that climb before it is seen to diverge. */
static GArray *
find_collapse (const GfFit *self, const GfMaximum *maximum)
{
  const GfFamily *family = self->spec->family;
  const double *eta = gf_fit_get_eta (self, GF_PART_DISPERSION);
  g_autoptr (GArray) rows = NULL;
  double widest = -HUGE_VAL, sign;

  if (gf_family_has (family, GF_TRAIT_DISCRETE) || !gf_fit_part_varies (self, GF_PART_DISPERSION))
    return NULL;
  if (maximum->divergence.rows[GF_PART_DISPERSION] != NULL)
    return g_array_ref (maximum->divergence.rows[GF_PART_DISPERSION]);

  /* Whether the family's own parameter is a spread, as sigma is, or a precision. */
  sign = copysign (1, family->variance (&(GfOutcome){ .mu = 0.5, .size = 1, .own = 2 })
                          - family->variance (&(GfOutcome){ .mu = 0.5, .size = 1, .own = 1 }));
  for (gsize i = 0; i < self->response->n_rows; i++)
    widest = fmax (widest, sign * eta[i]);
  rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < self->response->n_rows; i++)
    if (sign * eta[i] < widest - COLLAPSE
        && (self->response->freq == NULL || self->response->freq[i] > 0))
      g_array_append_val (rows, i);
  return rows->len > 0 ? g_steal_pointer (&rows) : NULL;
}

static GfFinding *
explain_collapse (const GfFit *self, const GArray *positions)
{
  g_autofree guint32 *rows = g_new (guint32, positions->len);
  g_autofree char *list = NULL;
  GfFinding *finding;

  for (guint i = 0; i < positions->len; i++)
    rows[i] = gf_sample_get_row (self->sample, g_array_index (positions, guint32, i));
  list = gf_format_rows (rows, positions->len);
  finding =
      gf_finding_new ("not-converged", GF_SEVERITY_PROBLEM,
                      /* Translators: %s is like "rows 3 and 7". */
                      _ ("The model passes exactly through %s and can shrink the spread there to "
                         "0, so the likelihood has no maximum and these numbers should not be "
                         "used. Take terms out of the model of the spread, or merge rare levels."),
                      list);
  g_array_append_vals (finding->rows, rows, MIN (positions->len, GF_MOST_NAMED_ROWS));
  return finding;
}

static gboolean
varies_within_groups (const GfFit *self)
{
  const GfGrouping *grouping = self->grouping;

  for (gsize i = 0; i < self->response->n_rows; i++)
    if (self->response->y[i]
        != self->response->y[grouping->order[grouping->starts[grouping->of_row[i]]]])
      return TRUE;
  return FALSE;
}

static gboolean
groups_explain_all (const GfFit *self, const GfMaximum *maximum)
{
  const GfFamily *family = self->spec->family;
  double spread = fabs (maximum->point.coefficients[self->n - 1]);

  if (gf_family_has (family, GF_TRAIT_NORMAL))
    return gf_fit_get_eta (self, GF_PART_DISPERSION)[0] < log (spread) - COLLAPSE
           || !varies_within_groups (self);
  return spread > WIDEST_GROUPS || (self->response->event != NULL && !varies_within_groups (self));
}

GfFinding *
gf_fit_explain_runaway (const GfFit *self, const GfMaximum *maximum)
{
  g_autoptr (GArray) collapsed = find_collapse (self, maximum);

  if (collapsed != NULL)
    return explain_collapse (self, collapsed);
  if (self->grouping == NULL || !groups_explain_all (self, maximum))
    return NULL;
  return gf_finding_new (
      "not-converged", GF_SEVERITY_PROBLEM,
      _ ("Once the group in “%s” is known, the model leaves nothing to chance, so the likelihood "
         "has no maximum and these numbers should not be used. If the response belongs to the "
         "whole group, keep one row for each group and do not group the rows."),
      gf_expr_get_text (self->spec->group));
}
