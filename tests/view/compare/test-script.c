/* Runs exported scripts in R, and checks its numbers against ours. */
#include "base/gf-limits.h"
#include "gf-test.h"
#include "model/fit/gf-coefficients.h"
#include "view/script/gf-script.h"

#include <glib/gstdio.h>
#include <math.h>

/* Prints a line for each model: its log-likelihood, then each estimate and its error. */
static const char driver[] =
    "invisible(capture.output(results <- source(commandArgs(TRUE))$value));"
    "for (r in results) cat(sprintf('%.17g', c(r$loglik, t(r$table[1:2]))), fill = 1e6)";

typedef struct
{
  const char *name, *file;
  double tolerance, se_tolerance;
  const char *models[GF_MAX_MODELS + 1];
} Case;

static const char awkward[] =
    "=1+1,\"\"\"); x(\"\"\",<b>&,50%_a$,if,day,d\n"
    "3,\"\"\"); stop(\"\"\",1.5,{fit},2,2020-01-05,1\n5,a\\,2.5,é,3,2020-01-09,2\n"
    "4,\"\"\"); stop(\"\"\",4,é,1,2020-02-01,1\n9,a\\,3,{fit},7,2020-03-11,3\n"
    "1,\"\"\"); stop(\"\"\",,é,2,2020-01-15,1\n7,a\\,8,é,5,2020-04-01,2\n"
    "2,a\\,1,{fit},6,2020-01-20,2\n8,\"\"\"); stop(\"\"\",6,{fit},4,2020-05-02,1\n"
    "6,a\\,5,é,9,2020-02-22,3\n";

static const Case cases[] = {
  { "awkward-names",
    NULL,
    1e-8,
    1e-8,
    { "`=1+1` ~ `\"); x(\"` + log(`<b>&`) + factor(`50%_a$`, ref='é') + `if`",
      "sqrt(`=1+1`) | freq(d) ~ I(day > '2020-02-01') + I(`50%_a$` == '{fit}') + day" } },
  { "glm",
    "birthwt.csv",
    1e-6,
    1e-5,
    { "bwt | weights(age) ~ ns(lwt, 3) + race * smoke + factor(ftv, ref=2)",
      "log(bwt) ~ 0 + race + poly(age, 2)", "gaussian(log): bwt ~ lwt", "binomial: low ~ lwt",
      "binomial: low ~ lwt + race", "binomial(cloglog): factor(smoke, ref='yes') ~ age",
      "quasibinomial: ptl | trials(ftv + 3) ~ age", "poisson(sqrt): ftv ~ age",
      "quasipoisson: ftv ~ race + offset(log(age))", "gamma: bwt | weights(age) ~ lwt",
      "invgauss(inverse-square): bwt | weights(age) ~ lwt" } },
  { "hard", "mtcars.csv", 1e-4, 1e-4, { "mpg ~ I(1e9 + hp)", "negbin: gear ~ wt" } },
  { "negbin", "quine.csv", 1e-6, 1e-5, { "poisson: Days ~ Eth", "negbin: Days ~ Eth + Age" } },
  { "serial",
    "sleepstudy.csv",
    1e-4,
    1e-3,
    { "Reaction ~ Days; errors ar1(Days | Subject)", "log(Reaction) ~ 1; errors ar1()",
      "Reaction | weights(Days + 1) ~ Days + (1 | Subject); errors ar1(Days)" } },
  { "survey",
    "schools.csv",
    1e-5,
    1e-4,
    { "api00 | sampling(pw) ~ meals", "api00 | sampling(pw) ~ meals + stype",
      "binomial: sch.wide | sampling(pw) ~ ell" } },
  { "curves",
    "rabbits.csv",
    1e-5,
    1e-4,
    { "pressure_rise ~ hill(dose); ec50 ~ treatment; hold bottom = 0",
      "pressure_rise | weights(1 / dose) ~ curve(a * dose^b)" } },
  { "firth", "birthwt.csv", 1e-6, 1e-5, { "firth: low ~ lwt + race" } },
  { "bounds",
    "veterans.csv",
    1e-6,
    1e-5,
    { "weibull: days | event(died == 'yes') ~ cell_type", "loglogistic: days ~ age",
      "lognormal: days | up_to(days + age) ~ performance",
      "days | at_most(days < 20) ~ performance", "log(days) | event(died == 'yes') ~ performance",
      "gumbel: days ~ performance" } },
  { "written-out",
    "veterans.csv",
    1e-5,
    1e-3,
    { "gamma: days | event(died == 'yes') ~ performance + offset(log(age))",
      "invgauss: days | at_most(days < 20) ~ performance",
      "student: days | event(died == 'yes') ~ performance",
      "beta: I(days / 1000) | event(died == 'yes') ~ performance",
      "weibull: days | event(died == 'yes') ~ age; dispersion ~ cell_type",
      "gamma: days | up_to(days + age) ~ 1" } },
  { "mixtures",
    "quine.csv",
    1e-3,
    1e-2,
    { "hurdle: Days ~ Eth; zero ~ Sex", "tweedie: Days ~ Eth", "student: Days ~ Eth" } },
  { "zero-inflated",
    "biochemists.csv",
    1e-4,
    1e-3,
    { "zip: art ~ fem + kid5", "zinb: art ~ fem; zero ~ kid5" } },
  { "grouped",
    "bacteria.csv",
    1e-3,
    1e-2,
    { "binomial: y ~ trt + week + (1 | ID)", "poisson: week ~ y + (1 | trt)" } },
  { "ratings",
    "wine.csv",
    1e-4,
    1e-3,
    { "ordinal(cloglog): rating ~ temp * contact",
      "ordinal: rating ~ temp + contact; threshold ~ contact",
      "ordinal: rating ~ temp + (1 | judge)", "multinomial: rating ~ contact",
      "multinomial: contact ~ 1; expect 'no' = 1, 'yes' = 3" } },
  { "grouped-linear",
    "sleepstudy.csv",
    1e-6,
    1e-3,
    { "Reaction ~ Days + (1 | Subject)", "Reaction ~ 1 + (Days | Subject)",
      "Reaction ~ Days + (Days | Subject)" } },
  /* Under REML, glmmTMB adds the uncertainty of the variances to its errors. */
  { "laplace",
    "sleepstudy.csv",
    1e-4,
    2e-2,
    { "gamma: Reaction ~ Days + (Days || Subject)",
      "Reaction ~ Days + (1 | Subject); dispersion ~ Days",
      "loglogistic: Reaction | event(Reaction < 400) ~ Days + (0 + Days | Subject)" } },
  /* glmmTMB's errors come from the observed information. */
  { "dispersion",
    "quine.csv",
    1e-4,
    0.1,
    { "Days ~ Eth; dispersion ~ Sex", "negbin: Days ~ Eth; dispersion ~ Sex",
      "gamma: Days + 1 ~ Eth; dispersion ~ Sex" } },
  { "beta",
    "duncan.csv",
    1e-4,
    0.1,
    { "beta(probit): prestige/100 ~ income",
      "beta: prestige/100 ~ income; dispersion ~ education" } },
};

