#include "view/effects/gf-effect-rows.h"

#include "base/gf-limits.h"
#include "view/effects/gf-effect-sentences.h"

#include <glib/gi18n.h>
#include <math.h>

#define FEWEST_WITH_REFERENCES 10
#define MOST_CROSSED_ROWS 60

typedef enum
{
  ROW_EFFECT,
  ROW_HEADING, /* Of a category's levels, or of an interaction's settings. */
  ROW_GROUP,   /* Of all that is about one level of the response. */
} RowKind;

typedef struct
{
  enum
  {
    ENTRY_ABSENT,
    ENTRY_REFERENCE,
    ENTRY_ESTIMATE,
  } kind;
  GfCoefficient value;
} Entry;

typedef struct
{
  RowKind kind;
  char *name, *sentence;
  gboolean is_inner;
  GfLevelCount count; /* 0 unless the row is a level. */
  char *path;         /* Its name after those of the rows that it is under. */
  Entry of[GF_MAX_MODELS];
} Row;

struct _GfEffectRows
{
  GArray *rows;
  guint most;
  gboolean has_counts, has_events;
};

typedef struct
{
  const GfEffectsPage *page;
  GArray *rows;
  gboolean with_crude;
  guint most;
} Filling;

static const GfCoefficient unknown = { NULL, 0,  GF_ESTIMATE_ALIASED, NAN, NAN, NAN, NAN, NAN,
                                       NAN,  NAN };

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->name);
  g_free (((Row *) row)->sentence);
  g_free (((Row *) row)->path);
}

static Row *
get_row (const GfEffectRows *self, guint i)
{
  return &g_array_index (self->rows, Row, i);
}

/* Under an interaction, a comparison heads its value in each stratum. */
static void
add_row (Filling *self, const GfEffect *effect, const GfEffect *crude, guint index)
{
  gsize place = g_array_index (effect->contrasts, GfContrast, index).stratum;
  g_autofree char *comparison = gf_effect_dup_comparison (effect, index);
  g_autofree char *name = gf_name_dup_level (effect->plan.column->column, comparison);
  g_autofree char *stratum = gf_effect_dup_stratum (&effect->plan, place);
  /* Translators: names a row of a table; %s is a setting such as "class = first". */
  Row row = { ROW_EFFECT,
              stratum != NULL ? g_strdup_printf (_ ("at %s"), stratum) : g_strdup (name),
              gf_effect_dup_sentence (effect, index), stratum != NULL,
              .of = { { ENTRY_ESTIMATE, gf_effect_express (effect, index) } } };

  if (stratum != NULL && place == 0)
    g_array_append_vals (self->rows, &(Row){ ROW_HEADING, g_strdup (name) }, 1);
  if (self->with_crude)
    row.of[1] =
        (Entry){ ENTRY_ESTIMATE, crude != NULL ? gf_effect_express (crude, index) : unknown };
  g_array_append_val (self->rows, row);
}

/* As journals have a category: its name, then every level with its counts. */
static void
add_levels (Filling *self, const GfEffect *effect, const GfEffect *crude)
{
  const GfGridColumn *column = effect->plan.column;
  g_autofree GfLevelCount *counts = gf_grid_column_count_levels (column, self->page->effects.fit);

  g_array_append_vals (self->rows,
                       &(Row){ ROW_HEADING, g_strdup (gf_name_column (column->column)) }, 1);
  for (guint level = 0; level < column->n; level++)
    {
      Row *row;

      if (level == effect->plan.control)
        g_array_append_vals (
            self->rows,
            &(Row){ ROW_EFFECT, .of = { { ENTRY_REFERENCE },
                                        { self->with_crude ? ENTRY_REFERENCE : ENTRY_ABSENT } } },
            1);
      else
        add_row (self, effect, crude, level - (level > effect->plan.control));
      row = &g_array_index (self->rows, Row, self->rows->len - 1);
      g_free (row->name);
      row->name = gf_grid_column_dup_value (column, level);
      row->is_inner = TRUE;
      row->count = counts[level];
    }
}

