/* What the user should know about how the fitting went. */
#include "base/gf-format.h"
#include "model/design/gf-design-private.h"
#include "model/kind/gf-regression.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>

#define MOST_NAMES 6
#define ON_BOUND 1e-4

/* The logarithm of a ratio between two spreads that no measurements have. */
#define COLLAPSE 20.0

static void
offer (const GfFit *self, GfFinding *finding, const GfFamily *family)
{
  g_autoptr (GfSpec) spec = gf_spec_copy (self->spec);
  g_autofree char *text = NULL, *label = NULL;

  gf_spec_set_family (spec, family);
  gf_spec_set_link (spec, family->links[0]);
  if (!gf_spec_check (spec, NULL))
    return;

  text = gf_spec_to_text (spec);
  if (family == self->spec->family)
    label = g_strdup_printf (_ ("Try the Link “%s”"), family->links[0]->id);
  else
    /* Translators: a button; %s is a family, such as Poisson. */
    label = g_strdup_printf (_ ("Try the %s Family"), _ (family->title));
  gf_finding_set_fix (finding, text, label);
}

/* Adds to @finding the rows and columns behind a part's infinite coefficients, and names those. */
static char *
name_infinite (const GfFit *self, GfPart part, const GArray *positions, GfFinding *finding,
               guint *count)
{
  const GfDesign *design = self->designs[part];
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint k = 0; k < gf_design_get_n_named (design); k++)
    {
      int flat = gf_fit_find_flat (self, self->blocks[part].start, design->rank,
                                   design->basis + (gsize) k * design->rank);

      if (flat >= 0 && flat < (int) self->n_infinite
          && (gf_design_get_term (design, k) != GF_INTERCEPT_TERM || design->rank == 1))
        {
          g_ptr_array_add (names, g_strdup_printf (_ ("“%s”"), gf_design_get_name (design, k)));
          gf_design_name_columns (design, k, finding);
        }
    }
  for (guint i = 0; i < MIN (positions->len, GF_MOST_NAMED_ROWS); i++)
    gf_finding_add_row (finding,
                        gf_sample_get_row (self->sample, g_array_index (positions, guint32, i)));
  *count = names->len;
  return gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMES);
}

static char *
describe_separation (const GfFit *self, const GfDivergence *divergence, const char *names,
                     guint count)
{
  GfText n_rows = gf_format_count (divergence->blocks[GF_PART_MEAN].rows->len);

  if (gf_fit_has (self, GF_TRAIT_CENSORED) || gf_fit_has (self, GF_TRAIT_HURDLE)
      || self->spec->family->group == GF_GROUP_SHARES)
    return g_strdup_printf (
        /* Translators: the names of coefficients, and a count of rows. */
        ngettext ("%s picks out rows (%s of them) whose values all lie at one end of the range, or "
                  "beyond a bound, so its coefficient is infinite and has no standard error. The "
                  "other estimates and the likelihood-ratio tests still hold.",
                  "%s pick out rows (%s of them) whose values all lie at one end of the range, or "
                  "beyond a bound, so their coefficients are infinite and have no standard errors. "
                  "The other estimates and the likelihood-ratio tests still hold.",
                  count),
        names, n_rows.text);
  if (!gf_family_has (self->spec->family, GF_TRAIT_BINOMIAL))
    return g_strdup_printf (
        /* Translators: the names of coefficients, and a count of rows. */
        ngettext ("%s picks out rows where the response never rises above 0 (%s of them), so its "
                  "coefficient is infinite and has no standard error. The other estimates and the "
                  "likelihood-ratio tests still hold.",
                  "%s pick out rows where the response never rises above 0 (%s of them), so their "
                  "coefficients are infinite and have no standard errors. The other estimates and "
                  "the likelihood-ratio tests still hold.",
                  count),
        names, n_rows.text);
  if (divergence->blocks[GF_PART_MEAN].all_rows)
    return g_strdup_printf (ngettext ("%s predicts the outcome perfectly in every row (complete "
                                      "separation), so there are no finite estimates.",
                                      "%s together predict the outcome perfectly in every row "
                                      "(complete separation), so there are no finite estimates.",
                                      count),
                            names);
  return g_strdup_printf (
      /* Translators: the names of coefficients, and a count of rows. */
      ngettext ("%s predicts the outcome perfectly in %s of the rows (separation), so its "
                "coefficient is infinite and has no standard error. The other estimates and the "
                "likelihood-ratio tests still hold.",
                "%s predict the outcome perfectly in %s of the rows (separation), so their "
                "coefficients are infinite and have no standard errors. The other estimates and "
                "the likelihood-ratio tests still hold.",
                count),
      names, n_rows.text);
}

