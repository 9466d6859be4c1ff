/* The adjusted means along a term: a curve with its band, or means with their intervals. */
#include "base/gf-format.h"
#include "base/gf-subsample.h"
#include "model/curve/gf-curve.h"
#include "model/spec/gf-spec-edit.h"
#include "plot/gf-plot.h"
#include "view/categories/gf-category-views.h"
#include "view/effects/gf-effects-views.h"

#include <glib/gi18n.h>
#include <math.h>

#define CURVE_POINTS 81
#define FEWER_POINTS 21
#define MOST_BANDS 6
#define MOST_PANELS 12
#define MOST_POINTS 10000
#define MANY_LEVELS 30
#define MOST_PROFILED 8
#define LEAST_DOSE_RATIO 12
#define N_BINS 10
#define LEAST_IN_BIN 10
#define LANE 0.1 /* Of a category, where no points need the room. */

const GfParam gf_param_partial_residuals = {
  .id = "partial-residuals",
  .title = N_ ("Points"),
  .help = N_ ("Show each row as it would be if the other predictors were as the plot holds them: "
              "its partial residual"),
  .type = GF_PARAM_FLAG,
  .fallback = "true",
};

/* The columns along the axis, of the lines and of the panels; the last two may be NULL. */
typedef struct
{
  const GfEffectsPage *page;
  const GfGridColumn *along, *lines, *panels;
  gsize n_x, n_lines, n_panels;
  double x[CURVE_POINTS];
  GPtrArray *means; /* GfMarginalMeans, for each estimand that is shown. */
  gboolean has_points;
  double *spans; /* NULL; or for each line, the least and the most of its own rows. */
  GStrv names;   /* Of the lines, or NULL. */
} Figure;

static void
clear_figure (Figure *self)
{
  g_ptr_array_unref (self->means);
  g_strfreev (self->names);
  g_free (self->spans);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Figure, clear_figure)

/* Events show nothing one by one, and within a level they add up to what was fitted. */
gboolean
gf_effects_have_partial_residuals (const GfFit *fit, const GfEffectTerm *term)
{
  return gf_fit_has (fit, GF_TRAIT_NUMBERS)
         && (gf_fit_get_response (fit)->event == NULL || term->columns[0]->levels == NULL);
}

/* A number goes along the axis, or else the category with most levels. The levels of a response
 * take the lines for themselves. */
static void
assign_columns (Figure *self, const GfEffectTerm *term)
{
  guint along = term->columns[0]->levels == NULL ? 0 : term->n - 1;

  self->along = term->columns[along];
  for (guint i = 0; i < term->n; i++)
    if (i != along && self->lines == NULL && self->page->shown->len == 1)
      self->lines = term->columns[i];
    else if (i != along && self->panels == NULL && term->columns[i]->n <= MOST_PANELS)
      self->panels = term->columns[i];
  self->n_lines = self->lines != NULL ? self->lines->n : self->page->shown->len;
  self->n_panels = self->panels != NULL ? self->panels->n : 1;
}

static gboolean
has_log_axis (const Figure *self)
{
  const GfCurve *curve = gf_fit_get_spec (self->page->effects.fit)->curve;
  const GfVariable *variable = gf_spec_find_predictor (gf_fit_get_spec (self->page->effects.fit),
                                                       GF_PART_MEAN, self->along->name);

  return curve != NULL && curve->named != NULL && curve->named->log_axis && variable != NULL
         && gf_variable_get_form (variable) == GF_FORM_AS_IS && self->along->levels == NULL
         && self->along->least >= 0
         && self->along->most >= LEAST_DOSE_RATIO * self->along->least_positive;
}

