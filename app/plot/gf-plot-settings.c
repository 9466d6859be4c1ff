#include "plot/gf-plot-settings.h"

#include "plot/gf-figure.h"
#include "plot/gf-layout-private.h"
#include "plot/gf-pick.h"

#include <glib/gi18n.h>
#include <math.h>

char *
gf_plot_dup_option_id (const GfPlot *self, const GfParam *param)
{
  g_autofree char *key = gf_plot_dup_key (self);

  return g_strconcat (param->id, ":", key, NULL);
}

const char *
gf_plot_lookup_setting (const GfPlot *self, const GfOptions *options, const GfParam *param)
{
  g_autofree char *id = gf_plot_dup_option_id (self, param);
  const char *value = gf_options_lookup (options, param->id);

  if (value == NULL)
    value = gf_options_lookup (options, id);
  return value != NULL && gf_param_check (param, value, NULL) ? value : NULL;
}

gboolean
gf_plot_has_same_settings (const GfPlot *self, const GfOptions *a, const GfOptions *b)
{
  for (const GfParam *const *param = gf_plot_settings; a != b && *param != NULL; param++)
    if (g_strcmp0 (gf_plot_lookup_setting (self, a, *param),
                   gf_plot_lookup_setting (self, b, *param))
        != 0)
      return FALSE;
  return TRUE;
}

const char *
gf_plot_get_own_setting (const GfPlot *self, const GfParam *param)
{
  static const char *const counts[] = { "1", "2", "3" };

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    if (param == &gf_axis_params[d].label)
      return self->axes[d]->label;
    else if (param == &gf_axis_params[d].logarithmic)
      return self->axes[d]->logarithmic ? "true" : "false";
  if (param == &gf_param_plot_columns && self->parts != NULL)
    return counts[gf_figure_get_n_columns (self, NULL) - 1];
  if (param == &gf_param_plot_title)
    return self->title;
  if (param == &gf_param_plot_footnote)
    return self->note;
  return param == &gf_param_plot_legend_title ? self->legend_title : NULL;
}

static gboolean
has_limits (const GfPlot *self, GfDirection direction)
{
  const GfAxis *axis = self->axes[direction];

  return gf_plot_get_axis (self, 0, direction) == axis && axis->scale != GF_SCALE_CATEGORY
         && !axis->hidden;
}

/* A curve may stray below 0, but nothing that was observed may. */
static gboolean
can_be_logarithmic (const GfPlot *self, GfDirection direction)
{
  gboolean positive = FALSE;

  if (!has_limits (self, direction) || self->axes[direction]->scale == GF_SCALE_DATE)
    return FALSE;
  for (guint i = 0; i < self->layers->len; i++)
    {
      const GfLayer *layer = &g_array_index (self->layers, GfLayer, i);

      if (!gf_plot_layer_uses (self, layer, direction, self->axes[direction]))
        continue;
      if (layer->extents[direction].low < 0
          && (layer->mark.kind == GF_MARK_DOTS || gf_mark_is_bars (&layer->mark)))
        return FALSE;
      positive |= layer->extents[direction].high > 0;
    }
  return positive;
}

gboolean
gf_plot_takes_setting (const GfPlot *self, const GfParam *param)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();

  if (param == &gf_param_plot_letters || param == &gf_param_plot_columns)
    return self->parts != NULL;
  if (self->parts != NULL)
    return FALSE;
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    if (param == &gf_axis_params[d].limits[0] || param == &gf_axis_params[d].limits[1])
      return has_limits (self, d);
    else if (param == &gf_axis_params[d].logarithmic)
      return self->axes[d]->logarithmic || can_be_logarithmic (self, d);
    else if (param == &gf_axis_params[d].label)
      return gf_plot_get_axis (self, 0, d) == self->axes[d]
             || gf_plot_get_axis (self, 0, d)->label == NULL;
  if (param == &gf_param_plot_legend || param == &gf_param_plot_legend_title
      || param == &gf_param_plot_legend_labels)
    return gf_legend_list_labels (self, labels);
  return param != &gf_param_plot_points || gf_plot_has_rows (self);
}

