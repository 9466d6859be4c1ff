#include "assess/compare/gf-likeness.h"

#include "base/gf-bits.h"

#include <glib/gi18n.h>
#include <math.h>

/* Enough about a fit's rows to compare it with others without another pass over them. */
typedef struct
{
  guint64 y, sizes, freq, bounds;
  gboolean keeps_response;
} Fingerprint;

/* NULL stands for all ones, and hashes as they do. */
static guint64
hash_values (const double *values, gsize n)
{
  guint64 hash = 0;

  for (gsize i = 0; values != NULL && i < n; i++)
    if (values[i] != 1)
      hash += gf_random_mix (gf_bits_of_value (values[i]) ^ gf_random_mix (i + 1));
  return hash;
}

static gboolean
is_monotonic (const GfExpr *expr, const GfSample *sample)
{
  const char *const *columns = gf_expr_get_columns (expr);
  const double *values =
      gf_column_get_numbers (gf_table_lookup (gf_sample_get_table (sample), columns[0]));
  gboolean rises = FALSE, falls = FALSE;

  if (columns[1] != NULL || values == NULL)
    return FALSE;
  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      double slope;

      gf_expr_apply (expr, values[gf_sample_get_row (sample, i)], &slope);
      rises |= slope > 0;
      falls |= slope < 0;
    }
  return rises != falls;
}

/* Which rows are bounds, which no transform changes. */
static guint64
hash_bounds (const GfResponse *response)
{
  guint64 hash = 0;

  for (gsize i = 0; response->lower != NULL && i < response->n_rows; i++)
    if (!gf_response_is_exact (response, i))
      hash += gf_random_mix (i + 1);
  return hash;
}

/* So that bounds on the other side, or up to another column, count as other data. */
static gboolean
have_same_bounds (const GfSpec *a, const GfSpec *b)
{
  return (a->event != NULL) == (b->event != NULL) && (a->at_most != NULL) == (b->at_most != NULL)
         && g_strcmp0 (a->up_to != NULL ? gf_expr_get_columns (a->up_to)[0] : NULL,
                       b->up_to != NULL ? gf_expr_get_columns (b->up_to)[0] : NULL)
                == 0;
}

static gpointer
take_fingerprint (gpointer fit, GfProgress *progress, GError **error)
{
  const GfResponse *response = gf_fit_get_response (fit);
  const GfExpr *expr = gf_fit_get_spec (fit)->response->expr;
  Fingerprint *print = g_new (Fingerprint, 1);

  print->y = hash_values (gf_response_get_values (response), response->n_rows);
  print->bounds = hash_bounds (response);
  print->sizes = hash_values (response->sizes, response->n_rows);
  print->freq = hash_values (response->freq, response->n_rows);
  print->keeps_response =
      gf_expr_get_column (expr) != NULL || is_monotonic (expr, gf_fit_get_sample (fit));
  return print;
}

static const Fingerprint *
get_fingerprint (const GfFit *fit)
{
  return gf_memo_get (gf_fit_get_memo (fit), "compare/fingerprint", take_fingerprint,
                      (gpointer) fit, g_free, NULL, NULL);
}

gboolean
gf_fit_keeps_response (const GfFit *fit)
{
  return get_fingerprint (fit)->keeps_response;
}

static gboolean
has_trait (const GfFit *fit, GfTrait trait)
{
  return gf_family_has (gf_fit_get_spec (fit)->family, trait);
}

static gboolean
is_same_column (const GfFit *a, const GfFit *b)
{
  const GfExpr *first = gf_fit_get_spec (a)->response->expr;
  const GfExpr *second = gf_fit_get_spec (b)->response->expr;

  return g_str_equal (gf_expr_get_text (first), gf_expr_get_text (second))
         || (gf_fit_keeps_response (a) && gf_fit_keeps_response (b)
             && g_str_equal (gf_expr_get_columns (first)[0], gf_expr_get_columns (second)[0]));
}

static guint64
hash_trials (const GfFit *fit)
{
  return has_trait (fit, GF_TRAIT_BINOMIAL) ? get_fingerprint (fit)->sizes : 0;
}

