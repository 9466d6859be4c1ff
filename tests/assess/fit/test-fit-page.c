/* The Fit page for every family, and what it says about data whose flaws are known. */
#include "export/gf-writer.h"
#include "gf-test.h"
#include "plot/gf-plot.h"
#include "view/diagnostics/gf-diagnostics-private.h"
#include "view/gf-view.h"

#include <json-glib/json-glib.h>

static GfNode *
build_page (GfTable *table, const char *text, const GfOptions *options, GfAudience audience)
{
  g_autoptr (GfFit) fit = gf_test_fit (table, text);
  GfViewModel model = { 0, text, fit };
  GfViewContext context = { audience, table, .options = options, .model = &model };
  GfNode *page = gf_node_new (NULL, NULL);

  for (const GfView *const *view = gf_fit_views; *view != NULL; view++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GfNode) block = gf_view_build (*view, &context, &error);
      g_autoptr (GPtrArray) plots = block != NULL ? gf_node_list_plots (block) : NULL;

      g_assert_no_error (error);
      for (guint i = 0; plots != NULL && i < plots->len; i++)
        g_assert_true (g_strv_contains ((*view)->plots, gf_plot_get_id (plots->pdata[i])));
      gf_node_append (page, block);
    }
  return page;
}

static guint
count_plots (const GfNode *page, const char *id)
{
  g_autoptr (GPtrArray) plots = gf_node_list_plots (page);
  guint count = 0;

  for (guint i = 0; i < plots->len; i++)
    count += g_str_equal (gf_plot_get_id (plots->pdata[i]), id);
  return count;
}

static void
check_page (GfTable *table, const char *model, const GfOptions *options)
{
  g_autoptr (GfNode) page = build_page (table, model, options, GF_AUDIENCE_WINDOW);
  g_autofree char *text = gf_writer_to_text (&gf_writer_text, page, NULL);
  g_autofree char *json = gf_writer_to_text (&gf_writer_json, page, NULL);
  g_autoptr (JsonNode) root = json_from_string (json, NULL);
  gboolean is_of_levels = g_regex_match_simple ("^(ordinal|multinomial):.*~ 1$", model, 0, 0);

  g_test_message ("%s", model);
  g_assert_cmpuint (count_plots (page, is_of_levels ? "frequencies" : "fit"), ==, 1);
  if (!g_str_has_suffix (model, "~ 1"))
    g_assert_cmpuint (count_plots (page, "chi-square"), ==, 1);
  g_assert_false (g_regex_match_simple ("\\(null\\)|\\bnan\\b", text, 0, 0));
  g_assert_true (json_object_has_member (json_node_get_object (root), "measures"));
}

static void
test_every_family (void)
{
  static const char *const terms[] = { "1", "race", "lwt + smoke" };
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfOptions) some = gf_options_with (NULL, "prediction-band", "true");
  g_autoptr (GfOptions) more = gf_options_with (some, "null-line", "true");
  g_autoptr (GfOptions) options = gf_options_with (more, "residual-segments", "true");

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    for (gsize i = 0; i < G_N_ELEMENTS (terms); i++)
      {
        const char *response = (*family)->without_own == gf_family_lookup ("binomial")
                                   ? "ftv | trials(age)"
                               : gf_family_has (*family, GF_TRAIT_BINOMIAL)   ? "low"
                               : gf_family_has (*family, GF_TRAIT_COUNTS)     ? "ftv"
                               : gf_family_has (*family, GF_TRAIT_CATEGORIES) ? "ftv"
                               : gf_family_has (*family, GF_TRAIT_ATOMS) ? "I(ftv / 6 * bwt / 5000)"
                                                                         : "I(bwt / 5000)";
        g_autofree char *model = g_strdup_printf ("%s: %s ~ %s", (*family)->id, response, terms[i]);

        /* The shares of levels alone have a page of their own. */
        if (i > 0 || !gf_family_has (*family, GF_TRAIT_CATEGORIES))
          check_page (table, model, options);
      }
}

static void
test_other_parts (void)
{
  g_autoptr (GfTable) sleep = gf_test_read ("sleepstudy.csv");
  g_autoptr (GfTable) papers = gf_test_read ("biochemists.csv");
  g_autoptr (GfNode) page =
      build_page (sleep, "Reaction ~ Days + (1 | Subject)", NULL, GF_AUDIENCE_REPORT);

  g_assert_cmpuint (count_plots (page, "groups"), ==, 1);
  check_page (sleep, "Reaction ~ Days ; dispersion ~ Days", NULL);
  check_page (papers, "zip: art ~ fem ; zero ~ ment", NULL);
}

static void
assert_page_says (const char *file, const char *model, const char *wanted)
{
  g_autoptr (GfTable) table = gf_test_read (file);
  g_autoptr (GfNode) page = build_page (table, model, NULL, GF_AUDIENCE_TERMINAL);
  g_autofree char *text = gf_writer_to_text (&gf_writer_text, page, NULL);

  if (strstr (text, wanted) == NULL)
    g_error ("No “%s” in:\n%s", wanted, text);
}