static gboolean
is_logarithmic (const GfPlot *self, const GfOptions *options, GfDirection direction)
{
  const char *value =
      gf_plot_lookup_setting (self, options, &gf_axis_params[direction].logarithmic);

  if (value == NULL)
    return self->axes[direction]->logarithmic;
  return g_str_equal (value, "true") && can_be_logarithmic (self, direction);
}

/* NAN if @text is no value on the scale. */
static double
parse_value (GfScale scale, const char *text)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  if (scale == GF_SCALE_DATE)
    {
      g_autofree char *midnight = g_strconcat (text, "T00:00:00Z", NULL);
      g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (midnight, NULL);

      return date != NULL ? (double) g_date_time_to_unix (date) / (24 * 60 * 60) : (double) NAN;
    }
  if (end == text || end[strspn (end, scale == GF_SCALE_PERCENT ? " %" : " ")] != '\0'
      || !isfinite (value))
    return (double) NAN;
  return scale == GF_SCALE_PERCENT ? value / 100 : value;
}

/* NAN if it is not set, or with @error if it cannot be followed. */
static double
read_limit (const GfPlot *self, const GfOptions *options, GfDirection direction, int end,
            GError **error)
{
  const GfParam *params = gf_axis_params[direction].limits;
  const char *text = gf_plot_lookup_setting (self, options, &params[end]);
  const char *start = end > 0 ? gf_plot_lookup_setting (self, options, &params[0]) : NULL;
  GfScale scale = self->axes[direction]->scale;
  double value;

  if (text == NULL || *text == '\0')
    return (double) NAN;
  value = parse_value (scale, text);
  if (!has_limits (self, direction))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” does not apply to this plot."),
                 params[end].id);
  else if (isnan (value))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 scale == GF_SCALE_DATE
                     ? _ ("An axis of dates needs a limit such as 2024-01-31, not “%s”.")
                     : _ ("An axis needs a number as its limit, not “%s”."),
                 text);
  else if (value <= 0 && is_logarithmic (self, options, direction))
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, _ ("A log scale needs limits above 0."));
  else if (start != NULL && value <= parse_value (scale, start))
    g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                         _ ("An axis must end above where it starts."));
  else
    return value;
  return (double) NAN;
}

/* Old and new texts in turn. */
static GStrv
split_labels (const char *value)
{
  GStrv words = NULL;

  if (value == NULL || !g_shell_parse_argv (value, NULL, &words, NULL))
    return g_new0 (char *, 1);
  return words;
}

static const char *
find_new_text (GStrv words, const char *label)
{
  for (; label != NULL && words[0] != NULL && words[1] != NULL; words += 2)
    if (g_str_equal (words[0], label))
      return words[1];
  return label;
}

char *
gf_legend_labels_dup_text (const char *value, const char *label)
{
  g_auto (GStrv) words = split_labels (value);

  return g_strdup (find_new_text (words, label));
}

static void
append_pair (GString *value, const char *label, const char *text)
{
  g_autofree char *old = g_shell_quote (label), *new = g_shell_quote (text);

  g_string_append_printf (value, "%s%s %s", value->len > 0 ? " " : "", old, new);
}

char *
gf_legend_labels_rename (const char *value, const char *label, const char *text)
{
  g_auto (GStrv) words = split_labels (value);
  GString *renamed = g_string_new (NULL);

  for (char **pair = words; pair[0] != NULL && pair[1] != NULL; pair += 2)
    if (!g_str_equal (pair[0], label))
      append_pair (renamed, pair[0], pair[1]);
  if (!g_str_equal (label, text))
    append_pair (renamed, label, text);
  return g_string_free (renamed, renamed->len == 0);
}

GPtrArray *
gf_plot_list_legend_labels (const GfPlot *self)
{
  GPtrArray *labels = g_ptr_array_new ();

  gf_legend_list_labels (self, labels);
  return labels;
}