static const char *
check_subject (const GfFit *a, const GfFit *b)
{
  if (!is_same_column (a, b))
    return _ ("They explain different responses, so neither can be called the better.");
  if (!gf_sample_equal (gf_fit_get_sample (a), gf_fit_get_sample (b)))
    return _ ("They were fitted on different rows.");
  if (gf_fit_is (a, GF_FIT_SAMPLED) != gf_fit_is (b, GF_FIT_SAMPLED)
      || (gf_fit_is (a, GF_FIT_SAMPLED) && get_fingerprint (a)->freq != get_fingerprint (b)->freq))
    return _ ("They do not have the same survey weights.");
  if (hash_trials (a) != hash_trials (b) || get_fingerprint (a)->freq != get_fingerprint (b)->freq)
    return _ ("They count the rows differently, with other trials or frequencies.");
  if (get_fingerprint (a)->bounds != get_fingerprint (b)->bounds
      || (gf_fit_has (a, GF_TRAIT_CENSORED)
          && !have_same_bounds (gf_fit_get_spec (a), gf_fit_get_spec (b))))
    return _ ("They differ in which values are only bounds, so they are fitted to different data.");
  return NULL;
}

gboolean
gf_fits_share_subject (const GfFit *a, const GfFit *b)
{
  return check_subject (a, b) == NULL;
}

static const char *
check_likelihood (const GfFit *fit)
{
  if (gf_fit_is (fit, GF_FIT_SAMPLED))
    return _ ("A model with survey weights has no likelihood, and so no AIC or BIC.");
  if (!has_trait (fit, GF_TRAIT_LIKELIHOOD))
    return _ ("A quasi family has no likelihood, and so no AIC or BIC.");
  if (has_trait (fit, GF_TRAIT_PENALISED))
    return _ ("Firth’s estimates do not maximise the ordinary likelihood, so it is left out of "
              "rankings.");
  if (gf_fit_is (fit, GF_FIT_PERFECT))
    return _ ("A perfect fit has no finite likelihood.");
  if (!gf_fit_is (fit, GF_FIT_CONVERGED))
    return _ ("A fit that did not converge cannot be ranked.");
  if (!gf_fit_has_maximum (fit))
    return _ ("A fit with no maximum cannot be ranked.");
  if (!isfinite (gf_fit_get_summary (fit)->log_likelihood))
    return _ ("A transformed response has no likelihood on the original scale where the "
              "transform is infinitely steep, as the square root is at 0.");
  return NULL;
}

const char *
gf_fits_check_comparable (const GfFit *a, const GfFit *b)
{
  const char *reason = check_subject (a, b);

  if (reason == NULL && has_trait (a, GF_TRAIT_DISCRETE) != has_trait (b, GF_TRAIT_DISCRETE))
    reason =
        has_trait (a, GF_TRAIT_CATEGORIES) || has_trait (b, GF_TRAIT_CATEGORIES)
            ? _ ("One gives probabilities of levels and the other densities of measurements, so "
                 "their "
                 "likelihoods are in different units.")
            : _ ("One gives probabilities of whole numbers and the other densities of "
                 "measurements. Their likelihoods are in different units; cross-validated RMSE "
                 "can still compare them.");
  if (reason == NULL)
    reason = check_likelihood (a);
  return reason != NULL ? reason : check_likelihood (b);
}

const char *
gf_fits_check_same_response (const GfFit *a, const GfFit *b)
{
  const char *reason = check_subject (a, b);

  if (reason != NULL)
    return reason;
  if (get_fingerprint (a)->y != get_fingerprint (b)->y)
    return _ ("They transform or code the response differently.");
  if (get_fingerprint (a)->sizes != get_fingerprint (b)->sizes)
    return _ ("They weight the rows differently.");
  return NULL;
}

/* Theta or a precision enters the deviance, which then differs in meaning from fit to fit. */
static gboolean
has_plain_deviance (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_INDEPENDENT)
         && (gf_fit_is (fit, GF_FIT_SCALED) || gf_fit_get_spec (fit)->family->own_id == NULL);
}

static gboolean
can_be_ranked (const GfFit *fit)
{
  return gf_fit_is (fit, GF_FIT_CONVERGED) && !has_trait (fit, GF_TRAIT_PENALISED);
}

gboolean
gf_fits_share_basis (const GfFit *a, const GfFit *b, GfBasis basis)
{
  if (basis == GF_BASIS_LIKELIHOOD)
    return gf_fits_check_comparable (a, b) == NULL;

  /* Fitted values that include the groups' own effects are closer to the data by construction. */
  if (!can_be_ranked (a) || !can_be_ranked (b) || gf_fits_check_same_response (a, b) != NULL
      || gf_fit_has (a, GF_TRAIT_INDEPENDENT) != gf_fit_has (b, GF_TRAIT_INDEPENDENT))
    return FALSE;
  return basis == GF_BASIS_RESPONSE
         || (gf_fit_get_spec (a)->family == gf_fit_get_spec (b)->family && has_plain_deviance (a)
             && has_plain_deviance (b));
}
