/* Decides what the figure shows, and gives it its controls. */
#include "base/gf-format.h"
#include "model/curve/gf-curve.h"
#include "model/fit/gf-coefficients.h"
#include "model/spec/gf-spec-edit.h"
#include "view/categories/gf-level-curves.h"
#include "view/effects/gf-effects-views.h"
#include "view/gf-curves-private.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"
#include "view/gf-names.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_COLUMN "(none)"
#define MOST_DEFAULT_CURVES 4
#define MOST_HELD_NAMED 6
#define MOST_DOSES 30
#define LEAST_DOSE_RATIO 12
#define GROUP_LINES_WANTED 45

const GfParam gf_param_along = {
  .id = "along",
  .title = N_ ("Along"),
  .help = N_ ("The predictor on the horizontal axis of the fitted model"),
  .type = GF_PARAM_TEXT,
};

const GfParam gf_param_by = {
  .id = "by",
  .title = N_ ("Split by"),
  .help = N_ ("The category whose levels each get their own fitted curve"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_confidence = {
  .id = "confidence-band",
  .title = N_ ("Confidence band"),
  .help = N_ ("Show where the mean is likely to lie"),
  .type = GF_PARAM_FLAG,
};

static const GfParam param_prediction = {
  .id = "prediction-band",
  .title = N_ ("Prediction band"),
  .help = N_ ("Show where a new observation is likely to lie"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

static const GfParam param_null_line = {
  .id = "null-line",
  .title = N_ ("Mean line"),
  .help = N_ ("Show the mean of the null model, which has no predictors"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

static const GfParam param_segments = {
  .id = "residual-segments",
  .title = N_ ("Residuals"),
  .help = N_ ("Join each point to its own fitted value"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

static const GfParam param_group_lines = {
  .id = "group-lines",
  .title = N_ ("Group lines"),
  .help = N_ ("Show each group’s own line in a model with a random intercept"),
  .type = GF_PARAM_FLAG,
  .fallback = "true",
};

static const GfParam param_replicates = {
  .id = "replicates",
  .title = N_ ("Replicates"),
  .help =
      N_ ("Show rows that repeat the same predictor values as points, or as means with error bars"),
  .type = GF_PARAM_CHOICE,
  .fallback = "points",
  .choices = (const GfChoice[]){ { "points", N_ ("Each point") },
                                 { "sd", N_ ("Mean ± SD") },
                                 { "se", N_ ("Mean ± SE") },
                                 { NULL } },
};

static const GfParam param_stacked = {
  .id = "stacked",
  .title = N_ ("Stacked"),
  .help = N_ ("Pile the probabilities of a response’s levels on each other, up to 100%"),
  .type = GF_PARAM_FLAG,
};

const GfParam *const gf_curves_params[] = {
  &gf_param_along,  &gf_param_by,     &param_confidence,           &param_prediction,
  &param_null_line, &param_segments,  &param_group_lines,          &param_replicates,
  &param_stacked,   GF_EFFECT_PARAMS, &gf_param_partial_residuals, NULL,
};

static void
clear_scene (GfCurveFigure *scene)
{
  g_ptr_array_unref (scene->models);
  g_array_unref (scene->predictors);
  g_free (scene->response_title);
  g_free (scene->held);
  g_clear_pointer (&scene->along_levels, gf_level_rows_free);
  g_clear_pointer (&scene->by_levels, gf_level_rows_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfCurveFigure, clear_scene)

char *
gf_curve_figure_dup_label (const GfCurveFigure *self, const GfViewModel *model)
{
  return self->n_all > 1 ? gf_model_dup_legend (model, self->all, self->n_all) : NULL;
}

static gboolean
is_share_of_trials (const GfFit *fit)
{
  return gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL)
         && gf_fit_get_response (fit)->sizes != NULL;
}

static gboolean
has_levels (const GfFit *fit)
{
  return gf_fit_has (fit, GF_TRAIT_CATEGORIES);
}

static gboolean
has_same_response (const GfFit *a, const GfFit *b)
{
  return g_str_equal (gf_fit_get_spec (a)->response->label, gf_fit_get_spec (b)->response->label)
         && g_str_equal (gf_model_get_response_name (a), gf_model_get_response_name (b));
}

static gboolean
has_same_scale (const GfFit *a, const GfFit *b)
{
  const GfResponse *one = gf_fit_get_response (a), *other = gf_fit_get_response (b);

  return has_same_response (a, b) && is_share_of_trials (a) == is_share_of_trials (b)
         && one->y[0] == other->y[0];
}

/* The number column that the response is a transform of, or NULL. */
static GfColumn *
get_original (const GfFit *fit)
{
  const char *name = gf_variable_get_column (gf_fit_get_spec (fit)->response);
  GfColumn *column =
      name != NULL ? gf_table_lookup (gf_sample_get_table (gf_fit_get_sample (fit)), name) : NULL;

  if (column == NULL || gf_column_get_numbers (column) == NULL
      || gf_family_has (gf_fit_get_spec (fit)->family, GF_TRAIT_BINOMIAL))
    return NULL;
  return column;
}

static void
gather_models (GfCurveFigure *scene, const GfViewModel *models, guint n_models)
{
  for (const GfViewModel *model = models; model < models + n_models; model++)
    {
      if (model->fit == NULL)
        continue;
      if (scene->first == NULL)
        scene->first = model->fit;
      if (has_levels (scene->first) || has_levels (model->fit))
        {
          if (has_levels (scene->first) != has_levels (model->fit)
              || !has_same_response (scene->first, model->fit))
            continue;
        }
      else if (!has_same_scale (scene->first, model->fit))
        {
          if (get_original (model->fit) == NULL
              || get_original (model->fit) != get_original (scene->first))
            continue;
          scene->untransform = TRUE;
        }
      g_ptr_array_add (scene->models, (gpointer) model);
      gf_predictors_add_fit (scene->predictors, model->fit);
    }

  if (scene->untransform)
    {
      GfColumn *original = get_original (scene->first);

      scene->response = (GfValues){ gf_column_get_bytes (original), .by_row = TRUE };
      scene->response_title = gf_column_dup_title (original);
    }
  else if (scene->first != NULL)
    {
      scene->response = (GfValues){ gf_fit_get_response (scene->first)->y_bytes };
      scene->response_title = gf_model_dup_response_title (scene->first);
    }
}

static const GfPredictor *
find_own (const GfCurveFigure *scene, const GfGridColumn *column)
{
  return gf_predictors_find (scene->predictors, column->name);
}

/* Unasked, the figure shows the first model's term that matters most. A number still takes the axis
 * where the split can show the only other predictor, and where models' curves are compared. */
static gboolean
choose_along (GfCurveFigure *scene, GError **error)
{
  const GfPredictor *chosen = gf_predictors_find (
      scene->predictors, gf_options_get_text (scene->context->options, &gf_param_along));
  const GfEffectTerm *lead = &scene->lead;
  g_autoptr (GArray) terms = NULL;
  GfEffects effects;

  if (!gf_effects_init (&effects, scene->first, NULL, scene->context->progress, error)
      || (terms = gf_effect_terms_new (&effects, error)) == NULL)
    return FALSE;
  scene->grid = effects.grid;
  gf_effect_terms_rank (terms);
  if (terms->len > 0)
    {
      scene->lead = g_array_index (terms, GfEffectTerm, 0);
      scene->along =
          find_own (scene, lead->columns[lead->columns[0]->levels == NULL ? 0 : lead->n - 1]);
    }
  for (guint i = 0; i < scene->predictors->len; i++)
    {
      const GfPredictor *other = &g_array_index (scene->predictors, GfPredictor, i);

      if (!other->only_offset
          && (scene->along == NULL
              || (other->as_levels < scene->along->as_levels
                  && (scene->models->len > 1 || scene->predictors->len == 2))))
        scene->along = other;
    }
  if (chosen != NULL && !chosen->only_offset)
    scene->along = chosen;
  return TRUE;
}

static gboolean
is_in_lead (const GfCurveFigure *scene, const GfPredictor *predictor)
{
  for (guint i = 0; i < scene->lead.n; i++)
    if (find_own (scene, scene->lead.columns[i]) == predictor)
      return TRUE;
  return FALSE;
}

static gsize
count_levels (const GfPredictor *predictor)
{
  return gf_column_get_summary (predictor->column)->n_distinct;
}

static gboolean
can_split_by (const GfCurveFigure *scene, const GfPredictor *predictor)
{
  return predictor != NULL && scene->models->len == 1 && predictor != scene->along
         && predictor->as_levels && !predictor->only_offset
         && count_levels (predictor) <= GF_N_SERIES;
}

/* Unasked, the curves are split only where that shows an interaction or the whole model. */
static const GfPredictor *
choose_by (const GfCurveFigure *scene)
{
  const char *name = gf_options_get_text (scene->context->options, &gf_param_by);
  const GfPredictor *chosen = gf_predictors_find (scene->predictors, name);

  if (can_split_by (scene, chosen))
    return chosen;
  if (g_strcmp0 (name, NO_COLUMN) == 0)
    return NULL;
  for (guint i = 0; i < scene->lead.n && is_in_lead (scene, scene->along); i++)
    if (can_split_by (scene, chosen = find_own (scene, scene->lead.columns[i])))
      return chosen;
  if (scene->predictors->len != 2)
    return NULL;
  chosen = &g_array_index (scene->predictors, GfPredictor, 0);
  chosen += chosen == scene->along;
  return can_split_by (scene, chosen)
                 && (count_levels (chosen) <= MOST_DEFAULT_CURVES
                     || gf_fit_has (scene->first, GF_TRAIT_CURVE))
             ? chosen
             : NULL;
}

static gboolean
offers_prediction (const GfCurveFigure *scene)
{
  const GfFamily *family = gf_fit_get_spec (scene->first)->family;

  return scene->models->len == 1 && gf_family_has (family, GF_TRAIT_LIKELIHOOD)
         && !gf_family_has (family, GF_TRAIT_BINOMIAL);
}

/* The groups between which the most varies. */
static const GfGroups *
choose_groups (const GfFit *fit)
{
  const GfRandomEffects *best = gf_fit_get_random_effects (fit, 0), *random;

  for (guint k = 1; (random = gf_fit_get_random_effects (fit, k)) != NULL; k++)
    best = random->n_effects > best->n_effects ? random : best;
  return &best->groups;
}

/* If each group has just one value on the axis, its line would have no length. */
static gboolean
varies_within_groups (const GfCurveFigure *scene)
{
  const GfGroups *groups = choose_groups (scene->first);
  const GfSample *sample = gf_fit_get_sample (scene->first);
  const double *numbers = gf_column_get_numbers (scene->along->column);
  g_autofree const double **seen = g_new0 (const double *, groups->n_groups);

  for (gsize i = 0; i < gf_sample_get_n_rows (sample); i++)
    {
      const double *value = &numbers[gf_sample_get_row (sample, i)];

      if (seen[groups->of_row[i]] != NULL && *seen[groups->of_row[i]] != *value)
        return TRUE;
      seen[groups->of_row[i]] = value;
    }
  return FALSE;
}

static gboolean
offers_group_lines (const GfCurveFigure *scene)
{
  return scene->models->len == 1 && gf_fit_is (scene->first, GF_FIT_GROUPED)
         && !has_levels (scene->first) && scene->along_levels == NULL
         && varies_within_groups (scene);
}

/* A few values over powers of ten, which some model takes by their ratios; or a dose-response
 * curve's. */
static gboolean
has_doses (const GfCurveFigure *scene)
{
  const GfColumn *column = scene->along->column;
  const GfColumnSummary *summary = gf_column_get_summary (column);
  const double *numbers = gf_column_get_numbers (column);
  gboolean by_ratios = FALSE;

  for (guint i = 0; i < scene->models->len; i++)
    {
      const GfSpec *spec = gf_fit_get_spec (((const GfViewModel *) scene->models->pdata[i])->fit);
      const GfVariable *variable =
          gf_spec_find_predictor (spec, GF_PART_MEAN, gf_column_get_name (column));
      GfForm form = variable != NULL ? gf_variable_get_form (variable) : GF_FORM_OTHER;

      by_ratios |= spec->curve != NULL && spec->curve->named != NULL
                       ? form == GF_FORM_AS_IS && spec->curve->named->log_axis
                       : form == GF_FORM_LOG && summary->n_distinct <= MOST_DOSES / 2;
    }
  for (gsize row = 0; by_ratios && summary->min >= 0 && row < gf_column_get_n_rows (column); row++)
    if (numbers[row] > 0 && LEAST_DOSE_RATIO * numbers[row] <= summary->max)
      return scene->along_levels == NULL;
  return FALSE;
}

static gboolean
offers_means (const GfCurveFigure *scene)
{
  const GfResponse *response = gf_fit_get_response (scene->first);
  gsize n_places = count_levels (scene->along) * (scene->by != NULL ? count_levels (scene->by) : 1);

  return scene->along_levels == NULL && !scene->untransform && response->event == NULL
         && gf_fit_has (scene->first, GF_TRAIT_NUMBERS)
         && scene->predictors->len == (scene->by != NULL ? 2 : 1)
         && gf_spec_find_predictor (gf_fit_get_spec (scene->first), GF_PART_MEAN,
                                    gf_column_get_name (scene->along->column))
                != NULL
         && count_levels (scene->along) <= MOST_DOSES && 1.5 * n_places <= response->n;
}

static gboolean
set_scene (GfCurveFigure *scene, GError **error)
{
  const GfOptions *options = scene->context->options;
  const GfSample *sample = gf_fit_get_sample (scene->first);

  scene->by = choose_by (scene);
  if ((scene->along->as_factor
       && (scene->along_levels = gf_level_rows_new (scene->along, sample, error)) == NULL)
      || (scene->by != NULL
          && (scene->by_levels = gf_level_rows_new (scene->by, sample, error)) == NULL))
    return FALSE;

  scene->confidence =
      gf_options_get_text (options, &param_confidence) != NULL
          ? gf_options_get_flag (options, &param_confidence)
          : scene->models->len <= 2 && !(scene->by != NULL && offers_group_lines (scene));
  scene->prediction = offers_prediction (scene) && gf_options_get_flag (options, &param_prediction);
  scene->log_axis = has_doses (scene);
  scene->replicates =
      offers_means (scene) ? gf_options_get_text (options, &param_replicates) : NULL;
  scene->null_line = gf_options_get_flag (options, &param_null_line);
  scene->segments = scene->models->len == 1 && gf_options_get_flag (options, &param_segments);
  scene->group_lines =
      offers_group_lines (scene) && gf_options_get_flag (options, &param_group_lines);
  if (scene->group_lines)
    {
      scene->groups = choose_groups (scene->first);
      scene->drawn_groups = gf_subsample_of (scene->groups->n_groups, GROUP_LINES_WANTED, 0);
    }
  return TRUE;
}

/* The user's value, or else a typical one. Returns it as text. */
static char *
hold_predictor (const GfCurveFigure *scene, const GfPredictor *predictor, double *value)
{
  const char *name = gf_column_get_name (predictor->column);
  const GfOptions *options = scene->context->options;
  const GfGridColumn *column = gf_grid_columns_find (scene->grid, name);
  guint32 row = gf_predictor_find_typical (predictor, scene->first, NULL);
  g_autofree char *exact = gf_column_dup_text (predictor->column, row);
  guint level = column != NULL && column->levels != NULL
                    ? gf_grid_column_get_level (column, options, &gf_param_at, G_MAXUINT)
                    : G_MAXUINT;

  *value = gf_predictor_get_value (predictor, row);
  if (level != G_MAXUINT)
    {
      *value = column->values[level];
      return gf_grid_column_dup_value (column, level);
    }
  if (predictor->as_levels)
    return gf_format_tidy_singles (exact);
  if (column != NULL)
    *value = gf_grid_column_get_number (column, options, &gf_param_at, *value);
  return gf_name_dup_value (predictor->column, *value);
}

/* Finds the typical values, and returns a sentence on those that the plot does not vary. */
static char *
hold_predictors (GfCurveFigure *scene)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  scene->held = g_new (double, scene->predictors->len);
  for (guint i = 0; i < scene->predictors->len; i++)
    {
      const GfPredictor *predictor = &g_array_index (scene->predictors, GfPredictor, i);
      g_autofree char *value = hold_predictor (scene, predictor, &scene->held[i]);

      if (predictor != scene->along && predictor != scene->by)
        g_ptr_array_add (items, g_strdup_printf ("%s\u00a0=\u00a0%s",
                                                 gf_name_column (predictor->column), value));
    }
  if (items->len == 0)
    return NULL;
  list = gf_format_list ((const char *const *) items->pdata, items->len, MOST_HELD_NAMED);
  /* Translators: %s is a list such as "age = 23 and race = white". */
  return g_strdup_printf (_ ("Held at typical values: %s."), list);
}

/* Gives the plot those of the @n @sentences that are not NULL, if there are any. */
static void
set_words (GfPlot *plot, void (*set) (GfPlot *plot, const char *text), const char *const *sentences,
           gsize n)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < n; i++)
    if (sentences[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentences[i]);
  if (text->len > 0)
    set (plot, text->str);
}

static gboolean
holds_levels (const GfCurveFigure *scene)
{
  for (guint i = 0; i < scene->predictors->len; i++)
    if (gf_curve_figure_holds_level (scene, i))
      return TRUE;
  return FALSE;
}

static void
set_caption (GfPlot *plot, const GfCurveFigure *scene, gboolean holds)
{
  GfText level =
      gf_format_percent (gf_options_get_number (scene->context->options, &gf_param_level));
  /* Translators: %s is a confidence level, such as 95%. */
  g_autofree char *band = g_strdup_printf (scene->along_levels != NULL
                                               ? _ ("Fitted means with %s confidence intervals.")
                                               : _ ("The fitted mean with its %s confidence band."),
                                           level.text);
  /* Translators: %s is a percentage. */
  g_autofree char *range =
      g_strdup_printf (_ ("The paler range should hold %s of new observations."), level.text);
  const char *const sentences[] = {
    scene->confidence ? band : NULL,
    scene->prediction ? range : NULL,
    holds ? _ ("The points also vary in the other predictors, so they need not centre on the fit.")
          : NULL,
    scene->along_levels != NULL && holds_levels (scene)
        ? _ ("Observed means are of the rows that have the levels held.")
        : NULL,
    scene->group_lines ? _ (
        "The bold line is for a typical group, and the thin ones include each group’s own effect.")
    : gf_fit_is (scene->first, GF_FIT_GROUPED) && scene->models->len == 1
        ? _ ("The fit is for a typical group.")
        : NULL,
    scene->untransform ? _ (
        "A model of a transformed response is transformed back, so its curve shows the median.")
                       : NULL,
  };

  set_words (plot, gf_plot_set_caption, sentences, G_N_ELEMENTS (sentences));
}

/* What an exported plot must still say. */
static void
set_note (GfPlot *plot, const GfCurveFigure *scene, const char *held)
{
  const char *const sentences[] = {
    held,
    g_strcmp0 (scene->replicates, "sd") == 0 ? _ ("Symbols are means ± 1 standard deviation.")
                                             : NULL,
    g_strcmp0 (scene->replicates, "se") == 0 ? _ ("Symbols are means ± 1 standard error.") : NULL,
    scene->drawn_groups.n < scene->drawn_groups.n_all ? _ ("Only some groups have a line.") : NULL,
  };

  set_words (plot, gf_plot_set_note, sentences, G_N_ELEMENTS (sentences));
}

static void
set_subject (GfPlot *plot, const GfCurveFigure *scene)
{
  g_autofree char *subject =
      g_strjoin ("~", gf_fit_get_spec (scene->first)->response->label,
                 gf_column_get_name (scene->along->column),
                 scene->by != NULL ? gf_column_get_name (scene->by->column) : NULL, NULL);

  gf_plot_set_subject (plot, subject);
}

static void
add_column_controls (GfNode *figure, const GfCurveFigure *scene)
{
  const GfPredictor *first = &g_array_index (scene->predictors, GfPredictor, 0);
  const GfPredictor *end = first + scene->predictors->len;
  GfNode *along = NULL, *by = NULL;

  if (scene->predictors->len > 1)
    along =
        gf_node_add_control (figure, &gf_param_along, gf_column_get_name (scene->along->column));
  for (const GfPredictor *predictor = first; along != NULL && predictor < end; predictor++)
    {
      if (!predictor->only_offset)
        gf_node_add_choice (along, gf_column_get_name (predictor->column), NULL);
      if (!can_split_by (scene, predictor))
        continue;
      if (by == NULL)
        {
          by = gf_node_add_control (figure, &gf_param_by,
                                    scene->by != NULL ? gf_column_get_name (scene->by->column)
                                                      : NO_COLUMN);
          gf_node_add_choice (by, NO_COLUMN, _ ("Nothing"));
        }
      gf_node_add_choice (by, gf_column_get_name (predictor->column), NULL);
    }
}

static void
add_controls (GfNode *figure, const GfCurveFigure *scene)
{
  const struct
  {
    const GfParam *param;
    gboolean offered, on;
  } toggles[] = {
    { &param_confidence, TRUE, scene->confidence },
    { &param_prediction, offers_prediction (scene), scene->prediction },
    { &param_null_line, TRUE, scene->null_line },
    { &param_segments, scene->models->len == 1, scene->segments },
    { &param_group_lines, offers_group_lines (scene), scene->group_lines },
  };

  add_column_controls (figure, scene);
  if (scene->replicates != NULL)
    gf_node_add_control (figure, &param_replicates, scene->replicates);
  for (gsize i = 0; i < G_N_ELEMENTS (toggles); i++)
    if (toggles[i].offered)
      gf_node_add_control (figure, toggles[i].param, toggles[i].on ? "true" : "false");
}

/* Unasked, the levels are stacked where they are bars of an ordered scale. */
static gboolean
add_levels (GfNode *parent, const GfCurveFigure *scene, const char *id, const char *held,
            GError **error)
{
  const GfOptions *options = scene->context->options;
  gboolean stacked =
      gf_options_get_text (options, &param_stacked) != NULL
          ? gf_options_get_flag (options, &param_stacked)
          : scene->along_levels != NULL && gf_fit_has (scene->first, GF_TRAIT_ORDERED);
  GfPlot *plot = gf_curve_figure_draw_levels (scene, id, stacked, error);
  const char *const notes[] = { held, gf_fit_is (scene->first, GF_FIT_GROUPED)
                                          ? _ ("The fit is for a typical group.")
                                          : NULL };
  GfNode *figure;

  if (plot == NULL)
    return FALSE;
  set_subject (plot, scene);
  set_words (plot, gf_plot_set_note, notes, G_N_ELEMENTS (notes));
  add_column_controls (figure = gf_node_add_figure (parent, plot), scene);
  gf_node_add_control (figure, &param_stacked, stacked ? "true" : "false");
  if (!stacked)
    gf_node_add_control (figure, &param_confidence, scene->confidence ? "true" : "false");
  return TRUE;
}

/* The split cannot show an interaction of two numbers, or one with very many levels. */
static gboolean
needs_effect_plot (const GfCurveFigure *scene)
{
  const GfOptions *options = scene->context->options;

  return scene->lead.n > 1 && scene->by == NULL && scene->context->model == scene->models->pdata[0]
         && scene->models->len == 1 && gf_fit_has (scene->first, GF_TRAIT_TERMS)
         && gf_fit_is (scene->first, GF_FIT_CONVERGED) && is_in_lead (scene, scene->along)
         && (scene->along == find_own (scene, scene->lead.columns[0])
             || gf_options_get_text (options, &gf_param_along) == NULL)
         && gf_options_get_text (options, &gf_param_by) == NULL;
}

static gboolean
add_effect_plot (GfNode *parent, const GfCurveFigure *scene, const char *id, GError **error)
{
  g_auto (GfEffectsPage) page = { NULL };
  GfNode *figure =
      gf_effects_page_init (&page, scene->context, error)
          ? gf_node_add_figure (parent, gf_effects_draw_term (&page, &scene->lead, id, error))
          : NULL;

  if (figure != NULL)
    add_column_controls (figure, scene);
  return figure != NULL;
}

GfNode *
gf_curves_new (const GfViewContext *context, const GfViewModel *models, guint n_models,
               const char *id, GError **error)
{
  g_auto (GfCurveFigure) scene = {
    .context = context,
    .all = models,
    .n_all = n_models,
    .models = g_ptr_array_new (),
    .predictors = g_array_new (FALSE, FALSE, sizeof (GfPredictor)),
  };
  g_autoptr (GfNode) node = gf_node_new (NULL, NULL);
  g_autofree char *held = NULL;
  GfPlot *plot;

  gather_models (&scene, models, n_models);
  if (scene.first == NULL || !choose_along (&scene, error)
      || (scene.along == NULL && has_levels (scene.first)))
    return NULL;
  if (scene.along == NULL)
    {
      plot = gf_curve_figure_draw_histogram (&scene, id);
      set_note (plot, &scene, NULL);
      gf_node_add_figure (node, plot);
      return g_steal_pointer (&node);
    }

  if (!set_scene (&scene, error))
    return NULL;
  if (needs_effect_plot (&scene))
    return add_effect_plot (node, &scene, id, error) ? g_steal_pointer (&node) : NULL;
  held = hold_predictors (&scene);
  if (has_levels (scene.first))
    return add_levels (node, &scene, id, held, error) ? g_steal_pointer (&node) : NULL;
  if ((plot = gf_curve_figure_draw_curves (&scene, id, error)) == NULL)
    return NULL;
  set_subject (plot, &scene);
  set_caption (plot, &scene, held != NULL);
  set_note (plot, &scene, held);
  add_controls (gf_node_add_figure (node, plot), &scene);
  return g_steal_pointer (&node);
}