/* @alone is the term's own model; NULL if that is not wanted, or could not be fitted. */
static gboolean
add_effect (Filling *self, GfEffectPlan plan, const GfEffects *alone, GError **error)
{
  g_autoptr (GfEffect) effect = NULL, crude = NULL;

  if (!gf_effect_plan (&plan, &self->page->effects, error)
      || (effect = gf_effect_new (&self->page->effects, &plan, error)) == NULL
      || (alone != NULL && (crude = gf_effect_new (alone, &plan, error)) == NULL))
    return FALSE;
  if (plan.shape == GF_SHAPE_LEVELS && plan.n_by == 0 && self->most >= FEWEST_WITH_REFERENCES)
    {
      add_levels (self, effect, crude);
      return TRUE;
    }
  for (guint first = 0; first + 1 < effect->n_levels; first++)
    for (guint i = first; i < effect->contrasts->len && self->rows->len <= self->most;
         i += effect->n_levels - 1)
      add_row (self, effect, crude, i);
  return TRUE;
}

/* An interaction is given from each side, unless that takes very many rows. */
static gboolean
add_term (Filling *self, const GfEffectTerm *term, const GfEstimand *estimand, GError **error)
{
  const GfEffects *effects = &self->page->effects;
  const char *names[GF_MOST_TOGETHER + 1] = { NULL };
  g_autoptr (GfFit) fit = NULL;
  GfEffects alone;
  gboolean has_crude = FALSE;
  gsize n_cells = 1;

  for (guint i = 0; i < term->n; i++)
    {
      names[i] = term->columns[i]->name;
      n_cells *= term->columns[i]->n;
    }
  if (self->with_crude && (fit = gf_fit_new_crude (effects->fit, names, effects->progress, NULL)))
    has_crude = gf_fit_is (fit, GF_FIT_CONVERGED)
                && gf_effects_init (&alone, fit, effects->options, effects->progress, NULL)
                && gf_grid_columns_find (alone.grid, names[0]) != NULL;
  for (guint i = 0;
       i < (n_cells > MOST_CROSSED_ROWS ? 1 : term->n) && self->rows->len <= self->most; i++)
    if (!add_effect (self, gf_effect_plan_of (term, i, *estimand, GF_CONTRASTS_PLAIN),
                     has_crude ? &alone : NULL, error))
      return FALSE;
  return TRUE;
}

static GfEstimandWords
get_words (const GfEffectsPage *page, guint index)
{
  const GfEstimand *estimand = &g_array_index (page->compared, GfEstimand, index);

  return gf_estimand_words_of (page->effects.fit, estimand,
                               gf_estimand_get_scale (estimand, page->effects.fit));
}

static gboolean
fill (Filling *self, GError **error)
{
  const GfEffectsPage *page = self->page;

  for (guint e = 0; e < page->compared->len && self->rows->len <= self->most; e++)
    {
      g_auto (GfEstimandWords) words = get_words (page, e);

      if (page->compared->len > 1)
        g_array_append_vals (self->rows, &(Row){ ROW_GROUP, g_strdup (words.outcome) }, 1);
      for (guint t = 0; t < page->terms->len && self->rows->len <= self->most; t++)
        if (!add_term (self, &g_array_index (page->terms, GfEffectTerm, t),
                       &g_array_index (page->compared, GfEstimand, e), error))
          return FALSE;
    }
  return TRUE;
}

GfEffectRows *
gf_effect_rows_new (const GfEffectsPage *page, gboolean with_crude, guint most, GError **error)
{
  const GfFit *fit = page->effects.fit;
  g_autoptr (GfEffectRows) self = g_new0 (GfEffectRows, 1);
  const char *group = "", *heading = "";

  *self = (GfEffectRows){ g_array_new (FALSE, FALSE, sizeof (Row)), most };
  g_array_set_clear_func (self->rows, clear_row);
  if (!fill (&(Filling){ page, self->rows, with_crude, most }, error))
    return NULL;
  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = get_row (self, i);

      group = row->kind == ROW_GROUP ? row->name : group;
      heading = row->is_inner ? heading : row->name;
      row->path = g_strjoin ("\n", group, heading, row->is_inner ? row->name : NULL, NULL);
      self->has_counts |= row->count.n > 0;
    }
  self->has_events = gf_fit_has (fit, GF_TRAIT_BINOMIAL) || gf_fit_get_spec (fit)->event != NULL;
  return g_steal_pointer (&self);
}