static void
check_labels (const GfPlot *self, const char *value, GError **error)
{
  g_autoptr (GPtrArray) labels = gf_plot_list_legend_labels (self);
  g_auto (GStrv) words = split_labels (value);
  guint n_words = g_strv_length (words);

  if (n_words % 2 != 0 || (n_words == 0 && *value != '\0'))
    {
      g_set_error_literal (
          error, GF_ERROR, GF_ERROR_USAGE,
          _ ("Follow each entry of the legend with its new text, in quotes if it has spaces."));
      return;
    }
  for (guint i = 0; i < n_words; i += 2)
    if (!g_ptr_array_find_with_equal_func (labels, words[i], g_str_equal, NULL))
      {
        g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("The legend has no entry “%s”."),
                     words[i]);
        return;
      }
}

gboolean
gf_plot_check_setting (const GfPlot *self, const GfOptions *options, const GfParam *param,
                       GError **error)
{
  const char *value = gf_plot_lookup_setting (self, options, param);
  GError *cause = NULL;

  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    if (param != &gf_param_plot_legend_labels
        && gf_plot_takes_setting (self->parts->pdata[i], param)
        && !gf_plot_check_setting (self->parts->pdata[i], options, param, error))
      return FALSE;
  if (value == NULL || self->parts != NULL)
    return TRUE;

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    if (param == &gf_axis_params[d].limits[0] || param == &gf_axis_params[d].limits[1])
      read_limit (self, options, d, param == &gf_axis_params[d].limits[1], &cause);
    else if (param == &gf_axis_params[d].logarithmic && g_str_equal (value, "true")
             && !is_logarithmic (self, options, d))
      g_set_error_literal (&cause, GF_ERROR, GF_ERROR_USAGE,
                           _ ("A log scale needs an axis of numbers with none below 0."));
  if (param == &gf_param_plot_legend_labels)
    check_labels (self, value, &cause);
  if (cause != NULL)
    g_propagate_error (error, cause);
  return cause == NULL;
}

static void
adjust_text (GfPlot *self, const GfOptions *options, const GfParam *param, const char **text)
{
  const char *value = gf_plot_lookup_setting (self, options, param);

  if (value != NULL)
    *text = gf_plot_keep_text (self, value);
}

static void
adjust_axis (GfPlot *self, const GfOptions *options, GfDirection direction)
{
  GfAxis *axis = gf_plot_keep_block (self, g_memdup2 (self->axes[direction], sizeof *axis));

  for (int end = 0; end < 2; end++)
    self->limits[direction][end] = read_limit (self, options, direction, end, NULL);
  axis->logarithmic = is_logarithmic (self, options, direction);
  adjust_text (self, options, &gf_axis_params[direction].label, &axis->label);
  self->axes[direction] = axis;
}

static gboolean
is_set_to (const GfPlot *self, const GfOptions *options, const GfParam *param, const char *id)
{
  return g_strcmp0 (gf_plot_lookup_setting (self, options, param), id) == 0;
}

static void
adjust_legend (GfPlot *self, const GfOptions *options)
{
  const GfChoice *places = gf_param_plot_legend.choices;
  g_auto (GStrv) words =
      split_labels (gf_plot_lookup_setting (self, options, &gf_param_plot_legend_labels));

  for (GfLegendPlace place = 0; places[place].id != NULL; place++)
    if (is_set_to (self, options, &gf_param_plot_legend, places[place].id))
      self->legend_place = place;
  adjust_text (self, options, &gf_param_plot_legend_title, &self->legend_title);
  if (g_strcmp0 (self->legend_title, "") == 0)
    self->legend_title = NULL;

  for (guint i = 0; words[0] != NULL && i < self->layers->len; i++)
    {
      GfLayer *layer = &g_array_index (self->layers, GfLayer, i);
      const char **names;

      layer->mark.label = gf_plot_keep_text (self, find_new_text (words, layer->mark.label));
      if (layer->points == NULL || layer->points->names == NULL)
        continue;
      layer->points = gf_plot_keep_block (self, g_memdup2 (layer->points, sizeof *layer->points));
      names = gf_plot_keep_block (self, g_new (const char *, layer->points->n_names));
      for (guint j = 0; j < layer->points->n_names; j++)
        names[j] = gf_plot_keep_text (self, find_new_text (words, layer->points->names[j]));
      layer->points->names = names;
    }
}

