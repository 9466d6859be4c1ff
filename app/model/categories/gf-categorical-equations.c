#include "model/categories/gf-categorical.h"
#include "model/design/gf-design-private.h"

#include <glib/gi18n.h>

static gpointer
keep (GfFit *fit, gpointer memory)
{
  g_ptr_array_add (fit->kept, memory);
  return memory;
}

/* Names such as “high ~ age”, or the design's own without a @level. */
static const char *const *
name_columns (GfFit *fit, const char *level, const guint *columns, guint count)
{
  const char **names = keep (fit, g_new0 (const char *, count + 1));

  for (guint k = 0; k < count; k++)
    {
      names[k] = gf_design_get_name (fit->designs[GF_PART_MEAN], columns != NULL ? columns[k] : k);
      if (level != NULL)
        names[k] = keep (fit, g_strconcat (level, " ~ ", names[k], NULL));
    }
  return names;
}

static void
add_multinomial (GfFit *fit)
{
  for (guint k = 1; k < fit->response->n_levels; k++)
    {
      GfEquation *equation =
          gf_fit_add_equation (fit, GF_PART_MEAN, (k - 1) * fit->designs[GF_PART_MEAN]->rank);

      equation->level = fit->response->levels[k];
      equation->names = name_columns (fit, equation->level, NULL, equation->n_named);
    }
}

int
gf_categorical_find_freed (const GfFit *fit, guint named)
{
  const GfDesign *mean = fit->designs[GF_PART_MEAN];

  for (guint k = 0; k < gf_design_get_n_named (mean); k++)
    if (g_str_equal (gf_design_get_name (mean, k),
                     gf_design_get_name (fit->designs[GF_PART_THRESHOLD], named)))
      return (int) k;
  return -1;
}

/* Writes @sign times what the thresholds' @named column takes from boundary @k. */
static void
write_effect (const GfFit *fit, guint k, guint named, double sign, double *row)
{
  const GfDesign *mean = fit->designs[GF_PART_MEAN], *own = fit->designs[GF_PART_THRESHOLD];
  gsize column = gf_categorical_find_freed (fit, named);

  for (guint j = 0; j < mean->rank; j++)
    row[j] = sign * mean->basis[column * mean->rank + j];
  for (guint j = 0; k > 0 && j < own->rank; j++)
    row[mean->rank + (k - 1) * own->rank + j] = -sign * own->basis[named * own->rank + j];
}

/* The columns of the mean, but for the @n_others that the thresholds have too. */
static void
add_shared (GfFit *fit, const guint *others, guint n_others)
{
  GfEquation *equation = gf_fit_add_equation (fit, GF_PART_MEAN, 0);
  guint *columns = keep (fit, g_new (guint, equation->n_named)), count = 0;
  double *basis = keep (fit, g_new (double, (gsize) equation->n_named * equation->size));

  for (guint k = 0; k < equation->n_named; k++)
    {
      gboolean is_other = FALSE;

      for (guint j = 0; j < n_others; j++)
        is_other |= others[j] == k;
      if (is_other)
        continue;
      memcpy (basis + (gsize) count * equation->size, equation->basis + (gsize) k * equation->size,
              equation->size * sizeof (double));
      columns[count++] = k;
    }
  equation->n_named = count;
  equation->columns = columns;
  equation->names = name_columns (fit, NULL, columns, count);
  equation->basis = basis;
}

static void
add_ordinal (GfFit *fit)
{
  guint m = fit->response->n_levels - 1;
  guint n_own = gf_design_get_n_named (fit->designs[GF_PART_THRESHOLD]);
  guint *columns = keep (fit, g_new (guint, n_own));
  const char **boundaries = keep (fit, g_new0 (const char *, m + 1));
  double *thresholds = keep (fit, g_new0 (double, (gsize) m * fit->n));
  GfEquation last = { GF_PART_THRESHOLD,   "thresholds",   N_ ("Thresholds"),  .n_named = m,
                      .names = boundaries, .size = fit->n, .basis = thresholds };

  for (guint named = 0; named < n_own; named++)
    columns[named] = gf_categorical_find_freed (fit, named);
  add_shared (fit, columns, n_own);
  for (guint k = 0; k < m; k++)
    {
      GfEquation *freed;
      double *basis;

      boundaries[k] = keep (
          fit, g_strconcat (fit->response->levels[k], "|", fit->response->levels[k + 1], NULL));
      write_effect (fit, k, 0, -1, thresholds + (gsize) k * fit->n);
      if (n_own == 1)
        continue;

      freed = gf_fit_add_equation (fit, GF_PART_MEAN, 0);
      freed->level = boundaries[k];
      freed->n_named = n_own - 1;
      freed->columns = columns + 1;
      freed->names = name_columns (fit, freed->level, freed->columns, freed->n_named);
      freed->size = fit->n;
      freed->basis = basis = keep (fit, g_new0 (double, (gsize) freed->n_named * fit->n));
      for (guint named = 1; named < n_own; named++)
        write_effect (fit, k, named, 1, basis + (gsize) (named - 1) * fit->n);
    }
  g_array_append_val (fit->equations, last);
}

void
gf_categorical_add_equations (GfFit *fit)
{
  if (fit->response->shares != NULL)
    gf_fit_add_equation (fit, GF_PART_MEAN, 0)->n_named = 0;
  else if (gf_fit_has (fit, GF_TRAIT_ORDERED))
    add_ordinal (fit);
  else
    add_multinomial (fit);
}
