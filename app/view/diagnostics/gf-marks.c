/* Pieces that several diagnostic plots are made of. */
#include "assess/categories/gf-category-tests.h"
#include "assess/diagnostics/gf-smoother.h"
#include "base/gf-format.h"
#include "view/diagnostics/gf-diagnostics-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define FEW_VALUES 7
#define MOST_MEANS 200
#define MOST_NAMED 3

gboolean
gf_diagnostics_has_plots (const GfViewContext *context)
{
  return (context->audience == GF_AUDIENCE_WINDOW || context->audience == GF_AUDIENCE_REPORT)
         && !gf_fit_is (context->model->fit, GF_FIT_PERFECT)
         && !(gf_fit_has (context->model->fit, GF_TRAIT_CATEGORIES)
              && gf_fit_is_of_shares (context->model->fit));
}

const GfResidualKind *
gf_diagnostics_get_kind (const GfViewContext *context)
{
  return gf_residual_kind_choose (context->model->fit,
                                  gf_options_get_text (context->options, &gf_param_residuals));
}

void
gf_diagnostics_add_points (GfPlot *plot, const GfResidualPoints *points, GBytes *x, GfColour colour)
{
  gf_plot_add_rule (plot, GF_Y, 0, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  gf_plot_add_points (plot,
                      &(GfPoints){ { x }, { points->values }, points->rows, .colour = colour });
}

/* Fills in the distinct places, rising, with the mean at each; 0 if there are more than a few. */
static guint
find_means (const double *x, const double *y, gsize n, double *places, double *means)
{
  double counts[FEW_VALUES];
  guint found = 0;

  for (gsize i = 0; i < n; i++)
    {
      guint k = 0;

      if (!isfinite (x[i]) || !isfinite (y[i]))
        continue;
      while (k < found && places[k] < x[i])
        k++;
      if (k == found || places[k] != x[i])
        {
          if (found == FEW_VALUES)
            return 0;
          for (guint j = found++; j > k; j--)
            {
              places[j] = places[j - 1];
              means[j] = means[j - 1];
              counts[j] = counts[j - 1];
            }
          places[k] = x[i];
          means[k] = counts[k] = 0;
        }
      means[k] += y[i];
      counts[k]++;
    }
  for (guint k = 0; k < found; k++)
    means[k] /= counts[k];
  return found;
}

static gboolean
strays (const GfSmooth *trend, double low, double high)
{
  double spare = (fmax (high, 0) - fmin (low, 0)) / 4;

  for (gsize i = 0; i < trend->n; i++)
    if (trend->y[i] < fmin (low, 0) - spare || trend->y[i] > fmax (high, 0) + spare)
      return TRUE;
  return FALSE;
}

/* A few wild values count, unless they drag the curve away from all the others. */
static GfSmooth
find_trend (const double *x, const double *y, gsize n)
{
  GfSmooth trend = gf_smooth (x, y, NULL, n);
  g_autofree double *kept = NULL;
  gsize n_kept = 0;
  double low, high;

  gf_values_find_bulk (y, n, &low, &high);
  if (!strays (&trend, low, high))
    return trend;
  kept = g_new (double, 2 * n);
  for (gsize i = 0; i < n; i++)
    if (y[i] >= low && y[i] <= high)
      {
        kept[n_kept] = x[i];
        kept[n + n_kept++] = y[i];
      }
  return gf_smooth (kept, kept + n, NULL, n_kept);
}

void
gf_diagnostics_add_trend (GfPlot *plot, const double *x, const double *y, gsize n, GfColour colour,
                          const char *label)
{
  GfSmooth trend;

  trend.n = find_means (x, y, n, trend.x, trend.y);
  if (trend.n > 0)
    gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, colour, label, trend.n, trend.x, trend.y });
  else
    trend = find_trend (x, y, n);
  if (trend.n > 1)
    gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, colour, label, trend.n, trend.x, trend.y,
                                  .look = label == NULL ? GF_LOOK_SOLID : 0 });
}

void
gf_diagnostics_add_level_means (GfPlot *plot, const GfColumn *column, const double *codes,
                                const double *y, gsize n)
{
  gsize n_levels = gf_column_get_n_levels (column);
  g_autofree double *places = g_new0 (double, 3 * n_levels);
  double *means = places + n_levels, *counts = means + n_levels;

  if (n_levels > MOST_MEANS)
    return;
  for (gsize i = 0; i < n; i++)
    if (isfinite (y[i]))
      {
        means[(gsize) codes[i]] += y[i];
        counts[(gsize) codes[i]]++;
      }
  for (gsize k = 0; k < n_levels; k++)
    {
      places[k] = (double) k;
      means[k] /= counts[k];
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, GF_COLOUR_ACCENT, NULL, n_levels, places, means,
                                .look = n_levels > 25 ? GF_LOOK_THIN : 0 });
}

void
gf_diagnostics_set_column_axis (GfPlot *plot, const GfColumn *column, const char *label)
{
  g_autofree char *title = g_str_equal (label, gf_column_get_name (column))
                               ? gf_column_dup_title (column)
                               : g_strdup (label);
  GfColumnType type = gf_column_get_type (column);
  guint n_levels = type == GF_COLUMN_CATEGORY ? gf_column_get_n_levels (column) : 0;
  g_autofree const char **names = g_new (const char *, n_levels + 1);
  GfScale scale = type == GF_COLUMN_DATE ? GF_SCALE_DATE : GF_SCALE_NUMBER;

  for (guint k = 0; k < n_levels; k++)
    names[k] = gf_column_get_level (column, k);
  gf_plot_set_axis (plot, GF_X,
                    &(GfAxis){ title, n_levels > 0 ? GF_SCALE_CATEGORY : scale, names, n_levels });
}

void
gf_diagnostics_name_points (GfPlot *plot, GBytes *rows, const double *x, const double *y,
                            const double *key, gsize n, double least)
{
  const guint32 *numbers = rows != NULL ? g_bytes_get_data (rows, NULL) : NULL;
  double at_x[MOST_NAMED], at_y[MOST_NAMED];
  GfText names[MOST_NAMED];
  const char *texts[MOST_NAMED];
  double ceiling = HUGE_VAL;
  guint count = 0;

  for (; count < MOST_NAMED; count++)
    {
      double greatest = least;
      gsize best = n;

      for (gsize i = 0; i < n; i++)
        if (fabs (key[i]) > greatest && fabs (key[i]) < ceiling)
          {
            greatest = fabs (key[i]);
            best = i;
          }
      if (best == n)
        break;
      ceiling = greatest;
      at_x[count] = x[best];
      at_y[count] = y[best];
      names[count] = gf_format_fixed ((numbers != NULL ? numbers[best] : best) + 1.0, 0);
      texts[count] = names[count].text;
    }
  if (count > 0)
    gf_plot_add (plot,
                 &(GfMark){ GF_MARK_TEXT, GF_COLOUR_INK, NULL, count, at_x, at_y, .texts = texts });
}

void
gf_diagnostics_set_fitted_axis (GfPlot *plot, const GfFit *fit)
{
  gboolean risks = gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL);

  gf_plot_set_axis (plot, GF_X,
                    &(GfAxis){ risks ? _ ("Fitted probability")
                               : gf_fit_has (fit, GF_TRAIT_CATEGORIES)
                                   ? _ ("Expected position among the levels")
                                   : _ ("Fitted value"),
                               risks ? GF_SCALE_PERCENT : GF_SCALE_NUMBER });
}