/* Where most rows lie near the low end, so do most of the points, since a curve bends there. */
static void
place_points (Figure *self)
{
  const GfGridColumn *along = self->along;
  double range = along->most - along->least;
  double power = along->middle - along->least < range / 8 ? 3 : 1;

  self->n_x = self->n_lines > GF_N_SERIES ? FEWER_POINTS : CURVE_POINTS;
  for (gsize k = 0; k < self->n_x; k++)
    self->x[k] = along->least + range * pow (k / (self->n_x - 1.0), power);
  for (gsize k = 1, from = along->least == 0, n = has_log_axis (self) ? self->n_x : 0; k < n; k++)
    self->x[k] = along->least_positive
                 * pow (along->most / along->least_positive, (k - from) / (n - 1.0 - from));
}

static void
name_lines (Figure *self)
{
  const GfFit *fit = self->page->effects.fit;

  if (self->n_lines == 1 || self->n_lines > GF_N_SERIES)
    return;
  self->names = g_new0 (char *, self->n_lines + 1);
  for (guint k = 0; k < self->n_lines; k++)
    self->names[k] = self->lines != NULL ? gf_grid_column_dup_value (self->lines, k)
                                         : g_strdup (gf_fit_get_response (fit)->levels[k]);
}

static gboolean
predict (Figure *self, GError **error)
{
  GfGridAxis axes[GF_MOST_TOGETHER] = { gf_grid_column_get_axis (self->along) };
  guint n_axes = 1;

  if (self->along->levels == NULL)
    {
      place_points (self);
      axes[0] = (GfGridAxis){ self->along->predictor, self->x, self->n_x };
    }
  self->n_x = axes[0].n;
  if (self->lines != NULL)
    axes[n_axes++] = gf_grid_column_get_axis (self->lines);
  if (self->panels != NULL)
    axes[n_axes++] = gf_grid_column_get_axis (self->panels);
  for (guint e = 0; e < self->page->shown->len; e++)
    {
      GfMarginalMeans *means = gf_marginal_means_new (
          &self->page->effects, &g_array_index (self->page->shown, GfEstimand, e), axes, n_axes,
          error);

      if (means == NULL)
        return FALSE;
      g_ptr_array_add (self->means, means);
    }
  return TRUE;
}

static gsize
get_first_cell (const Figure *self, gsize line, gsize panel)
{
  return self->n_x * (self->lines != NULL ? panel * self->n_lines + line : panel);
}

static GfColour
get_colour (const Figure *self, guint line)
{
  if (self->page->shown->len > 1)
    return gf_level_get_colour (self->page->effects.fit, line);
  return gf_colour_series (self->names != NULL ? line : self->page->context->model->slot);
}

static void
draw_line (GfPlot *plot, const Figure *self, guint line, gsize panel)
{
  const GfMarginalMeans *means = self->means->pdata[self->lines != NULL ? 0 : line];
  gsize n = self->n_x, first = get_first_cell (self, line, panel);
  gboolean levels = self->along->levels != NULL, crowded = self->n_lines > GF_N_SERIES;
  g_autofree double *x = g_new (double, 4 * n);
  double *y = x + n, *lower = y + n, *upper = lower + n;
  GfLook thin = crowded || n > MANY_LEVELS ? GF_LOOK_THIN : 0;
  GfMark mark = { levels ? GF_MARK_INTERVALS : GF_MARK_BAND,
                  get_colour (self, line),
                  NULL,
                  n,
                  x,
                  lower,
                  .y2 = upper,
                  .look = levels ? thin : 0 };

  for (gsize k = 0; k < n; k++)
    {
      GfCoefficient mean = gf_marginal_means_get (means, first + k);

      if (self->spans != NULL
          && (self->x[MIN (k + 1, n - 1)] <= self->spans[2 * line]
              || self->x[MAX (k, 1) - 1] >= self->spans[2 * line + 1]))
        mean.estimate = mean.lower = mean.upper = NAN;
      x[k] = levels ? (double) k : self->x[k];
      y[k] = mean.estimate;
      lower[k] = mean.lower;
      upper[k] = mean.upper;
    }
  if (levels && self->names != NULL)
    {
      mark.lane = line;
      mark.n_lanes = self->n_lines;
      mark.width = self->has_points ? 0 : LANE * self->n_lines;
    }
  if (levels ? !crowded : self->n_lines <= MOST_BANDS)
    gf_plot_add (plot, &mark);
  mark.label = self->names != NULL ? self->names[line] : NULL;
  mark.y = y;
  mark.y2 = NULL;
  mark.kind = GF_MARK_LINE;
  mark.look = crowded ? GF_LOOK_THIN | GF_LOOK_FAINT | GF_LOOK_SOLID : 0;
  if (!levels || (self->n_lines > 1 && n <= MANY_LEVELS))
    gf_plot_add (plot, &mark);
  mark.kind = GF_MARK_DOTS;
  mark.look = thin;
  if (levels)
    gf_plot_add (plot, &mark);
}

