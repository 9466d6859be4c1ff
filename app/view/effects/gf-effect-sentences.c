#include "view/effects/gf-effect-sentences.h"

#include "base/gf-format.h"
#include "view/gf-model-title.h"
#include "view/gf-test-view.h"

#include <glib/gi18n.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#define MOST_SPELT_OUT 3
#define MOST_STRATA_LISTED 6
#define MOST_PAIRS_LISTED 6

/* Takes over @sentence. */
static void
say (GString *text, char *sentence)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
  g_free (sentence);
}

static const GfContrast *
get_contrast (const GfEffect *effect, guint index)
{
  return &g_array_index (effect->contrasts, GfContrast, index);
}

static gboolean
is_clear (const GfEffect *effect, guint index)
{
  return get_contrast (effect, index)->value.p < 1 - effect->means->effects->inference.level;
}

static GfEstimandWords
get_words (const GfEffect *effect)
{
  return gf_estimand_words_of (effect->means->effects->fit, &effect->plan.estimand,
                               effect->plan.scale);
}

static char *
dup_condition (const GfEffect *effect, guint index)
{
  const GfEffectPlan *plan = &effect->plan;
  const GfColumn *column = plan->column->column;
  const char *name = gf_name_column (column);
  g_autofree char *one = NULL, *other = NULL;

  if (plan->shape == GF_SHAPE_DOUBLING)
    /* Translators: this and the next three begin a sentence. %s is a predictor. */
    return g_strdup_printf (_ ("For each doubling of “%s”"), name);
  if (plan->shape == GF_SHAPE_STEP)
    /* Translators: an amount such as "10 years", and a predictor. */
    return g_strdup_printf (_ ("For each %s more in “%s”"),
                            one = gf_name_dup_amount (column, plan->step), name);
  if (plan->shape == GF_SHAPE_LEVELS)
    {
      one = gf_grid_column_dup_value (plan->column, get_contrast (effect, index)->level);
      other = gf_grid_column_dup_value (plan->column, get_contrast (effect, index)->against);
    }
  else
    {
      one = gf_name_dup_value (column, plan->ends[1]);
      other = gf_name_dup_value (column, plan->ends[0]);
    }
  /* Translators: a predictor, and two of its values. */
  return g_strdup_printf (_ ("Where “%s” is %s rather than %s"), name, one, other);
}

/* A difference in chances is given in percentage points. */
static GfCoefficient
express (const GfEffect *effect, guint index, const GfEstimandWords *words)
{
  GfCoefficient value = gf_effect_express (effect, index);
  double factor = words->is_chance && effect->plan.scale != GF_COMPARE_RATIO ? 100 : 1;

  value.estimate *= factor;
  value.lower *= factor;
  value.upper *= factor;
  return value;
}

static GfText
quote (const GfCoefficient *value, double number)
{
  return gf_format_number (number, gf_format_widen_digits (3, number, value->upper - value->lower));
}

static char *
dup_amount (const GfEffect *effect, const GfEstimandWords *words, GfText number)
{
  if (effect->plan.scale == GF_COMPARE_RATIO)
    return g_strdup (number.text);
  return words->is_chance ? g_strdup_printf (_ ("%s percentage points"), number.text)
                          : gf_name_dup_with_unit (words->column, number.text);
}

static char *
dup_evidence (const GfEffect *effect, const GfCoefficient *value)
{
  if (isnan (value->p))
    return g_strdup (_ ("no interval can be given"));
  /* Translators: as in "95% CI 1.05 to 1.38, p = 0.004". */
  return g_strdup_printf (_ ("%s CI %s to %s, %s"),
                          gf_format_percent (effect->means->effects->inference.level).text,
                          quote (value, value->lower).text, quote (value, value->upper).text,
                          gf_format_p_clause (value->p).text);
}

static char *
dup_change (const GfEffect *effect, const GfEstimandWords *words, const GfCoefficient *value)
{
  gboolean is_ratio = effect->plan.scale == GF_COMPARE_RATIO;
  double change = value->estimate - is_ratio;
  g_autofree char *amount = NULL;

  if (is_ratio && !(change < 1 && change > -0.99 && fabs (change) >= 0.001))
    /* Translators: a subject such as "the odds that…" or "the mean of…", and a factor. */
    return g_strdup_printf (words->is_plural ? _ ("%s are %s times as high")
                                             : _ ("%s is %s times as high"),
                            words->quantity, quote (value, value->estimate).text);
  amount = is_ratio ? g_strdup (gf_format_percent (fabs (change)).text)
                    : dup_amount (effect, words, quote (value, fabs (change)));
  if (words->is_plural)
    /* Translators: a subject such as "the odds that…", and a percentage. */
    return g_strdup_printf (change < 0 ? _ ("%s are %s lower") : _ ("%s are %s higher"),
                            words->quantity, amount);
  /* Translators: a subject such as "the mean of…", and an amount or a percentage. */
  return g_strdup_printf (change < 0 ? _ ("%s is %s lower") : _ ("%s is %s higher"),
                          words->quantity, amount);
}

