#include "assess/effects/gf-contrasts.h"

#include "assess/effects/gf-dunnett.h"
#include "model/algebra/gf-matrix.h"

#include <math.h>

#define N_LETTERS 26
#define MOST_LETTERED 64
#define SURELY_ZERO 1e-17

typedef struct
{
  const GfMarginalMeans *means;
  guint n_levels;
  gboolean on_response;
  double *gradient;
} Job;

static double
subtract (const Job *job, const GfContrast *contrast, double *gradient)
{
  gsize first = contrast->stratum * job->n_levels;

  return gf_marginal_means_subtract (job->means, first + contrast->level, first + contrast->against,
                                     job->on_response, gradient);
}

static void
add_contrast (GArray *list, const Job *job, gsize stratum, guint level, guint against)
{
  GfContrast contrast = {
    stratum, level, against, { NULL, 0, GF_ESTIMATE_ALIASED, NAN, NAN, NAN, NAN, NAN, NAN, NAN }
  };
  double difference = subtract (job, &contrast, job->gradient);

  if (!isnan (difference))
    contrast.value =
        gf_inference_estimate (&job->means->effects->inference, difference, job->gradient);
  g_array_append_val (list, contrast);
}

static GfDunnett *
correlate (const Job *job, const GPtrArray *family)
{
  const double *parameters = job->means->effects->inference.covariance;
  gsize n = family->len, size = job->means->size;
  g_autofree double *gradients = g_new (double, n *size);
  g_autofree double *covariance = g_new (double, n *n);

  for (gsize i = 0; i < n; i++)
    {
      subtract (job, family->pdata[i], gradients + i * size);
      for (gsize j = 0; j <= i; j++)
        covariance[i * n + j] = covariance[j * n + i] =
            gf_matrix_form (parameters, size, size, gradients + i * size, gradients + j * size);
    }
  return gf_dunnett_new (covariance, n);
}

/* Rmath's tail of the range stops falling at about 1e-14, and it has none on less than 2 df. No
 * method gives less than one test alone or more than Bonferroni's, which fill in for both. */
static void
adjust (const Job *job, const GPtrArray *family, GfContrastMethod method)
{
  g_autoptr (GfDunnett) dunnett = method == GF_CONTRASTS_DUNNETT ? correlate (job, family) : NULL;
  double alpha = 1 - job->means->effects->inference.level, df = NAN, widening = NAN;
  double n_means = round ((1 + sqrt (1 + 8.0 * family->len)) / 2);

  for (guint i = 0; i < family->len; i++)
    {
      GfCoefficient *c = &((GfContrast *) family->pdata[i])->value;
      double t = fabs (c->statistic), half = (c->upper - c->lower) / 2, p = 1;

      if (c->df != df)
        {
          df = c->df;
          widening = fmin (dunnett != NULL ? gf_dunnett_quantile (dunnett, alpha, df)
                                           : gf_range_quantile (alpha, n_means, df) / G_SQRT2,
                           gf_t_quantile (alpha / 2 / family->len, df, GF_TAIL_UPPER))
                     / gf_t_quantile (alpha / 2, df, GF_TAIL_UPPER);
        }
      if (dunnett != NULL)
        p = gf_dunnett_tail (dunnett, t, df);
      else if (c->p > SURELY_ZERO)
        p = gf_range_tail (G_SQRT2 * t, n_means, df);
      c->p = fmax (fmin (fmin (p, family->len * c->p), 1), c->p);
      c->lower = c->estimate - widening * half;
      c->upper = c->estimate + widening * half;
    }
}

static gboolean
profile (const Job *job, const GPtrArray *family, GError **error)
{
  const GfEffects *effects = job->means->effects;

  if (job->on_response || !gf_estimand_is_additive (&job->means->estimand, effects->fit)
      || !gf_fit_uses_profile_intervals (effects->fit, effects->options))
    return TRUE;
  for (guint i = 0; i < family->len; i++)
    {
      GfContrast *contrast = family->pdata[i];

      subtract (job, contrast, job->gradient);
      if (!gf_inference_profile (&effects->inference, job->gradient, &contrast->value,
                                 effects->progress, error))
        return FALSE;
    }
  return TRUE;
}