/* A level's line ends with its own rows. */
static void
find_spans (Figure *self)
{
  const GfSample *sample = gf_fit_get_sample (self->page->effects.fit);

  if (self->along->levels != NULL || self->lines == NULL || self->lines->levels == NULL)
    return;
  self->spans = g_new (double, 2 * self->n_lines);
  for (gsize k = 0; k < 2 * self->n_lines; k++)
    self->spans[k] = k % 2 == 0 ? HUGE_VAL : -HUGE_VAL;
  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      guint32 row = gf_sample_get_row (sample, i);
      double *span = self->spans + 2 * (gsize) gf_grid_column_find_place (self->lines, row);
      double x = gf_predictor_get_value (self->along->predictor, row);

      span[0] = MIN (span[0], x);
      span[1] = MAX (span[1], x);
    }
}

/* On the working scale. */
static double
read_line (const Figure *self, const double *line, double x)
{
  gsize k = 1;

  if (self->along->levels != NULL)
    return line[(gsize) x];
  while (k + 1 < self->n_x && self->x[k] < x)
    k++;
  return line[k - 1]
         + (line[k] - line[k - 1]) * (x - self->x[k - 1]) / (self->x[k] - self->x[k - 1]);
}

/* The residual of @y from @fitted, laid on the line: as a ratio of odds or of means where the model
 * works in those, else as a difference. */
static double
lay_on_line (const Figure *self, double y, double fitted, double on_line)
{
  const GfMarginalMeans *means = self->means->pdata[0];
  const GfFit *fit = means->effects->fit;
  const GfLink *link = gf_fit_get_spec (fit)->link;
  double mean = gf_estimand_to_response (&means->estimand, fit, on_line, NULL);

  if (link->ratio == GF_RATIO_ODDS || gf_fit_has (fit, GF_TRAIT_BINOMIAL))
    return 1 / (1 + (1 - y) / y * fitted / (1 - fitted) * (1 - mean) / mean);
  if (link->is_identity)
    return gf_estimand_to_response (&means->estimand, fit, on_line + y - fitted, NULL);
  return link->ratio == GF_RATIO_MEAN ? mean * y / fitted : mean + y - fitted;
}

static double
adjust_row (const Figure *self, gsize i, double on_line)
{
  const GfFit *fit = self->page->effects.fit;
  GfOutcome outcome = gf_fit_get_outcome (fit, i);

  return lay_on_line (self, gf_response_get_value (gf_fit_get_response (fit), i),
                      gf_fit_has (fit, GF_TRAIT_LIFETIMES)
                          ? gf_family_get_quantile (gf_fit_get_spec (fit)->family, 0.5, &outcome)
                          : gf_fit_get_fitted (fit)[i],
                      on_line);
}

