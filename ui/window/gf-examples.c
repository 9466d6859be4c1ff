#include "ui/window/gf-examples.h"

#include "ui/window/gf-application.h"
#include "view/gf-curves.h"

#include <glib/gi18n.h>

const GfExample gf_examples[] = {
  {
      .id = "birthwt",
      .question = N_ ("Does my model fit?"),
      .title = N_ ("Low birth weight"),
      .description = N_ ("Two logistic models, one inside the other"),
      .credit = "Hosmer & Lemeshow (1989)",
      .x = "lwt",
      .y = "bwt",
      .page = GF_PAGE_FIT,
      .models = { "binomial: low ~ age + lwt",
                  "binomial: low ~ age + lwt + race + smoke + ht + ui" },
      .along = "lwt",
      .steps = { "label low 'Low birth weight'", "label age 'Mother’s age'",
                 "label lwt 'Mother’s weight' lb", "label race Race", "label smoke Smoking",
                 "label ht Hypertension", "label ui 'Uterine irritability'" },
  },
  {
      .id = "fuel",
      .title = N_ ("Fuel economy"),
      .description = N_ ("A straight line through data that curve"),
      .credit = "Henderson & Velleman (1981)",
      .x = "horsepower",
      .y = "mpg",
      .page = GF_PAGE_DIAGNOSTICS,
      .models = { "gaussian: mpg ~ horsepower" },
  },
  {
      .id = "weights",
      .title = N_ ("Height and weight"),
      .description = N_ ("One mistyped row turns the whole fit"),
      .credit = "C. Davis, York University",
      .x = "height",
      .y = "weight",
      .page = GF_PAGE_DIAGNOSTICS,
      .models = { "gaussian: weight ~ height + sex" },
  },
  {
      .id = "absence",
      .title = N_ ("Absence from school"),
      .description = N_ ("Counts that vary more than Poisson allows"),
      .credit = "Quine, in Aitkin (1978)",
      .x = "form",
      .y = "days",
      .page = GF_PAGE_DIAGNOSTICS,
      .models = { "poisson: days ~ background + sex + form + learner" },
  },
  {
      .id = "ozone",
      .question = N_ ("Which distribution do my data follow?"),
      .title = N_ ("Ozone in New York"),
      .description = N_ ("One skewed column: which distribution fits?"),
      .credit = "Chambers et al. (1983)",
      .x = "wind",
      .y = "ozone",
      .page = GF_PAGE_FIT,
      .models = { "gamma: ozone ~ 1" },
  },
  {
      .id = "prestige",
      .title = N_ ("Prestige of occupations"),
      .description = N_ ("Shares from 0 to 1, where beta beats the normal"),
      .credit = "Duncan (1961)",
      .x = "education",
      .y = "prestige",
      .page = GF_PAGE_COMPARE,
      .models = { "gaussian: prestige ~ 1", "beta: prestige ~ 1" },
  },
  {
      .id = "articles",
      .title = N_ ("Students’ articles"),
      .description = N_ ("Counts with many zeros, in three families"),
      .credit = "Long (1990)",
      .x = "mentor_articles",
      .y = "articles",
      .page = GF_PAGE_COMPARE,
      .models = { "poisson: articles ~ sex + young_children + mentor_articles",
                  "zip: articles ~ sex + young_children + mentor_articles",
                  "negbin: articles ~ sex + young_children + mentor_articles" },
  },
  {
      .id = "peas",
      .title = N_ ("Mendel’s peas"),
      .description = N_ ("Do four counts follow 9:3:3:1?"),
      .credit = "Mendel (1866)",
      .x = "pea",
      .y = "count",
      .page = GF_PAGE_FIT,
      .models = { "multinomial: pea | freq(count) ~ 1; expect \"round yellow\" = 9, "
                  "\"round green\" = 3, \"wrinkled yellow\" = 3, \"wrinkled green\" = 1" },
  },
  {
      .id = "moths",
      .question = N_ ("What changes the outcome, and by how much?"),
      .title = N_ ("Insecticide on moths"),
      .description = N_ ("Two dose-response curves: do the LD50s differ?"),
      .credit = "Collett (1991)",
      .x = "dose",
      .y = "killed / moths",
      .page = GF_PAGE_FIT,
      .models = { "binomial: killed | trials(moths) ~ hill(dose); ec50 + slope ~ sex; hold bottom "
                  "= 0, top = 1",
                  "binomial: killed | trials(moths) ~ hill(dose); ec50 ~ sex; hold bottom = 0, top "
                  "= 1" },
      .names = { N_ ("Separate slopes"), N_ ("Parallel curves") },
  },
  {
      .id = "menarche",
      .title = N_ ("Age at menarche"),
      .description = N_ ("Successes out of trials, under three links"),
      .credit = "Milicer & Szczotka (1966)",
      .x = "age",
      .y = "reached / girls",
      .page = GF_PAGE_COMPARE,
      .models = { "binomial: reached | trials(girls) ~ age",
                  "binomial(cloglog): reached | trials(girls) ~ age",
                  "binomial(probit): reached | trials(girls) ~ age" },
  },
  {
      .id = "veterans",
      .title = N_ ("Survival with lung cancer"),
      .description = N_ ("Lifetimes, some still running, in three families"),
      .credit = "Kalbfleisch & Prentice (1980)",
      .x = "performance",
      .y = "days",
      .page = GF_PAGE_FIT,
      .models = { "loglogistic: days | event(died == \"yes\") ~ cell_type + performance",
                  "weibull: days | event(died == \"yes\") ~ cell_type + performance",
                  "exponential: days | event(died == \"yes\") ~ cell_type + performance" },
  },
  {
      .id = "wine",
      .title = N_ ("Bitterness of wine"),
      .description = N_ ("A rating from 1 to 5, by nine judges"),
      .credit = "Randall (1989)",
      .x = "temperature",
      .y = "bitterness",
      .page = GF_PAGE_FIT,
      .models = { "ordinal: bitterness ~ temperature + skin_contact",
                  "ordinal: bitterness ~ temperature + skin_contact + (1 | judge)" },
  },
  {
      .id = "sleep",
      .question = N_ ("How do I allow for groups, time or survey weights?"),
      .title = N_ ("Sleep deprivation"),
      .description = N_ ("The same people on ten days, each slowing at their own rate"),
      .credit = "Belenky et al. (2003)",
      .x = "days",
      .y = "reaction",
      .page = GF_PAGE_FIT,
      .models = { "gaussian: reaction ~ days", "gaussian: reaction ~ days + (1 | subject)",
                  "gaussian: reaction ~ days + (days | subject)" },
  },
  {
      .id = "oats",
      .title = N_ ("Yield of oats"),
      .description = N_ ("A split plot: varieties within blocks, manure within those"),
      .credit = "Yates (1935)",
      .x = "nitrogen",
      .y = "yield",
      .page = GF_PAGE_FIT,
      .models = { "gaussian: yield ~ variety + nitrogen + (1 | block) + (1 | block:variety)" },
  },
  {
      .id = "lake",
      .title = N_ ("The level of Lake Huron"),
      .description = N_ ("Is the trend real, if each year is like the last?"),
      .credit = "Brockwell & Davis (1991)",
      .x = "year",
      .y = "level",
      .page = GF_PAGE_COMPARE,
      .models = { "gaussian: level ~ year", "gaussian: level ~ year; errors ar1(year)" },
  },
  {
      .id = "schools",
      .title = N_ ("A survey of schools"),
      .description = N_ ("A sample that is weighted to look like its population"),
      .credit = "California Department of Education",
      .x = "free_meals",
      .y = "score",
      .page = GF_PAGE_FIT,
      .models = { "gaussian: score | sampling(weight) ~ free_meals + type" },
  },
  { NULL },
};

const GfExample *
gf_example_lookup (const char *id)
{
  for (const GfExample *example = gf_examples; example->id != NULL; example++)
    if (g_str_equal (example->id, id))
      return example;
  return NULL;
}

GfRecipe *
gf_example_dup_recipe (const GfExample *self)
{
  g_autofree char *name = g_strconcat (self->id, ".csv", NULL);
  g_autofree char *path = g_strconcat (GF_RESOURCES "/examples/", name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);
  g_autoptr (GfSource) source = gf_source_new_for_bytes (name, bytes);
  GfRecipe *recipe = gf_recipe_new (source, NULL);

  gf_recipe_set_credit (recipe, self->credit);
  gf_recipe_set_steps (recipe, self->steps);
  gf_recipe_set_option (recipe, gf_param_along.id, self->along);
  for (guint i = 0; self->models[i] != NULL; i++)
    {
      guint slot = gf_recipe_add_model (recipe, self->models[i], GF_FAMILY_CHOSEN, NULL);

      if (self->names[i] != NULL)
        gf_recipe_name_model (recipe, slot, _ (self->names[i]));
    }
  return recipe;
}
