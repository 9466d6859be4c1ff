/* A variance of 0 or a correlation of 1, in plain words, with the simpler model. */
#include "model/kind/gf-grouped.h"

#include <glib/gi18n.h>

static void
add_boundary (GfFit *fit, guint index, GfFinding *finding, const GfSpec *simpler, const char *label)
{
  const GPtrArray *factors = ((GfRandomTerm *) fit->spec->random->pdata[index])->factors;
  g_autofree char *text = simpler != NULL ? gf_spec_to_text (simpler) : NULL;

  fit->flags |= GF_FIT_BOUNDARY;
  gf_fit_add_finding (fit, finding);
  for (guint i = 0; i < factors->len; i++)
    gf_finding_add_column (finding, gf_expr_get_column (factors->pdata[i]));
  if (simpler != NULL)
    gf_finding_set_fix (finding, text, label);
}

typedef struct
{
  const double *cells;
  gsize width;
} Factor;

static gboolean
is_zero (Factor factor, guint row, guint column)
{
  return factor.cells[row * factor.width + column] == 0;
}

static void
add_no_grouping (GfFit *fit, guint index, const GfGroupingTerm *term)
{
  g_autoptr (GfSpec) simpler = gf_spec_copy (fit->spec);
  g_autofree char *label =
      g_strdup_printf (_ ("Try Without Grouping by “%s”"), term->grouping->name);
  const GPtrArray *factors = ((GfRandomTerm *) fit->spec->random->pdata[index])->factors;

  /* The groups still tell the series apart. */
  if (simpler->serial && simpler->series == NULL)
    simpler->series = gf_expr_ref (factors->pdata[factors->len - 1]);
  g_ptr_array_remove_index (simpler->random, index);
  add_boundary (fit, index,
                gf_finding_new ("boundary", GF_SEVERITY_CAUTION,
                                _ ("The groups of “%s” differ no more than chance would make them: "
                                   "their variance is estimated as 0, and this fit is the same as "
                                   "one without these groups."),
                                term->grouping->name),
                simpler, label);
}

/* The term of the formula can go only if none of its columns varies. */
static void
add_no_effect (GfFit *fit, Factor factor, guint index, const GfGroupingTerm *term, guint column)
{
  g_autoptr (GfSpec) simpler = gf_spec_copy (fit->spec);
  GfFormula *effects = ((GfRandomTerm *) simpler->random->pdata[index])->effects;
  int position = gf_design_get_term (term->design, column);
  const char *name = gf_design_get_name (term->design, column);
  gboolean can_go = TRUE;
  GfFinding *finding;

  for (guint a = 0; a < term->size; a++)
    if (gf_design_get_term (term->design, a) == position && a != column)
      {
        can_go &= is_zero (factor, term->column + a, term->column + a);
        if (can_go && a < column)
          return;
      }
  if (position == GF_INTERCEPT_TERM)
    {
      effects->intercept = FALSE;
      finding = gf_finding_new ("boundary", GF_SEVERITY_CAUTION,
                                _ ("The groups of “%s” differ in their intercepts no more than "
                                   "chance would make them: that variance is estimated as 0."),
                                term->grouping->name);
    }
  else
    {
      finding = gf_finding_new (
          "boundary", GF_SEVERITY_CAUTION,
          /* Translators: a coefficient, and a column. */
          _ ("The effect of “%s” differs between the groups of “%s” no more than chance would make "
             "it: its variance is estimated as 0."),
          can_go ? ((GfTerm *) effects->terms->pdata[position])->label : name,
          term->grouping->name);
      g_ptr_array_remove_index (effects->terms, position);
    }
  if (!effects->intercept && effects->terms->len == 0)
    g_ptr_array_remove_index (simpler->random, index);
  add_boundary (fit, index, finding, can_go ? simpler : NULL, _ ("Try Without That Variance"));
}

static void
add_no_freedom (GfFit *fit, guint index, const GfGroupingTerm *term)
{
  g_autoptr (GfSpec) simpler = gf_spec_copy (fit->spec);

  ((GfRandomTerm *) simpler->random->pdata[index])->correlated = FALSE;
  add_boundary (
      fit, index,
      gf_finding_new ("boundary", GF_SEVERITY_CAUTION,
                      term->size == 2
                          ? _ ("The two things that vary between the groups of “%s” are estimated "
                               "to be perfectly correlated: the groups are too few or too alike to "
                               "tell them apart. The coefficients can be used, but not that "
                               "correlation.")
                          : _ ("One of the things that vary between the groups of “%s” is "
                               "estimated to follow exactly from the others: the groups are too "
                               "few or too alike to tell them all apart. The coefficients can be "
                               "used, but not those correlations."),
                      term->grouping->name),
      simpler, _ ("Try Without Correlations"));
}

void
gf_grouped_add_boundaries (GfFit *fit, const GfGroupings *groupings, const double *cells)
{
  Factor factor = { cells, groupings->width };

  for (guint t = 0; t < groupings->terms->len; t++)
    {
      const GfGroupingTerm *term = &g_array_index (groupings->terms, GfGroupingTerm, t);
      gboolean all_zero = TRUE, singular = FALSE;

      for (guint a = term->column; a < term->column + term->size; a++)
        {
          singular |= is_zero (factor, a, a);
          for (guint b = term->column; b <= a; b++)
            all_zero &= is_zero (factor, a, b);
        }
      if (all_zero && term->size == term->grouping->size)
        add_no_grouping (fit, t, term);
      else if (singular && term->correlated && !all_zero)
        add_no_freedom (fit, t, term);
      else
        for (guint a = 0; a < term->size; a++)
          if (is_zero (factor, term->column + a, term->column + a))
            add_no_effect (fit, factor, t, term, a);
    }
}
