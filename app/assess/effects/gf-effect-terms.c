#include "assess/effects/gf-effect-terms.h"

#include "model/spec/gf-spec-edit.h"

#include <math.h>

/* The columns that some terms share. */
typedef struct
{
  GStrv names;
  int tested;
  double evidence;
} ColumnSet;

static void
clear_set (gpointer set)
{
  g_strfreev (((ColumnSet *) set)->names);
}

static void
add_columns (GPtrArray *names, const GfTerm *term)
{
  for (guint v = 0; v < term->variables->len; v++)
    for (const char *const *name =
             gf_expr_get_columns (((const GfVariable *) term->variables->pdata[v])->expr);
         *name != NULL; name++)
      if (!g_ptr_array_find_with_equal_func (names, *name, g_str_equal, NULL))
        g_ptr_array_add (names, g_strdup (*name));
}

static GStrv
list_columns (GfTerm *const *terms, guint n_terms)
{
  GPtrArray *names = g_ptr_array_new ();

  for (guint t = 0; t < n_terms; t++)
    add_columns (names, terms[t]);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (names, FALSE);
}

GStrv
gf_term_list_columns (const GfTerm *term)
{
  return list_columns ((GfTerm *const[]){ (GfTerm *) term }, 1);
}

static gboolean
is_within (GStrv inner, const char *const *outer)
{
  while (*inner != NULL && g_strv_contains (outer, *inner))
    inner++;
  return *inner == NULL;
}

/* Takes over the names. A larger set takes the place of the first that lies within it. */
static void
add_set (GArray *sets, ColumnSet fresh, gboolean of_mean)
{
  guint place = sets->len;

  for (guint i = 0; i < sets->len; i++)
    {
      ColumnSet *set = &g_array_index (sets, ColumnSet, i);

      if (!is_within (fresh.names, (const char *const *) set->names))
        continue;
      if (is_within (set->names, (const char *const *) fresh.names))
        *set = (ColumnSet){ set->names, -1,
                            of_mean ? fmax (set->evidence, fresh.evidence) : set->evidence };
      g_strfreev (fresh.names);
      return;
    }
  for (guint i = sets->len; i-- > 0;)
    if (is_within (g_array_index (sets, ColumnSet, i).names, (const char *const *) fresh.names))
      g_array_remove_index (sets, place = i);
  g_array_insert_val (sets, place, fresh);
}

static double
find_evidence (const GArray *coefficients, int term)
{
  double evidence = 0;

  for (guint i = 0; i < coefficients->len; i++)
    {
      const GfCoefficient *c = &g_array_index (coefficients, GfCoefficient, i);

      if (c->term == term)
        evidence =
            fmax (evidence, c->state == GF_ESTIMATE_INFINITE ? HUGE_VAL : fabs (c->statistic));
    }
  return evidence;
}

static gboolean
add_terms (GArray *sets, const GfEffects *effects, GError **error)
{
  g_autoptr (GArray) coefficients =
      gf_fit_list_coefficients (effects->fit, GF_PART_MEAN, NULL, effects->progress, error);

  for (int part = 0; coefficients != NULL && part < GF_N_PARTS; part++)
    {
      const GfFormula *formula = gf_fit_get_spec (effects->fit)->parts[part];
      gboolean of_mean = part == GF_PART_MEAN;

      for (guint t = 0; part != GF_PART_DISPERSION && formula != NULL && t < formula->terms->len;
           t++)
        add_set (sets,
                 (ColumnSet){ gf_term_list_columns (formula->terms->pdata[t]),
                              of_mean ? (int) t : -1,
                              of_mean ? find_evidence (coefficients, (int) t) : 0 },
                 of_mean);
    }
  return coefficients != NULL;
}

static guint
count_levels (const GfGridColumn *column)
{
  return column->levels != NULL ? column->n : 0;
}

/* A column that has one value in the rows fitted has no effect to show. */
static GfEffectTerm
make_term (const GfGridColumns *grid, const ColumnSet *set)
{
  GfEffectTerm term = { .tested = set->tested, .evidence = set->evidence };

  for (char **name = set->names; *name != NULL; name++)
    {
      const GfGridColumn *column = gf_grid_columns_find (grid, *name);
      guint place = term.n;

      if (column->n < 2 || term.n == GF_MOST_TOGETHER)
        {
          term.tested = -1;
          continue;
        }
      for (term.n++; place > 0 && count_levels (term.columns[place - 1]) > count_levels (column);
           place--)
        term.columns[place] = term.columns[place - 1];
      term.columns[place] = column;
    }
  return term;
}