char *
gf_effect_dup_sentence (const GfEffect *effect, guint index)
{
  g_auto (GfEstimandWords) words = get_words (effect);
  GfCoefficient value = express (effect, index, &words);
  g_autofree char *condition = dup_condition (effect, index);
  g_autofree char *stratum =
      gf_effect_dup_stratum (&effect->plan, get_contrast (effect, index)->stratum);
  /* Translators: the start of a sentence, and a setting such as "class = first". */
  g_autofree char *opening = stratum != NULL ? g_strdup_printf (_ ("%s, at %s"), condition, stratum)
                                             : gf_effect_dup_across (effect, condition);
  g_autofree char *measure = gf_title_dup_in_sentence (
      effect->plan.scale != GF_COMPARE_RATIO && effect->plan.estimand.kind != GF_ESTIMAND_MEAN
          ? _ ("Difference")
          : words.measure);
  g_autofree char *change = NULL, *amount = NULL, *evidence = NULL;

  if (isnan (value.estimate))
    /* Translators: %s is the start of a sentence, such as "For each 10 more in “age”". */
    return g_strdup_printf (_ ("%s, the change cannot be estimated from these rows."), opening);
  if (value.state == GF_ESTIMATE_INFINITE)
    /* Translators: %s is the start of a sentence, such as "For each 10 more in “age”". */
    return g_strdup_printf (_ ("%s, the data put no limit on the size of the change."), opening);
  if (is_clear (effect, index) || isnan (value.p))
    change = dup_change (effect, &words, &value);
  else
    /* Translators: %s is a subject such as "the odds that…" or "the mean of…". */
    change = g_strdup_printf (words.is_plural ? _ ("%s do not clearly differ")
                                              : _ ("%s does not clearly differ"),
                              words.quantity);
  amount = dup_amount (effect, &words, quote (&value, value.estimate));
  evidence = dup_evidence (effect, &value);
  /* Translators: as in "For each 10 more in “age”, the odds … are 20% higher (odds ratio 1.20, 95%
   * CI 1.05 to 1.38, p = 0.004)." */
  return g_strdup_printf (C_ ("effect", "%s, %s (%s %s, %s)."), opening, change, measure, amount,
                          evidence);
}

/* One contrast in each of a few strata. */
static char *
dup_by_stratum (const GfEffect *effect)
{
  g_auto (GfEstimandWords) words = get_words (effect);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *condition = dup_condition (effect, 0), *list = NULL;

  for (guint i = 0; i < effect->contrasts->len; i++)
    {
      GfCoefficient value = express (effect, i, &words);
      g_autofree char *amount = dup_amount (effect, &words, quote (&value, value.estimate));
      g_autofree char *stratum = gf_effect_dup_stratum (&effect->plan, i);
      g_autofree char *evidence = dup_evidence (effect, &value);

      g_ptr_array_add (items, value.state == GF_ESTIMATE_FINITE
                                  /* Translators: as in "0.25 at class = third (95% CI …)". */
                                  ? g_strdup_printf (_ ("%s at %s (%s)"), amount, stratum, evidence)
                                  : g_strdup_printf (_ ("an unknown amount at %s"), stratum));
    }
  list = gf_format_list ((const char *const *) items->pdata, items->len, MOST_STRATA_LISTED);
  /* Translators: the start of a sentence, a subject such as "the mean of…", and a list of amounts.
   */
  return g_strdup_printf (effect->plan.scale != GF_COMPARE_RATIO ? _ ("%s, %s differs by %s.")
                          : words.is_plural ? _ ("%s, %s are multiplied by %s.")
                                            : _ ("%s, %s is multiplied by %s."),
                          condition, words.quantity, list);
}

static guint
count_clear (const GfEffect *effect)
{
  guint n_clear = 0;

  for (guint i = 0; i < effect->contrasts->len; i++)
    n_clear += is_clear (effect, i);
  return n_clear;
}

/* Those that the rows can tell. */
static guint
count_made (const GfEffect *effect)
{
  guint n = 0;

  for (guint i = 0; i < effect->contrasts->len; i++)
    n += get_contrast (effect, i)->value.state != GF_ESTIMATE_ALIASED;
  return n;
}