/* The share of events among a line's own rows, in equal stretches of the axis. */
static void
draw_shares (GfPlot *plot, const Figure *self, const GfSubsample *part, guint line, gsize panel)
{
  const GfMarginalMeans *means = self->means->pdata[0];
  const GfFit *fit = means->effects->fit;
  const GfResponse *response = gf_fit_get_response (fit);
  const GfGridColumn *along = self->along;
  double n[N_BINS] = { 0 }, x[N_BINS] = { 0 }, y[N_BINS] = { 0 }, fitted[N_BINS] = { 0 };

  for (gsize k = 0; k < part->n; k++)
    {
      gsize i = gf_subsample_get (part, k);
      guint32 row = gf_sample_get_row (gf_fit_get_sample (fit), i);
      double value = gf_predictor_get_value (along->predictor, row);
      double count = gf_response_get_freq (response, i);
      int bin =
          (int) fmin (N_BINS * (value - along->least) / (along->most - along->least), N_BINS - 1);

      if (gf_grid_column_find_place (self->lines, row) != line
          || gf_grid_column_find_place (self->panels, row) != panel)
        continue;
      n[bin] += count;
      x[bin] += count * value;
      y[bin] += count * gf_response_get_value (response, i);
      fitted[bin] += count * gf_fit_get_fitted (fit)[i];
    }
  for (int bin = 0; bin < N_BINS; bin++)
    {
      x[bin] /= n[bin];
      y[bin] =
          n[bin] < LEAST_IN_BIN
              ? (double) NAN
              : lay_on_line (
                  self, y[bin] / n[bin], fitted[bin] / n[bin],
                  read_line (self, means->values + get_first_cell (self, line, panel), x[bin]));
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_DOTS, get_colour (self, line), NULL, N_BINS, x, y,
                                .look = GF_LOOK_HOLLOW });
}

/* Over the intervals of a single line of levels. */
static gboolean
draw_letters (GfPlot *plot, const Figure *self, GError **error)
{
  const GfMarginalMeans *means = self->means->pdata[0];
  gsize n = self->n_x;
  g_autoptr (GArray) contrasts = NULL;
  g_auto (GStrv) letters = NULL;
  double x[MANY_LEVELS], y[MANY_LEVELS];

  if (self->along->levels == NULL || n < 3 || self->n_lines * self->n_panels > 1
      || gf_effects_page_choose_method (self->page, self->along) != GF_CONTRASTS_TUKEY)
    return TRUE;
  contrasts = gf_contrasts_new (means, n, 0, GF_CONTRASTS_TUKEY,
                                gf_estimand_get_scale (&means->estimand, means->effects->fit)
                                    == GF_COMPARE_ON_RESPONSE,
                                error);
  if (contrasts == NULL || (letters = gf_contrasts_dup_letters (contrasts, means, n)) == NULL)
    return contrasts != NULL;
  for (gsize k = 0; k < n; k++)
    {
      x[k] = k;
      y[k] = gf_marginal_means_get (means, k).upper;
    }
  gf_plot_add (plot, &(GfMark){ GF_MARK_TEXT, GF_COLOUR_INK, NULL, n, x, y, .look = GF_LOOK_ABOVE,
                                .texts = (const char *const *) letters });
  gf_plot_extend_note (plot, _ ("Levels that share a letter do not clearly differ, by Tukey’s "
                                "method."));
  return TRUE;
}

static GBytes *
take_bytes (GArray *array)
{
  gsize size = (gsize) array->len * g_array_get_element_size (array);

  return g_bytes_new_take (g_array_free (array, FALSE), size);
}

static void
draw_points (GfPlot *plot, const Figure *self, const GfSubsample *part, gsize panel)
{
  const GfMarginalMeans *means = self->means->pdata[0];
  GArray *xs = g_array_new (FALSE, FALSE, sizeof (double)), *ys = g_array_copy (xs);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32)), *lines = g_array_copy (rows);
  GfPoints points = { .look = GF_LOOK_FAINT };

  for (gsize k = 0; k < part->n; k++)
    {
      gsize i = gf_subsample_get (part, k);
      guint32 row = gf_sample_get_row (gf_fit_get_sample (means->effects->fit), i);
      guint32 line = gf_grid_column_find_place (self->lines, row);
      double x = self->along->levels != NULL ? gf_grid_column_find_place (self->along, row)
                                             : gf_predictor_get_value (self->along->predictor, row);
      double y;

      if (gf_grid_column_find_place (self->panels, row) != panel)
        continue;
      y = adjust_row (self, i,
                      read_line (self, means->values + get_first_cell (self, line, panel), x));
      g_array_append_val (xs, x);
      g_array_append_val (ys, y);
      g_array_append_val (rows, row);
      g_array_append_val (lines, line);
    }
  {
    g_autoptr (GBytes) x = take_bytes (xs), y = take_bytes (ys);
    g_autoptr (GBytes) row = take_bytes (rows), line = take_bytes (lines);

    points.x.bytes = x;
    points.y.bytes = y;
    points.rows = row;
    points.shade = (GfValues){ self->names != NULL ? line : NULL, TRUE };
    points.names = (const char *const *) self->names;
    points.n_names = self->names != NULL ? self->n_lines : 0;
    if (g_bytes_get_size (x) > 0)
      gf_plot_add_points (plot, &points);
  }
}