GArray *
gf_effect_terms_new (const GfEffects *effects, GError **error)
{
  const GPtrArray *all = gf_fit_get_spec (effects->fit)->parts[GF_PART_MEAN]->terms;
  g_autoptr (GArray) sets = g_array_new (FALSE, FALSE, sizeof (ColumnSet));
  GArray *terms;

  g_array_set_clear_func (sets, clear_set);
  if (!gf_fit_has (effects->fit, GF_TRAIT_TERMS))
    add_set (sets, (ColumnSet){ list_columns ((GfTerm **) all->pdata, all->len), -1 }, TRUE);
  else if (!add_terms (sets, effects, error))
    return NULL;

  terms = g_array_new (FALSE, FALSE, sizeof (GfEffectTerm));
  for (guint i = 0; i < sets->len; i++)
    {
      GfEffectTerm term = make_term (effects->grid, &g_array_index (sets, ColumnSet, i));

      if (term.n > 0)
        g_array_append_val (terms, term);
    }
  return terms;
}

GfEffectTerm
gf_effect_term_pick (const GfEffectTerm *self, const GfFit *fit, guint position)
{
  const GPtrArray *terms = gf_fit_get_spec (fit)->parts[GF_PART_MEAN]->terms;
  GfEffectTerm alone = { 1, { self->columns[position] }, -1 };

  for (guint t = 0, n_found = 0; t < terms->len; t++)
    {
      g_auto (GStrv) names = gf_term_list_columns (terms->pdata[t]);

      if (is_within (names, (const char *const[]){ alone.columns[0]->name, NULL }))
        alone.tested = n_found++ == 0 ? (int) t : -1;
    }
  return alone;
}

static int
compare_importance (gconstpointer a, gconstpointer b)
{
  const GfEffectTerm *one = a, *other = b;

  if ((one->n > 1) != (other->n > 1))
    return one->n > 1 ? -1 : 1;
  return (one->evidence < other->evidence) - (one->evidence > other->evidence);
}

void
gf_effect_terms_rank (GArray *terms)
{
  g_array_sort (terms, compare_importance);
}

GfFit *
gf_fit_new_crude (const GfFit *fit, const char *const *columns, GfProgress *progress,
                  GError **error)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  g_autoptr (GfSpec) crude = gf_spec_copy (spec);

  for (GfPart part = 0; part < GF_N_PARTS; part++)
    for (guint t = spec->parts[part] != NULL ? spec->parts[part]->terms->len : 0; t-- > 0;)
      {
        g_auto (GStrv) names = gf_term_list_columns (spec->parts[part]->terms->pdata[t]);

        if (!is_within (names, columns))
          gf_spec_drop_term (crude, part, t);
      }
  return gf_fit_new_trial (crude, gf_fit_get_sample (fit), progress, error);
}

double
gf_term_get_asked_step (const GfTerm *term, const GfDesign *design, const GfOptions *options)
{
  const GfVariable *variable = term->variables->pdata[0];
  const char *column = gf_expr_get_column (variable->expr);
  double step = term->variables->len == 1 && variable->kind == GF_VARIABLE_PLAIN && column != NULL
                        && gf_design_get_levels (design, variable) == NULL
                    ? gf_options_get_column_number (options, &gf_param_per, column)
                    : 1;

  return isnan (step) ? 1 : step;
}

gboolean
gf_term_stands_alone (const GfTerm *term, const GfFormula *formula)
{
  const GfVariable *variable = term->variables->pdata[0];

  if (term->variables->len > 1 || variable->kind == GF_VARIABLE_POLY
      || variable->kind == GF_VARIABLE_SPLINE)
    return FALSE;
  for (guint t = 0; t < formula->terms->len; t++)
    {
      const GfTerm *other = formula->terms->pdata[t];

      for (guint v = 0; other != term && v < other->variables->len; v++)
        for (const char *const *name =
                 gf_expr_get_columns (((GfVariable *) other->variables->pdata[v])->expr);
             *name != NULL; name++)
          if (g_strv_contains (gf_expr_get_columns (variable->expr), *name))
            return FALSE;
    }
  return TRUE;
}