static void
adjust_points (GfPlot *self, const GfOptions *options)
{
  const GfParam *param = &gf_param_plot_points;
  gboolean hidden = is_set_to (self, options, param, "none");
  gboolean hollow = is_set_to (self, options, param, "hollow");

  if (is_set_to (self, options, param, "small"))
    self->point_size = 0.6;
  else if (is_set_to (self, options, param, "large"))
    self->point_size = 1.45;
  for (guint i = self->layers->len; i-- > 0;)
    {
      GfLayer *layer = &g_array_index (self->layers, GfLayer, i);

      if (layer->points != NULL && hollow)
        layer->mark.look |= GF_LOOK_HOLLOW;
      else if (hidden
               && (layer->points != NULL
                   || (layer->mark.kind == GF_MARK_TEXT
                       && !(layer->mark.look & (GF_LOOK_ABOVE | GF_LOOK_CENTRED))
                       && gf_plot_has_rows (self->original))))
        g_array_remove_index (self->layers, i);
    }
}

static gsize
count_outside (const GfPlot *self, const GfLayer *layer)
{
  double values[2][GF_POINT_BLOCK], limits[2][2];
  gboolean reaches = FALSE;
  gsize count = 0;

  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      for (int end = 0; end < 2; end++)
        limits[d][end] = gf_plot_layer_uses (self, layer, d, self->axes[d]) ? self->limits[d][end]
                                                                            : (double) NAN;
      reaches |= layer->extents[d].low < limits[d][0] || layer->extents[d].high > limits[d][1];
    }
  for (gsize first = 0; reaches && first < layer->mark.n; first += GF_POINT_BLOCK)
    {
      gsize n = MIN (layer->mark.n - first, GF_POINT_BLOCK);
      const double *x = values[GF_X], *y = values[GF_Y];

      gf_points_read (layer->points, &layer->points->x, first, n, values[GF_X]);
      gf_points_read (layer->points, &layer->points->y, first, n, values[GF_Y]);
      for (gsize i = 0; i < n; i++)
        count += !isunordered (x[i], y[i])
                 && (x[i] < limits[GF_X][0] || x[i] > limits[GF_X][1] || y[i] < limits[GF_Y][0]
                     || y[i] > limits[GF_Y][1]);
    }
  return count;
}

/* Limits never hide data unsaid. */
static void
note_points_outside (GfPlot *self)
{
  g_autofree char *sentence = NULL;
  gsize n = 0;

  for (guint i = 0; i < self->layers->len; i++)
    if (g_array_index (self->layers, GfLayer, i).points != NULL)
      n += count_outside (self, &g_array_index (self->layers, GfLayer, i));
  if (n == 0)
    return;
  sentence = g_strdup_printf (
      ngettext ("%s point lies outside the axes.", "%s points lie outside the axes.", n),
      gf_format_count (n).text);
  gf_plot_extend_note (self, sentence);
}

GfPlot *
gf_plot_new_adjusted (GfPlot *self, const GfOptions *options)
{
  const GfParam *grid = &gf_param_plot_gridlines;
  GfPlot *copy;

  if (self->parts != NULL || gf_plot_has_same_settings (self, options, NULL))
    return gf_plot_ref (self);

  copy = gf_plot_copy (self);
  adjust_text (copy, options, &gf_param_plot_title, &copy->title);
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    {
      adjust_axis (copy, options, d);
      copy->gridless[d] = is_set_to (self, options, grid, "none")
                          || is_set_to (self, options, grid, d == GF_X ? "horizontal" : "vertical");
    }
  adjust_legend (copy, options);
  adjust_points (copy, options);
  adjust_text (copy, options, &gf_param_plot_footnote, &copy->note);
  if (g_strcmp0 (copy->note, "") != 0)
    note_points_outside (copy);
  return copy;
}