/* The numbers are R's. */
static void
test_words (void)
{
  assert_page_says ("anscombe.csv", "y1 ~ x1", "No evidence of poor fit.");
  assert_page_says ("anscombe.csv", "y1 ~ x1", "mean y1 = 3.000 + 0.5001 × x1");
  assert_page_says ("anscombe.csv", "y2 ~ x2", "misses a bend");
  assert_page_says ("quine.csv", "poisson: Days ~ Eth + Sex + Age + Lrn",
                    "the data are overdispersed");
  assert_page_says ("birthwt.csv", "binomial: low ~ smoke",
                    "the odds that “low” is 1 are 2.02 times as high");
  assert_page_says ("mtcars.csv", "mpg ~ 0 + wt", "(uncentred)");
}

/* The numbers are from R's lm and glm. */
static void
test_readings (void)
{
  assert_page_says ("mtcars.csv", "log(mpg) ~ log(hp)",
                    "For each doubling of “hp”, the median of “mpg” is 31% lower");
  assert_page_says ("mtcars.csv", "log10(mpg) ~ log2(hp)",
                    "For each doubling of “hp”, the median of “mpg” is 31% lower");
  assert_page_says ("mtcars.csv", "mpg ~ log10(hp)",
                    "For each doubling of “hp”, the mean of “mpg” is 7.46 lower");
  assert_page_says ("mtcars.csv", "mpg ~ wt",
                    "For each 1 more in “wt”, the mean of “mpg” is 5.34 lower");
  assert_page_says ("birthwt.csv", "binomial: smoke ~ bwt",
                    "For each 100 more in “bwt”, the odds that “smoke” is yes are 5.4% lower");
}

/* The numbers are from emmeans, and from car's Anova (). */
static void
test_interactions (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfNode) page =
      build_page (table, "binomial: low ~ ns(lwt, 3) + race * smoke", NULL, GF_AUDIENCE_WINDOW);
  g_autoptr (GPtrArray) plots = gf_node_list_plots (page);

  g_assert_true (g_str_has_suffix (gf_plot_get_subject (plots->pdata[0]), "~race~smoke"));
  assert_page_says ("warpbreaks.csv", "breaks ~ wool * tension", "4.19, p");
  assert_page_says ("warpbreaks.csv", "breaks ~ tension", "is higher for L than for H");
  assert_page_says ("quine.csv", "Days ~ Eth * Sex", "averaged over Sex");
}

static void
test_group_lines (void)
{
  g_autoptr (GfTable) table =
      gf_test_read_text ("y,site,day,height\n1,a,1,5\n2,a,2,5\n4,a,3,5\n8,b,1,7\n9,b,2,7\n9,b,3,7\n"
                         "3,c,1,9\n5,c,2,9\n5,c,3,9\n11,d,1,12\n14,d,2,12\n13,d,3,12\n");
  const char *const models[] = { "y ~ height + (1 | site)", "y ~ day + (1 | site)" };

  for (gsize varies = 0; varies < G_N_ELEMENTS (models); varies++)
    {
      g_autoptr (GfNode) page = build_page (table, models[varies], NULL, GF_AUDIENCE_REPORT);
      g_autoptr (GPtrArray) plots = gf_node_list_plots (page);

      g_assert_cmpint (strstr (gf_plot_get_caption (plots->pdata[0]), "thin ones") != NULL, ==,
                       varies);
      g_assert_cmpuint (count_plots (page, "fit-residuals"), ==, 0);
    }
}

/* R's bptest gives 7.34 here, yet no single check names a cause. */
static void
test_diagnostics_agree (void)
{
  g_autoptr (GfTable) table = gf_test_read ("birthwt.csv");
  g_autoptr (GfFit) fit = gf_test_fit (table, "bwt ~ age");
  GfViewModel model = { 0, "bwt ~ age", fit };
  GfViewContext context = { GF_AUDIENCE_TERMINAL, table, .model = &model };
  g_autoptr (GfNode) block = gf_view_findings.build (&context, NULL);
  g_autofree char *text = gf_writer_to_text (&gf_writer_text, block, NULL);

  assert_page_says ("birthwt.csv", "bwt ~ age", "There is evidence of poor fit.");
  g_assert_nonnull (strstr (text, "The spread of the residuals changes"));
  g_assert_nonnull (strstr (text, "0.007"));
  g_assert_null (strstr (text, "found no problem"));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/fit-page/every-family", test_every_family);
  g_test_add_func ("/fit-page/other-parts", test_other_parts);
  g_test_add_func ("/fit-page/words", test_words);
  g_test_add_func ("/fit-page/readings", test_readings);
  g_test_add_func ("/fit-page/group-lines", test_group_lines);
  g_test_add_func ("/fit-page/diagnostics-agree", test_diagnostics_agree);
  g_test_add_func ("/fit-page/interactions", test_interactions);
  return g_test_run ();
}