static void
add_infinite (GfFit *self, const GfDivergence *divergence, GfPart part)
{
  GfFinding *finding = gf_fit_add_finding (
      self,
      gf_finding_new (part == GF_PART_DISPERSION ? "boundary" : "separation",
                      part == GF_PART_MEAN ? GF_SEVERITY_PROBLEM : GF_SEVERITY_CAUTION, "%s", ""));
  guint count;
  g_autofree char *names =
      name_infinite (self, part, divergence->blocks[part].rows, finding, &count);

  g_free (finding->text);
  if (part == GF_PART_MEAN)
    finding->text = describe_separation (self, divergence, names, count);
  else if (part == GF_PART_ZERO)
    finding->text =
        g_strdup_printf (_ ("In the zero part, some rows’ chance of an extra zero is exactly 0 or "
                            "1 (separation), so these have no finite estimate: %s. The other "
                            "estimates and the likelihood-ratio tests still hold."),
                         names);
  else
    finding->text =
        g_strdup_printf (_ ("In some rows the dispersion is at the limit of what the family "
                            "allows, so these have no finite estimate in the dispersion part: %s."),
                         names);

  if (part == GF_PART_MEAN && self->spec->family->penalised != NULL)
    offer (self, finding, self->spec->family->penalised);
}

static void
add_shape_limit (GfFit *self, const GfShape *shape, gboolean rising)
{
  GfFinding *finding;

  if (shape->at_limit == NULL)
    return;
  finding = gf_fit_add_finding (
      self, gf_finding_new ("boundary", GF_SEVERITY_CAUTION, "%s", _ (shape->at_limit)));
  if (rising && self->spec->family->without_shape != NULL)
    offer (self, finding, self->spec->family->without_shape);
}

static void
add_divergence (GfFit *self, const GfDivergence *divergence, GfPart part)
{
  const GfFamily *family = self->spec->family;

  if (part >= GF_PART_SHAPE)
    add_shape_limit (self, family->shapes[part - GF_PART_SHAPE], divergence->blocks[part].rising);
  else if (part == GF_PART_DISPERSION && divergence->blocks[part].all_rows
           && divergence->blocks[part].rising && family->without_own != NULL)
    offer (self,
           gf_fit_add_finding (
               self, gf_finding_new ("boundary", GF_SEVERITY_CAUTION,
                                     /* Translators: a parameter such as Theta, and a family. */
                                     _ ("%s is infinite: the counts vary no more than the %s "
                                        "family allows, and this fit is the same as that one."),
                                     _ (family->own_title), _ (family->without_own->title))),
           family->without_own);
  else if (part == GF_PART_DISPERSION && divergence->blocks[part].all_rows
           && divergence->blocks[part].rising && gf_family_has (family, GF_TRAIT_HURDLE))
    gf_fit_add_finding (self, gf_finding_new ("boundary", GF_SEVERITY_NOTE, "%s",
                                              _ ("Theta is infinite: the counts above 0 vary no "
                                                 "more than Poisson counts do.")));
  else if (part == GF_PART_ZERO && divergence->blocks[part].all_rows
           && gf_family_has (family, GF_TRAIT_HURDLE))
    gf_fit_add_finding (self, gf_finding_new ("boundary", GF_SEVERITY_NOTE, "%s",
                                              _ ("There are no zeros, so this is a model of counts "
                                                 "that start at 1.")));
  else if (part == GF_PART_ZERO && divergence->blocks[part].all_rows
           && !divergence->blocks[part].rising)
    offer (self,
           gf_fit_add_finding (
               self, gf_finding_new ("boundary", GF_SEVERITY_CAUTION,
                                     _ ("The share of extra zeros is estimated as 0, so this fit "
                                        "is the same as that of the %s family."),
                                     _ (family->without_zeros->title))),
           family->without_zeros);
  else
    add_infinite (self, divergence, part);
}