GArray *
gf_contrasts_new (const GfMarginalMeans *means, guint n_levels, guint control,
                  GfContrastMethod method, gboolean on_response, GError **error)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (GfContrast));
  g_autofree double *gradient = g_new (double, means->size + 1);
  Job job = { means, n_levels, on_response, gradient };

  for (gsize stratum = 0; stratum < means->n / n_levels; stratum++)
    {
      g_autoptr (GPtrArray) family = g_ptr_array_new ();
      guint start = list->len;

      for (guint level = 0; level < n_levels; level++)
        if (level != control)
          add_contrast (list, &job, stratum, level, control);
      for (guint against = 0; method == GF_CONTRASTS_TUKEY && against < n_levels; against++)
        for (guint level = against + 1; against != control && level < n_levels; level++)
          if (level != control)
            add_contrast (list, &job, stratum, level, against);

      for (guint i = start; i < list->len; i++)
        if (!isnan (g_array_index (list, GfContrast, i).value.p))
          g_ptr_array_add (family, &g_array_index (list, GfContrast, i));
      if (!gf_progress_check (means->effects->progress, error))
        return NULL;
      if (method != GF_CONTRASTS_PLAIN && family->len > 1)
        adjust (&job, family, method);
      else if (!profile (&job, family, error))
        return NULL;
    }
  return g_steal_pointer (&list);
}

static void
add_unless_within (GArray *groups, guint64 group)
{
  for (guint g = 0; g < groups->len; g++)
    if ((group & ~g_array_index (groups, guint64, g)) == 0)
      return;
  g_array_append_val (groups, group);
}

/* Each group that holds both is replaced by itself without the one, and without the other. */
static void
separate (GArray *groups, guint64 one, guint64 other)
{
  g_autoptr (GArray) split = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint g = groups->len; g-- > 0;)
    if ((g_array_index (groups, guint64, g) & (one | other)) == (one | other))
      {
        g_array_append_val (split, g_array_index (groups, guint64, g));
        g_array_remove_index (groups, g);
      }
  for (guint g = 0; g < split->len; g++)
    {
      add_unless_within (groups, g_array_index (split, guint64, g) & ~one);
      add_unless_within (groups, g_array_index (split, guint64, g) & ~other);
    }
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  guint64 one = *(const guint64 *) a, other = *(const guint64 *) b;

  return (one < other) - (one > other);
}

/* Bits rise with the means, so that the highest mean gets the first letter. */
static gboolean
letter_stratum (const GArray *contrasts, const GfMarginalMeans *means, guint n, gsize stratum,
                char **letters)
{
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint per_stratum = n * (n - 1) / 2;
  guint64 bits[MOST_LETTERED], all = 0;
  double shown[MOST_LETTERED];

  for (guint k = 0; k < n; k++)
    shown[k] = gf_marginal_means_get (means, stratum * n + k).estimate;
  for (guint k = 0; k < n; k++)
    {
      guint rank = 0;

      for (guint j = 0; j < n; j++)
        rank += shown[j] < shown[k] || (shown[j] == shown[k] && j > k);
      all |= bits[k] = isnan (shown[k]) ? 0 : G_GUINT64_CONSTANT (1) << rank;
    }
  g_array_append_val (groups, all);
  for (guint i = 0; i < per_stratum && groups->len < MOST_LETTERED; i++)
    {
      const GfContrast *pair = &g_array_index (contrasts, GfContrast, stratum * per_stratum + i);

      if (pair->value.p < 1 - means->effects->inference.level)
        separate (groups, bits[pair->level], bits[pair->against]);
      else if (isnan (pair->value.p) && bits[pair->level] != 0 && bits[pair->against] != 0)
        return FALSE;
    }
  g_array_sort (groups, compare_groups);
  for (guint k = 0; k < n && groups->len <= N_LETTERS; k++)
    {
      char *next = letters[k] = g_malloc0 (N_LETTERS + 1);

      for (guint g = 0; g < groups->len; g++)
        if (g_array_index (groups, guint64, g) & bits[k])
          *next++ = (char) ('a' + g);
    }
  return groups->len <= N_LETTERS;
}

GStrv
gf_contrasts_dup_letters (const GArray *contrasts, const GfMarginalMeans *means, guint n_levels)
{
  g_auto (GStrv) letters = g_new0 (char *, means->n + 1);

  for (gsize stratum = 0; stratum < means->n / n_levels; stratum++)
    if (n_levels > MOST_LETTERED
        || !letter_stratum (contrasts, means, n_levels, stratum, letters + stratum * n_levels))
      return NULL;
  return g_steal_pointer (&letters);
}