/* "for B than for A", with the higher first. */
static char *
dup_pair (const GfEffect *effect, guint index)
{
  const GfContrast *contrast = get_contrast (effect, index);
  gboolean rises =
      gf_effect_express (effect, index).estimate > (effect->plan.scale == GF_COMPARE_RATIO);
  g_autofree char *high =
      gf_grid_column_dup_value (effect->plan.column, rises ? contrast->level : contrast->against);
  g_autofree char *low =
      gf_grid_column_dup_value (effect->plan.column, rises ? contrast->against : contrast->level);
  g_autofree char *stratum = gf_effect_dup_stratum (&effect->plan, contrast->stratum);

  /* Translators: follows "is higher". Two levels, and any setting such as "class = first". */
  return stratum != NULL ? g_strdup_printf (_ ("for %s than for %s at %s"), high, low, stratum)
                         : g_strdup_printf (_ ("for %s than for %s"), high, low);
}

static char *
dup_clear_pairs (const GfEffect *effect)
{
  g_auto (GfEstimandWords) words = get_words (effect);
  g_autoptr (GPtrArray) pairs = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < effect->contrasts->len; i++)
    if (is_clear (effect, i))
      g_ptr_array_add (pairs, dup_pair (effect, i));
  list = gf_format_list ((const char *const *) pairs->pdata, pairs->len, MOST_PAIRS_LISTED);
  /* Translators: a subject such as "the mean of…", and a list such as "for B than for A". */
  return g_strdup_printf (words.is_plural ? _ ("%s are higher %s") : _ ("%s is higher %s"),
                          words.quantity, list);
}

/* For levels that all differ from one another. */
static char *
dup_ranking (const GfEffect *effect, const char *opening)
{
  g_auto (GfEstimandWords) words = get_words (effect);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree double *means = g_new (double, effect->n_levels);
  g_autofree gsize *order = g_new (gsize, effect->n_levels);
  g_autofree char *list = NULL;

  for (guint k = 0; k < effect->n_levels; k++)
    means[k] = -gf_marginal_means_get (effect->means, k).estimate;
  gsl_sort_index (order, means, 1, effect->n_levels);
  for (guint k = 0; k < effect->n_levels; k++)
    g_ptr_array_add (names, gf_grid_column_dup_value (effect->plan.column, order[k]));
  list = gf_format_list ((const char *const *) names->pdata, names->len, names->len);
  /* Translators: "Of the 6 comparisons for “dose”", a subject such as "the mean of…", and levels.
   */
  return g_strdup_printf (
      _ ("%s, all show a clear difference. By %s, from highest to lowest, the levels are %s."),
      opening, words.quantity, list);
}

/* -1 if none has a p-value. */
static int
find_largest (const GfEffect *effect, gboolean among_clear)
{
  int largest = -1;

  for (guint i = 0; i < effect->contrasts->len; i++)
    if ((among_clear ? is_clear (effect, i) : !isnan (get_contrast (effect, i)->value.p))
        && (largest < 0
            || fabs (get_contrast (effect, i)->value.estimate)
                   > fabs (get_contrast (effect, largest)->value.estimate)))
      largest = (int) i;
  return largest;
}

static void
describe_many (const GfEffect *effect, gboolean briefly, GString *text)
{
  g_auto (GfEstimandWords) words = get_words (effect);
  guint n_clear = count_clear (effect);
  int largest = find_largest (effect, n_clear > 0);
  gboolean is_listed =
      n_clear > 0 && n_clear <= MOST_PAIRS_LISTED && effect->plan.shape == GF_SHAPE_LEVELS;
  /* Translators: the start of a sentence: a count, and a predictor. */
  g_autofree char *start = g_strdup_printf (_ ("Of the %s comparisons for “%s”"),
                                            gf_format_count (count_made (effect)).text,
                                            gf_name_column (effect->plan.column->column));
  g_autofree char *opening = gf_effect_dup_across (effect, start);
  g_autofree char *pairs = is_listed ? dup_clear_pairs (effect) : NULL;

  if (n_clear == effect->contrasts->len && effect->plan.n_by == 0
      && effect->plan.method == GF_CONTRASTS_TUKEY)
    {
      say (text, dup_ranking (effect, opening));
      return;
    }
  if (largest < 0)
    say (text, gf_effect_dup_sentence (effect, 0));
  else if (n_clear == 0)
    /* Translators: "Of the 6 comparisons for “dose”", and a subject such as "the mean of…". */
    say (text,
         g_strdup_printf (_ ("%s, none shows a clear difference in %s."), opening, words.quantity));
  else if (is_listed)
    /* Translators: "Of the 6 comparisons for “dose”", a count, and a clause that lists them. */
    say (text, g_strdup_printf (ngettext ("%s, %s shows a clear difference: %s.",
                                          "%s, %s show a clear difference: %s.", n_clear),
                                opening, gf_format_count (n_clear).text, pairs));
  else
    /* Translators: "Of the 6 comparisons for “dose”", and a count. */
    say (text, g_strdup_printf (ngettext ("%s, %s shows a clear difference.",
                                          "%s, %s show a clear difference; the largest follows.",
                                          n_clear),
                                opening, gf_format_count (n_clear).text));
  if (n_clear > 0 && (!is_listed || (n_clear == 1 && !briefly)))
    say (text, gf_effect_dup_sentence (effect, largest));
}