static void
set_along (GfPlot *plot, const Figure *self)
{
  const GfGridColumn *along = self->along;
  g_autofree char *title = gf_column_dup_title (along->column);
  GfAxis axis = { title, .logarithmic = has_log_axis (self) };

  if (along->levels != NULL)
    axis = (GfAxis){ title, GF_SCALE_CATEGORY, (const char *const *) along->levels, along->n };
  else if (gf_column_get_type (along->column) == GF_COLUMN_DATE)
    axis.scale = GF_SCALE_DATE;
  gf_plot_set_axis (plot, GF_X, &axis);
}

static void
set_response (GfPlot *plot, const Figure *self, const char *response)
{
  const GfFit *fit = self->page->effects.fit;
  gboolean is_chance = gf_fit_has (fit, GF_TRAIT_BINOMIAL) || gf_fit_has (fit, GF_TRAIT_CATEGORIES);

  gf_plot_set_axis (plot, GF_Y, &(GfAxis){ response, .from = 0, .to = is_chance ? 0.001 : 0 });
  if (self->names != NULL)
    gf_plot_set_legend_title (plot, self->lines != NULL ? gf_name_column (self->lines->column)
                                                        : gf_effects_name_response (fit));
}

static void
add_words (GfPlot *plot, const Figure *self, const GfSubsample *points)
{
  const GfEffects *effects = &self->page->effects;
  const GfGridColumn *shown[] = { self->along, self->lines, self->panels };
  g_autofree char *held = gf_effects_describe_held (effects, shown, G_N_ELEMENTS (shown));
  gboolean levels = self->along->levels != NULL;
  gboolean has_others = effects->grid->n > 1U + (self->lines != NULL) + (self->panels != NULL)
                        || gf_fit_is (effects->fit, GF_FIT_GROUPED);
  g_autoptr (GString) caption = g_string_new (NULL);

  if (self->n_lines <= (levels ? GF_N_SERIES : MOST_BANDS))
    /* Translators: %s is a confidence level, such as 95%. */
    g_string_printf (caption,
                     levels ? _ ("What the model expects, with %s confidence intervals.")
                            : _ ("What the model expects, with its %s confidence band."),
                     gf_format_percent (effects->inference.level).text);
  else
    g_string_printf (caption, _ ("A line for each level of “%s”."),
                     self->lines != NULL ? gf_name_column (self->lines->column)
                                         : gf_effects_name_response (effects->fit));
  if (points->n > 0 && gf_fit_get_response (effects->fit)->event != NULL)
    g_string_append_printf (
        caption, " %s",
        has_others ? _ ("Hollow symbols are observed shares, adjusted for the other predictors.")
                   : _ ("Hollow symbols are observed shares."));
  else if (points->n > 0 && has_others)
    g_string_append_printf (
        caption, " %s",
        _ ("The points are partial residuals: the rows, adjusted for the other predictors."));
  gf_plot_set_caption (plot, caption->str);
  if (held != NULL)
    gf_plot_set_note (plot, held);
  if (points->n < points->n_all)
    gf_plot_extend_note (plot, _ ("The points are a random part of the rows."));
}