void
gf_effect_rows_free (GfEffectRows *self)
{
  g_array_unref (self->rows);
  g_free (self);
}

/* The number of rows if there is none. */
static guint
find_row (const GfEffectRows *self, const char *path)
{
  guint i = 0;

  while (i < self->rows->len && !g_str_equal (get_row (self, i)->path, path))
    i++;
  return i;
}

/* A new row follows the one before it in @other, and then those that @other lacks. */
static guint
insert_row (GfEffectRows *self, const GfEffectRows *other, const Row *row, guint place)
{
  Row copy = { row->kind,     g_strdup (row->name), NULL,
               row->is_inner, row->count,           g_strdup (row->path) };

  while (place < self->rows->len && !row->is_inner
         && (get_row (self, place)->kind != ROW_GROUP || row->kind == ROW_GROUP || place == 0)
         && find_row (other, get_row (self, place)->path) == other->rows->len)
    place++;
  g_array_insert_val (self->rows, place, copy);
  return place;
}

void
gf_effect_rows_merge (GfEffectRows *self, const GfEffectRows *other, guint index)
{
  for (guint i = 0, next = 0; i < other->rows->len; i++)
    {
      const Row *row = get_row (other, i);
      guint place = find_row (self, row->path);
      Row *merged;

      place = place < self->rows->len ? place : insert_row (self, other, row, next);
      next = place + 1;
      merged = get_row (self, place);
      merged->of[index] = row->of[0];
      g_clear_pointer (&merged->sentence, g_free);
      self->has_events &= merged->count.events == row->count.events;
      if (merged->count.n != row->count.n)
        merged->count.n = 0;
    }
  self->has_counts |= other->has_counts;
  self->has_events &= other->has_events;
}

guint
gf_effect_rows_count (const GfEffectRows *self)
{
  return self->rows->len;
}

guint
gf_effect_rows_count_effects (const GfEffectRows *self)
{
  guint n = 0;

  for (guint i = 0; i < self->rows->len; i++)
    n += get_row (self, i)->kind == ROW_EFFECT && get_row (self, i)->of[0].kind != ENTRY_REFERENCE;
  return n;
}

char *
gf_effects_page_dup_measure (const GfEffectsPage *self)
{
  g_auto (GfEstimandWords) words = get_words (self, 0);
  const char *unit = words.column != NULL ? gf_column_get_unit (words.column) : NULL;

  return unit != NULL && !gf_effects_page_has_ratios (self)
             ? g_strdup_printf ("%s, %s", words.measure, unit)
             : g_strdup (words.measure);
}

char *
gf_effects_page_dup_quantity (const GfEffectsPage *self)
{
  g_auto (GfEstimandWords) words = get_words (self, 0);

  return self->compared->len == 1
             ? g_steal_pointer (&words.quantity)
             : g_strdup_printf (_ ("“%s”"), gf_effects_name_response (self->effects.fit));
}

gboolean
gf_effects_page_has_ratios (const GfEffectsPage *self)
{
  return gf_estimand_get_scale ((GfEstimand *) self->compared->data, self->effects.fit)
         == GF_COMPARE_RATIO;
}

GfNode *
gf_effect_rows_add_table (const GfEffectRows *self, GfNode *parent, const char *corner)
{
  GfNode *table = gf_node_add_table (parent, NULL, NULL);

  gf_node_add_column (table, NULL, corner);
  if (self->has_counts)
    gf_node_add_column (table, NULL, "n");
  if (self->has_counts && self->has_events)
    gf_node_add_column (table, NULL, _ ("Events"));
  return table;
}

static void
add_cells (GfNode *line, const Entry *entry, gboolean is_ratio, gboolean with_p)
{
  gf_node_add_cell (line,
                    entry->kind == ENTRY_ESTIMATE
                        ? gf_effects_make_range (&entry->value, is_ratio)
                        : gf_cell_text (entry->kind == ENTRY_REFERENCE ? _ ("Reference") : NULL));
  if (with_p)
    gf_node_add_cell (line, entry->kind != ENTRY_ESTIMATE || isnan (entry->value.p)
                                ? gf_cell_none ()
                                : gf_cell_p_value (entry->value.p));
}