static void
add_bound (GfFit *self, const GfLikelihood *likelihood)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *list = NULL;
  GfFinding *finding;

  for (gsize i = 0; i < self->response->n_rows; i++)
    if (gf_likelihood_get_slack (likelihood, self->eta[GF_PART_MEAN][i]) < ON_BOUND)
      {
        guint32 row = gf_sample_get_row (self->sample, i);

        g_array_append_val (rows, row);
      }

  list = gf_format_rows ((guint32 *) (gpointer) rows->data, rows->len);
  finding = gf_fit_add_finding (
      self,
      gf_finding_new (
          "boundary", GF_SEVERITY_PROBLEM,
          _ ("The best fit puts the mean of %s at the very edge of what the family allows. The "
             "estimates are the maximum, but ordinary standard errors do not apply there."),
          list));
  g_array_append_vals (finding->rows, rows->data, MIN (rows->len, GF_MOST_NAMED_ROWS));
  offer (self, finding, self->spec->family);
}

void
gf_regression_add_findings (GfFit *self, const GfLikelihood *likelihood, const GfMaximum *maximum,
                            GfFinding *runaway)
{
  if (runaway != NULL)
    gf_fit_add_finding (self, gf_finding_ref (runaway));
  else if (!maximum->converged)
    gf_fit_add_not_converged (self);

  if (gf_fit_is (self, GF_FIT_PERFECT))
    gf_fit_add_finding (
        self, gf_finding_new (
                  "perfect-fit", GF_SEVERITY_PROBLEM, "%s",
                  self->summary.df_residual > 0
                      ? _ ("The fit is exact, so standard errors, tests and AIC are undefined. "
                           "Check whether the response was calculated from the predictors.")
                      : _ ("The model has as many coefficients as there are rows, so it passes "
                           "through them all and no degrees of freedom are left for standard "
                           "errors, tests or AIC. Remove terms, or add rows.")));

  for (guint part = 0; part < GF_N_PARTS; part++)
    {
      GfFinding *aliasing;

      if (self->designs[part] == NULL)
        continue;
      aliasing = gf_design_explain_aliasing (self->designs[part]);
      if (maximum->divergence.blocks[part].rows != NULL && runaway == NULL)
        add_divergence (self, &maximum->divergence, part);
      if (aliasing != NULL)
        gf_fit_add_finding (self, aliasing);
    }

  if (maximum->at_bound)
    add_bound (self, likelihood);
}

/* A density, unlike a probability, grows without limit as the spread of a row that is fitted
 * exactly shrinks. Rounding may end that climb before it is seen to diverge. */
static GArray *
find_collapse (const GfFit *self, const double *eta, const GfMaximum *maximum)
{
  const GfFamily *family = self->spec->family;
  g_autoptr (GArray) rows = NULL;
  GfOutcome one = { .mu = 0.5, .size = 1, .own = 1 }, two;
  double widest = -HUGE_VAL, sign;

  if (gf_family_has (family, GF_TRAIT_DISCRETE) || !gf_fit_part_varies (self, GF_PART_DISPERSION))
    return NULL;
  if (maximum->divergence.blocks[GF_PART_DISPERSION].rows != NULL)
    return g_array_ref (maximum->divergence.blocks[GF_PART_DISPERSION].rows);

  /* Whether the family's own parameter is a spread, as sigma is, or a precision. */
  for (guint k = 0; k < GF_N_SHAPES && family->shapes[k] != NULL; k++)
    one.shapes[k] = family->shapes[k]->invert (family->shapes[k]->start);
  two = one;
  two.own = 2;
  sign = copysign (1, family->variance (&two) - family->variance (&one));
  for (gsize i = 0; i < self->response->n_rows; i++)
    widest = fmax (widest, sign * eta[i]);
  rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < self->response->n_rows; i++)
    if (sign * eta[i] < widest - COLLAPSE
        && (self->response->freq == NULL || self->response->freq[i] > 0))
      g_array_append_val (rows, i);
  return rows->len > 0 ? g_steal_pointer (&rows) : NULL;
}

GfFinding *
gf_regression_explain_collapse (const GfFit *self, const GfLikelihood *likelihood,
                                const GfMaximum *maximum)
{
  g_autoptr (GArray) positions = find_collapse (self, likelihood->eta[GF_PART_DISPERSION], maximum);
  g_autofree guint32 *rows = NULL;
  g_autofree char *list = NULL;
  GfFinding *finding;

  if (positions == NULL)
    return NULL;
  rows = g_new (guint32, positions->len);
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