GfPlot *
gf_effects_draw_term (const GfEffectsPage *page, const GfEffectTerm *term, const char *id,
                      GError **error)
{
  const GfFit *fit = page->effects.fit;
  g_auto (Figure) figure = { page, .means = g_ptr_array_new_with_free_func (
                                       (GDestroyNotify) gf_marginal_means_free) };
  g_autofree char *name = gf_effect_term_dup_title (term),
                  *response = gf_effects_dup_axis_title (fit);
  g_autofree char *title = g_strdup_printf (_ ("Effect of %s"), name);
  /* Translators: what is on the vertical axis, and a term of the model. */
  g_autofree char *description =
      g_strdup_printf (_ ("%s, as the model expects it along %s."), response, name);
  gboolean has_events = gf_fit_get_response (fit)->event != NULL;
  GfSubsample points = { 0 };
  g_autoptr (GfPlot) plot = NULL;

  assign_columns (&figure, term);
  name_lines (&figure);
  find_spans (&figure);
  if (!predict (&figure, error))
    return NULL;
  if (gf_effects_have_partial_residuals (fit, term)
      && gf_options_get_flag (page->context->options, &gf_param_partial_residuals))
    points = gf_subsample_of (gf_fit_get_response (fit)->n_rows, MOST_POINTS, 0);
  figure.has_points = points.n > 0;

  plot = gf_plot_new (id, title, description);
  gf_plot_set_subject (plot, figure.along->name);
  set_along (plot, &figure);
  set_response (plot, &figure, response);
  add_words (plot, &figure, &points);
  for (gsize panel = 0; panel < figure.n_panels; panel++)
    {
      g_autofree char *heading = gf_effect_dup_stratum (
          &(GfEffectPlan){ .n_by = figure.panels != NULL, .by = { figure.panels } }, panel);

      if (heading != NULL)
        gf_plot_add_panel (plot, heading);
      if (points.n > 0 && !has_events)
        draw_points (plot, &figure, &points, panel);
      for (guint line = 0; points.n > 0 && has_events && line < MIN (figure.n_lines, MOST_BANDS);
           line++)
        draw_shares (plot, &figure, &points, line, panel);
      for (guint line = 0; line < figure.n_lines; line++)
        draw_line (plot, &figure, line, panel);
    }
  return draw_letters (plot, &figure, error) ? g_steal_pointer (&plot) : NULL;
}

GfPlot *
gf_effects_draw_profile (const GfEffectsPage *page, const char *id, GError **error)
{
  const GfGridColumns *grid = page->effects.grid;
  g_autofree char *response = gf_effects_dup_axis_title (page->effects.fit);
  g_autoptr (GfPlot) plot = gf_plot_new (id, _ ("Prediction profile"),
                                         _ ("The prediction as each predictor in turn changes."));

  gf_plot_set_caption (plot, _ ("In each panel one predictor moves from its dashed line, and the "
                                "others stay at theirs."));
  for (guint i = 0; i < MIN (grid->n, MOST_PROFILED); i++)
    {
      const GfGridColumn *column = &grid->columns[i];
      g_auto (Figure) figure = { page, .means = g_ptr_array_new_with_free_func (
                                           (GDestroyNotify) gf_marginal_means_free) };

      assign_columns (&figure, &(GfEffectTerm){ 1, { column } });
      name_lines (&figure);
      if (!predict (&figure, error))
        return NULL;
      if (i == 0)
        set_response (plot, &figure, response);
      gf_plot_add_panel (plot, NULL);
      set_along (plot, &figure);
      gf_plot_add_rule (plot, GF_X,
                        column->levels != NULL ? gf_grid_column_get_level (
                            column, page->effects.options, &gf_param_at, 0)
                                               : gf_effects_get_held (&page->effects, column),
                        GF_COLOUR_NEUTRAL, GF_LOOK_DASHED, NULL);
      for (guint line = 0; line < figure.n_lines; line++)
        draw_line (plot, &figure, line, 0);
    }
  return g_steal_pointer (&plot);
}