/* Returns what R printed. The script must find its data from another folder. */
static char *
run_in_r (const GfViewContext *context)
{
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  g_autoptr (GfSource) source = gf_source_new_for_bytes ("data\nstop()", nothing);
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "my \"check\".R", NULL);
  g_autofree char *data_path = gf_script_dup_data_path (path);
  const char *argv[] = { "Rscript", "-e", driver, path, NULL };
  g_autofree char *messages = NULL;
  char *output = NULL;
  int status = 0;

  g_assert_true (gf_script_write (context, path, source, NULL));
  g_assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                               &messages, &status, NULL));
  g_remove (path);
  g_remove (data_path);
  g_rmdir (folder);
  if (!g_spawn_check_wait_status (status, NULL))
    g_error ("R failed: %s", messages);
  return output;
}

static void
check_line (const Case *test, const GfFit *fit, char *line)
{
  g_autoptr (GArray) coefficients = gf_fit_list_coefficients (fit, GF_PART_MEAN, NULL, NULL, NULL);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  g_assert_cmpuint (g_strv_length (words), >, 2 * coefficients->len);
  if (isnan (gf_fit_get_summary (fit)->log_likelihood))
    g_assert_cmpstr (words[0], ==, "NA");
  else
    gf_assert_near (gf_fit_get_summary (fit)->log_likelihood, g_ascii_strtod (words[0], NULL),
                    fmin (test->tolerance, 1e-6));
  for (guint k = 0; k < coefficients->len; k++)
    {
      const GfCoefficient *ours = &g_array_index (coefficients, GfCoefficient, k);

      gf_assert_near (ours->estimate, g_ascii_strtod (words[2 * k + 1], NULL), test->tolerance);
      gf_assert_near (gf_test_get_plain_error (fit, k, ours->se),
                      g_ascii_strtod (words[2 * k + 2], NULL), test->se_tolerance);
    }
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GfTable) table =
      test->file != NULL ? gf_test_read (test->file) : gf_test_read_text (awkward);
  g_autoptr (GPtrArray) fits = gf_test_fit_together (table, test->models);
  GfViewModel models[GF_MAX_MODELS];
  GfViewContext context = { .table = table, .models = models, .n_models = fits->len };
  g_autofree char *output = NULL;
  g_auto (GStrv) lines = NULL;

  for (guint i = 0; i < fits->len; i++)
    models[i] = (GfViewModel){ i, test->models[i], fits->pdata[i] };
  output = run_in_r (&context);
  lines = g_strsplit (g_strchomp (output), "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), ==, fits->len);
  for (guint i = 0; i < fits->len; i++)
    {
      g_test_message ("%s", test->models[i]);
      check_line (test, fits->pdata[i], lines[i]);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/script/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