static void
describe_curve (const GfEffectPlan *plan, GString *text)
{
  const double turns[] = { plan->peak, plan->trough };

  say (text, g_strdup (plan->trend > 0 ? _ ("The fitted curve rises throughout, but not steadily, "
                                            "so other values give other answers.")
                       : plan->trend < 0
                           ? _ ("The fitted curve falls throughout, but not steadily, so other "
                                "values give other answers.")
                           : _ ("The relation is curved, so other values give other answers.")));
  for (gsize k = 0; k < G_N_ELEMENTS (turns); k++)
    if (!isnan (turns[k]))
      {
        g_autofree char *value = gf_name_dup_value (plan->column->column, turns[k]);

        /* Translators: %s is a value of a predictor. */
        say (text, g_strdup_printf (k == 0 ? _ ("The fitted curve is highest near %s.")
                                           : _ ("The fitted curve is lowest near %s."),
                                    value));
      }
}

void
gf_effect_describe (const GfEffect *effect, gboolean briefly, GString *text)
{
  const GfEffectPlan *plan = &effect->plan;
  guint n = effect->contrasts->len;

  if (plan->n_by > 0 && effect->n_levels == 2 && n <= MOST_STRATA_LISTED)
    say (text, dup_by_stratum (effect));
  else if (n > (briefly || count_clear (effect) == 0 ? 1 : MOST_SPELT_OUT))
    describe_many (effect, briefly, text);
  else
    for (guint i = 0; i < n; i++)
      say (text, gf_effect_dup_sentence (effect, i));

  if (plan->shape == GF_SHAPE_BENT)
    describe_curve (plan, text);
  if (effect->n_levels > 2 && plan->method != GF_CONTRASTS_PLAIN)
    say (text, g_strdup (plan->method == GF_CONTRASTS_TUKEY
                             ? _ ("Tukey’s method allows for comparing all pairs.")
                             : _ ("Dunnett’s method allows for comparing each with the control.")));
  if (plan->n_by > 0 && (effect->n_levels > 2 || n > MOST_STRATA_LISTED))
    say (text, g_strdup (_ ("No allowance is made for repeating this at each value of the other "
                            "predictors.")));
}

gboolean
gf_effect_term_has_test (const GfEffectTerm *term, const GfFit *fit, const GfTestResult *tests)
{
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;

  return tests != NULL && term->tested >= 0 && !isnan (tests[term->tested].p)
         && (term->n == 1
                 ? tests[term->tested].df >= 2
                 : ((const GfTerm *) terms->pdata[term->tested])->variables->len == term->n);
}

void
gf_effect_term_describe (const GfEffectTerm *term, const GfFit *fit, const GfTestResult *tests,
                         double level, GString *text)
{
  const char *response = gf_effects_name_response (fit);
  const char *name = gf_name_column (term->columns[0]->column);
  g_autofree char *clause = NULL, *others = NULL;
  gboolean clear;

  if (!gf_effect_term_has_test (term, fit, tests))
    return;
  clause = gf_test_view_dup_clause (&tests[term->tested]);
  clear = tests[term->tested].p < 1 - level;
  if (term->n == 1)
    {
      /* Translators: the response, a predictor, and a test's result. */
      say (text, g_strdup_printf (
                     clear ? _ ("“%s” is related to “%s” (%s).")
                           : _ ("There is no clear evidence that “%s” is related to “%s” (%s)."),
                     response, name, clause));
      return;
    }
  others = term->n == 2 ? g_strdup_printf (_ ("“%s”"), gf_name_column (term->columns[1]->column))
                        : g_strdup_printf (_ ("the combination of “%s” and “%s”"),
                                           gf_name_column (term->columns[1]->column),
                                           gf_name_column (term->columns[2]->column));
  /* Translators: the response, a predictor, one or two other predictors, and a test's result. */
  say (text,
       g_strdup_printf (clear ? _ ("The relation of “%s” to “%s” depends on %s (interaction %s).")
                              : _ ("There is no clear evidence that the relation of “%s” to “%s” "
                                   "depends on %s (interaction %s)."),
                        response, name, others, clause));
}

const char *
gf_effects_get_caveat (const GfEffects *effects)
{
  if (gf_fit_is (effects->fit, GF_FIT_GROUPED)
      && !gf_fit_get_spec (effects->fit)->link->is_identity)
    return _ ("Each holds within a group, with any other predictors fixed. They are associations, "
              "and need not be causes.");
  return effects->grid->n > 1
             ? _ ("Each holds with the other predictors fixed. They are associations, and "
                  "need not be causes.")
             : _ ("This is an association, and need not be a cause.");
}