void
gf_effect_rows_fill (const GfEffectRows *self, GfNode *table, const GfEffectSeries *series,
                     guint n_series, gboolean with_p)
{
  guint n = MIN (self->rows->len, self->most);

  while (n > 0 && get_row (self, n - 1)->kind != ROW_EFFECT)
    n--;
  for (guint i = 0; i < n; i++)
    {
      const Row *row = get_row (self, i);
      GfNode *line = row->kind == ROW_GROUP
                         ? gf_node_add_group (table, row->name)
                         : gf_node_add_row (table, NULL, gf_cell_text (row->name));

      if (row->kind != ROW_EFFECT)
        continue;
      if (row->is_inner)
        gf_node_indent (line);
      for (int k = 0; self->has_counts && k < 1 + self->has_events; k++)
        gf_node_add_cell (line, row->count.n > 0 ? gf_cell_count (
                                    round (k == 0 ? row->count.n : row->count.events))
                                                 : gf_cell_none ());
      for (guint k = 0; k < n_series; k++)
        add_cells (line, &row->of[series[k].index], series[k].is_ratio, with_p);
      if (row->sentence != NULL)
        gf_node_set_sentence (line, "%s", row->sentence);
    }
}

static void
draw_series (GfPlot *plot, const GfEffectRows *self, const GfEffectSeries *series, guint lane,
             guint n_lanes)
{
  double place[GF_MOST_IN_FOREST], estimate[GF_MOST_IN_FOREST], lower[GF_MOST_IN_FOREST],
      upper[GF_MOST_IN_FOREST];
  GfMark mark = { GF_MARK_INTERVALS,
                  series->colour,
                  series->title,
                  self->rows->len,
                  lower,
                  place,
                  upper,
                  .look = GF_LOOK_SOLID,
                  .lane = lane,
                  .n_lanes = n_lanes > 1 ? n_lanes : 0 };

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Entry *entry = &get_row (self, i)->of[series->index];
      const GfCoefficient *value =
          entry->kind == ENTRY_ESTIMATE && entry->value.state == GF_ESTIMATE_FINITE ? &entry->value
                                                                                    : &unknown;

      place[i] = i;
      estimate[i] =
          entry->kind == ENTRY_REFERENCE && !series->is_crude ? series->is_ratio : value->estimate;
      lower[i] = value->lower;
      upper[i] = value->upper;
    }
  gf_plot_add (plot, &mark);
  mark.kind = GF_MARK_DOTS;
  mark.x = estimate;
  mark.x2 = NULL;
  mark.look = series->is_crude ? GF_LOOK_HOLLOW : 0;
  gf_plot_add (plot, &mark);
}

GfPlot *
gf_effect_rows_draw (const GfEffectRows *self, const char *id, const char *title,
                     const char *measure, const GfEffectSeries *series, guint n_series)
{
  const char *names[GF_MOST_IN_FOREST];
  gboolean headings[GF_MOST_IN_FOREST];
  GfPlot *plot;

  if (self->rows->len > GF_MOST_IN_FOREST
      || (gf_effect_rows_count_effects (self) < 2 && n_series < 2))
    return NULL;
  for (guint i = 0; i < self->rows->len; i++)
    {
      names[i] = get_row (self, i)->name;
      headings[i] = get_row (self, i)->kind != ROW_EFFECT;
    }
  plot = gf_plot_new (id, title, _ ("Each effect with its confidence interval, as a forest plot."));
  gf_plot_set_caption (
      plot, _ ("Where an interval crosses the dashed line, there may be no effect at all."));
  gf_plot_set_axis (plot, GF_X, &(GfAxis){ measure, .logarithmic = series->is_ratio });
  gf_plot_set_axis (
      plot, GF_Y,
      &(GfAxis){ NULL, GF_SCALE_CATEGORY, names, self->rows->len, .headings = headings });
  gf_plot_add_rule (plot, GF_X, series->is_ratio, GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
  for (guint k = 0; k < n_series; k++)
    draw_series (plot, self, &series[k], k, n_series);
  return plot;
}
