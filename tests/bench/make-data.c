/* Writes a simulated table to standard output: a response y, correlated numbers x0, x1, ... and
 * categories f0, f1, ... */
#include "base/gf-init.h"
#include "model/family/gf-family.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>

typedef struct
{
  const GfFamily *family;
  int n_rows, n_numbers, n_groups, seed;
  GStrv levels;
  gboolean all_digits, messy, sigmoid;
} Shape;

static void
put_number (const Shape *shape, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  fputs (g_ascii_formatd (text, sizeof text, shape->all_digits ? "%.17g" : "%.5f", value), stdout);
}

/* The same standard normal effect wherever a column or a level turns up. */
static double
get_effect (const Shape *shape, guint64 column, guint64 level)
{
  return gf_normal_quantile (gf_random_at (shape->seed + (column << 32), level), GF_TAIL_LOWER);
}

static double
put_predictors (const Shape *shape, const double *slopes, gsl_rng *rng)
{
  double shared = 0.5 * gsl_ran_gaussian_ziggurat (rng, 1), eta = 0;

  for (int j = 0; j < shape->n_numbers; j++)
    {
      double x = shared + gsl_ran_gaussian_ziggurat (rng, 1);

      eta += shape->sigmoid ? 5 * tanh (x) : slopes[j] * x;
      if (!shape->messy || gsl_rng_uniform (rng) > 0.005)
        put_number (shape, x);
      putchar (',');
    }
  for (int j = 0; shape->levels != NULL && shape->levels[j] != NULL; j++)
    {
      gulong level = gsl_rng_uniform_int (rng, g_ascii_strtoull (shape->levels[j], NULL, 10));

      eta += 0.2 * get_effect (shape, j + 2, level);
      printf (shape->messy ? "\"level, %lu\"," : "level%lu,", level);
    }
  if (shape->n_groups > 0)
    {
      gulong group = gsl_rng_uniform_int (rng, shape->n_groups);

      eta += 0.7 * get_effect (shape, 1, group);
      printf ("g%lu,", group);
    }
  return eta;
}

static void
put_table (const Shape *shape)
{
  const GfFamily *family = shape->family;
  gboolean binary = gf_family_has (family, GF_TRAIT_BINOMIAL),
           discrete = gf_family_has (family, GF_TRAIT_DISCRETE);
  g_autoptr (gsl_rng) rng = gf_random_new (shape->seed, 0);
  g_autofree double *slopes = g_new (double, shape->n_numbers);

  for (int j = 0; j < shape->n_numbers; j++)
    {
      slopes[j] = get_effect (shape, 0, j) * (binary ? 1.1 : 0.4) / sqrt (shape->n_numbers);
      printf ("x%d,", j);
    }
  for (int j = 0; shape->levels != NULL && shape->levels[j] != NULL; j++)
    printf ("f%d,", j);
  puts (shape->n_groups > 0 ? "id,y" : "y");

  for (int i = 0; i < shape->n_rows; i++)
    {
      double eta = put_predictors (shape, slopes, rng) + (binary ? -0.5 : 0.5);
      GfOutcome outcome = { gf_link_get_mean (family->links[0], eta, NULL),
                            family->own_id != NULL ? 4 : 1,
                            gf_family_has (family, GF_TRAIT_ZERO_INFLATED) ? 0.25 : 0, 1 };
      double odds = exp (eta), total = (1 + odds) * (1 + odds * odds);
      const double chances[] = { 1 / total, odds / total, odds * odds / total,
                                 pow (odds, 3) / total };
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      outcome.chances = chances; /* Only a family of levels reads these. */
      outcome.n_levels = G_N_ELEMENTS (chances);
      puts (g_ascii_formatd (text, sizeof text, discrete ? "%.0f" : "%.17g",
                             family->draw (rng, &outcome)));
    }
}

int
main (int argc, char **argv)
{
  Shape shape = { .seed = 1 };
  g_autofree char *family = NULL;
  const GOptionEntry entries[] = {
    { "family", 0, 0, G_OPTION_ARG_STRING, &family, "What the response is drawn from", "ID" },
    { "rows", 0, 0, G_OPTION_ARG_INT, &shape.n_rows, "Rows", "N" },
    { "numbers", 0, 0, G_OPTION_ARG_INT, &shape.n_numbers, "Number columns", "N" },
    { "levels", 0, 0, G_OPTION_ARG_STRING_ARRAY, &shape.levels, "Add a category", "N" },
    { "groups", 0, 0, G_OPTION_ARG_INT, &shape.n_groups, "Add a random intercept, by id", "N" },
    { "all-digits", 0, 0, G_OPTION_ARG_NONE, &shape.all_digits, "Write 17 digits", NULL },
    { "messy", 0, 0, G_OPTION_ARG_NONE, &shape.messy, "Quote text and leave cells empty", NULL },
    { "sigmoid", 0, 0, G_OPTION_ARG_NONE, &shape.sigmoid, "Numbers act in an S shape", NULL },
    { "seed", 0, 0, G_OPTION_ARG_INT, &shape.seed, "Seed", "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  gf_init ();
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL) || family == NULL
      || (shape.family = gf_family_lookup (family)) == NULL || shape.family->draw == NULL)
    {
      g_printerr ("See make-data --help.\n");
      return 2;
    }

  put_table (&shape);
  g_strfreev (shape.levels);
  return 0;
}
