/* Table 1: what the rows used are like, overall and by a category. */
#include "assess/describe/gf-description.h"
#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "model/spec/gf-spec-edit.h"
#include "view/data/gf-data-views.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_GROUPS 12
#define MOST_GROUPS_UNASKED 6
#define MOST_LEVELS 15
#define MOST_COLUMNS 60
#define LARGE_SKEWNESS 1.0

const GfParam gf_param_table_by = {
  .id = "table-by",
  .title = N_ ("A column for each"),
  .help = N_ ("The category whose levels each get a column of Table 1; empty for none"),
  .type = GF_PARAM_TEXT,
};

typedef enum
{
  AS_MEAN,
  AS_MEDIAN,
  AS_COUNTS,
  AS_NOTHING,
} Form;

static const GfParam param_form = {
  .id = "table-show",
  .title = N_ ("Summary"),
  .help = N_ ("How Table 1 shows a column: as mean, median, counts or none"),
  .type = GF_PARAM_CHOICE,
  .choices = (const GfChoice[]){ [AS_MEAN] = { "mean", N_ ("mean (SD)") },
                                 [AS_MEDIAN] = { "median", N_ ("median (IQR)") },
                                 [AS_COUNTS] = { "counts", N_ ("n (%)") },
                                 [AS_NOTHING] = { "none", N_ ("not shown") },
                                 { NULL } },
  .by_column = TRUE,
};

typedef struct
{
  const GfViewContext *context;
  const GfFit *fit;     /* The first, or NULL. */
  GPtrArray *modelled;  /* The columns of the models, the response first. */
  GPtrArray *as_levels; /* Those of them that a model takes as categories. */
  GfSample *sample;
  GfColumn *by;     /* As it is in the table, or NULL; */
  GPtrArray *names; /* and its groups, of which the last is NULL if some rows have none. */
  GfStrata strata;
  double *freq, *sizes;
  guint *of_row;
} Cohort;

static void
clear_cohort (Cohort *self)
{
  g_ptr_array_unref (self->modelled);
  g_ptr_array_unref (self->as_levels);
  g_ptr_array_unref (self->names);
  g_clear_pointer (&self->sample, gf_sample_unref);
  g_free (self->freq);
  g_free (self->sizes);
  g_free (self->of_row);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cohort, clear_cohort)

static gboolean
has_few_values (const GfColumn *column, gsize most)
{
  return gf_column_get_summary (column)->n_distinct <= most
         && gf_column_check_usable (column, NULL);
}

static void
add_named (GPtrArray *columns, const GfTable *table, const char *name)
{
  GfColumn *column = name != NULL ? gf_table_lookup (table, name) : NULL;

  if (column != NULL && !g_ptr_array_find (columns, column, NULL))
    g_ptr_array_add (columns, column);
}

static void
add_model (Cohort *self, const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GPtrArray *terms = spec->parts[GF_PART_MEAN]->terms;
  const GfTable *table = self->context->table;
  g_auto (GStrv) names = gf_spec_list_columns (spec);

  for (char **name = names; *name != NULL; name++)
    if (spec->freq == NULL || g_strcmp0 (*name, gf_expr_get_column (spec->freq)) != 0)
      add_named (self->modelled, table, *name);
  for (guint t = 0; t < terms->len; t++)
    {
      const GfVariable *variable = ((const GfTerm *) terms->pdata[t])->variables->pdata[0];

      if (variable->kind == GF_VARIABLE_FACTOR)
        add_named (self->as_levels, table, gf_variable_get_column (variable));
    }
  self->fit = self->fit != NULL ? self->fit : fit;
}

static gboolean
is_categorical (const Cohort *self, const GfColumn *column)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);

  return gf_column_get_type (column) == GF_COLUMN_CATEGORY
         || g_ptr_array_find (self->as_levels, column, NULL)
         || (summary->whole && summary->n_distinct == 2);
}

/* The outcome, if it is a category; else the only category among the predictors. A lone column is
 * itself what is described. */
static GfColumn *
suggest_groups (const Cohort *self)
{
  const char *response =
      self->fit != NULL ? gf_variable_get_column (gf_fit_get_spec (self->fit)->response) : NULL;
  GfColumn *found = NULL;
  guint n_found = 0;

  for (guint i = 0; self->modelled->len > 1 && i < self->modelled->len; i++)
    {
      GfColumn *column = self->modelled->pdata[i];

      if (!is_categorical (self, column) || !has_few_values (column, MOST_GROUPS_UNASKED))
        continue;
      if (g_strcmp0 (gf_column_get_name (column), response) == 0)
        return column;
      found = column;
      n_found++;
    }
  return n_found == 1 ? found : NULL;
}

/* In an analysis, a column that has gone or no longer suits counts as not chosen. */
static gboolean
choose_groups (Cohort *self, GError **error)
{
  const GfViewContext *context = self->context;
  const char *name = gf_options_get_text (context->options, &gf_param_table_by);
  gboolean is_strict = context->audience >= GF_AUDIENCE_TERMINAL;
  gsize most = context->audience == GF_AUDIENCE_PROGRAM ? GF_MANY_DISTINCT - 1 : MOST_GROUPS;

  if (name != NULL && *name == '\0')
    return TRUE;
  self->by = name != NULL ? gf_table_find (context->table, name, is_strict ? error : NULL) : NULL;
  if (self->by != NULL && has_few_values (self->by, most))
    return TRUE;
  if (is_strict && self->by != NULL && gf_column_check_usable (self->by, error))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                 _ ("“%s” has more than %s values, too many for a column each. Cut it into bands "
                    "first."),
                 name, gf_format_count (most).text);
  self->by = suggest_groups (self);
  return !is_strict;
}

static GfColumn *
dup_as_categories (GfColumn *column, GError **error)
{
  return gf_column_get_codes (column) != NULL ? gf_column_ref (column)
                                              : gf_column_new_as_categories (column, error);
}

/* Levels with no rows get no group, and rows with no level get the last. */
static gboolean
form_groups (Cohort *self, GError **error)
{
  g_autoptr (GfColumn) by = dup_as_categories (self->by, error);
  gsize n = gf_sample_get_n_rows (self->sample);
  guint n_levels = by != NULL ? gf_column_get_n_levels (by) : 0;
  g_autofree guint *places = g_new0 (guint, n_levels + 1);

  if (by == NULL || (self->of_row = gf_memory_alloc (n, sizeof (guint), error)) == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      gint32 code = gf_column_get_codes (by)[gf_sample_get_row (self->sample, i)];

      self->of_row[i] = code != GF_NO_LEVEL ? (guint) code : n_levels;
      places[self->of_row[i]] = TRUE;
    }
  for (guint code = 0; code <= n_levels; code++)
    if (places[code])
      {
        places[code] = self->names->len;
        g_ptr_array_add (self->names,
                         code < n_levels ? g_strdup (gf_column_get_level (by, code)) : NULL);
      }
  for (gsize i = 0; i < n; i++)
    self->of_row[i] = places[self->of_row[i]];
  return TRUE;
}

/* Without a model, rows count as often as the file says. */
static gboolean
take_rows (Cohort *self, GError **error)
{
  const GfViewContext *context = self->context;
  const GfColumn *weight = gf_table_get_case_weight (context->table);

  self->sample = self->fit != NULL ? gf_sample_ref (gf_fit_get_sample (self->fit))
                                   : gf_sample_new (context->table, NULL, 0, context->where,
                                                    context->excluded, context->progress, error);
  if (self->sample == NULL)
    return FALSE;
  if (self->fit != NULL || weight == NULL
      || gf_column_get_case_weight (weight) != GF_CASE_WEIGHT_FREQUENCY)
    return TRUE;
  self->freq = gf_memory_alloc (gf_sample_get_n_rows (self->sample), sizeof (double), error);
  for (gsize i = 0; self->freq != NULL && i < gf_sample_get_n_rows (self->sample); i++)
    self->freq[i] = fmax (gf_column_get_numbers (weight)[gf_sample_get_row (self->sample, i)], 0);
  return self->freq != NULL;
}

static gboolean
gather (Cohort *self, GError **error)
{
  for (guint i = 0; i < self->context->n_models; i++)
    if (self->context->models[i].fit != NULL)
      add_model (self, self->context->models[i].fit);
  if (!take_rows (self, error) || !choose_groups (self, error)
      || (self->by != NULL && !form_groups (self, error)))
    return FALSE;

  self->strata = (GfStrata){ self->sample,
                             self->fit != NULL ? gf_fit_get_response (self->fit)->freq : self->freq,
                             self->of_row, self->names->len };
  self->sizes = g_new0 (double, self->names->len + 1);
  for (gsize i = 0; i < gf_sample_get_n_rows (self->sample); i++)
    {
      double freq = self->strata.freq != NULL ? self->strata.freq[i] : 1;

      self->sizes[self->names->len] += freq;
      if (self->of_row != NULL)
        self->sizes[self->of_row[i]] += freq;
    }
  return TRUE;
}

/* The group that column @c of the table shows: all the rows come first. */
static guint
get_group (const Cohort *self, guint c)
{
  return c == 0 ? self->names->len : c - 1;
}

static GfNode *
open_table (const Cohort *self, GfNode *block)
{
  g_autofree char *by = self->by != NULL ? gf_column_dup_title (self->by) : NULL;
  g_autofree char *title = by != NULL
                               ? g_strdup_printf (_ ("Characteristics of the sample, by %s"), by)
                               : g_strdup (_ ("Characteristics of the sample"));
  GfNode *table = gf_node_add_table (block, NULL, title);

  gf_node_add_column (table, NULL, _ ("Characteristic"));
  for (guint c = 0; c <= self->names->len; c++)
    {
      const char *name = c == 0 ? _ ("Overall") : self->names->pdata[c - 1];

      gf_node_set_caption (gf_node_add_column (table, NULL, name != NULL ? name : _ ("Missing")),
                           "n\u00a0=\u00a0%s",
                           gf_format_count (self->sizes[get_group (self, c)]).text);
    }
  return table;
}

static void
add_levels (const Cohort *self, GfNode *table, const GfColumn *column, const GfDescription *all)
{
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    if (all[self->names->len].counts[code] > 0)
      {
        GfNode *row = gf_node_indent (
            gf_node_add_row (table, NULL, gf_cell_text (gf_column_get_level (column, code))));

        for (guint c = 0; c <= self->names->len; c++)
          gf_node_add_cell (row, gf_cell_count_of (all[get_group (self, c)].counts[code],
                                                   all[get_group (self, c)].n));
      }
}

/* Names and codes are counted, and not listed. */
static void
add_categories (const Cohort *self, GfNode *table, const GfColumn *column, const char *title,
                const GfDescription *all)
{
  gboolean is_listed = gf_column_get_n_levels (column) <= MOST_LEVELS;
  g_autofree char *label = g_strdup_printf (
      "%s, %s", title, is_listed ? _ (param_form.choices[AS_COUNTS].title) : _ ("distinct values"));
  GfNode *row = gf_node_add_row (table, NULL, gf_cell_text (label));

  for (guint c = 0; !is_listed && c <= self->names->len; c++)
    {
      guint n = 0;

      for (guint code = 0; code < gf_column_get_n_levels (column); code++)
        n += all[get_group (self, c)].counts[code] > 0;
      gf_node_add_cell (row, gf_cell_count (n));
    }
  if (is_listed)
    add_levels (self, table, column, all);
}

/* Enough for three digits of the spread, or fewer if the values are whole. */
static int
choose_decimals (const GfColumn *column, const GfDescription *overall, Form form)
{
  double spread = form == AS_MEDIAN && overall->q3 > overall->q1 ? overall->q3 - overall->q1
                  : overall->sd > 0                              ? overall->sd
                                                                 : 1;
  int decimals = (int) fmax (2 - floor (log10 (spread)), 0);

  if (gf_column_get_summary (column)->whole && spread >= 1)
    return form == AS_MEDIAN && spread >= 3 ? 0 : MIN (decimals, 1);
  return decimals;
}

/* Why the column's figures are not those of the true values; or NULL. */
static const char *
explain_bounds (const Cohort *self, const GfColumn *column)
{
  const char *note =
      _ ("Some values are only bounds, such as a detection limit or a time that is still "
         "running, and count here as they were recorded. A fitted model allows for them.");

  if (gf_column_get_bounds (column) != NULL)
    return note;
  return self->fit != NULL && gf_fit_has (self->fit, GF_TRAIT_CENSORED)
                 && g_strv_contains (
                     gf_expr_get_columns (gf_fit_get_spec (self->fit)->response->expr),
                     gf_column_get_name (column))
             ? note
             : NULL;
}

static void
add_numbers (const Cohort *self, GfNode *table, const GfColumn *column, const char *title,
             Form form, const GfDescription *all)
{
  gboolean is_date = gf_column_get_type (column) == GF_COLUMN_DATE;
  g_autofree char *label = g_strdup_printf (
      "%s, %s", title, is_date ? _ ("first to last") : _ (param_form.choices[form].title));
  GfNode *row = gf_node_add_row (
      table, NULL, gf_cell_note (gf_cell_text (label), explain_bounds (self, column)));
  int decimals = choose_decimals (column, &all[self->names->len], form);

  for (guint c = 0; c <= self->names->len; c++)
    {
      const GfDescription *each = &all[get_group (self, c)];
      g_autofree char *span =
          is_date && each->n > 0 ? g_strdup_printf (_ ("%s to %s"), gf_format_date (each->min).text,
                                                    gf_format_date (each->max).text)
                                 : NULL;

      gf_node_add_cell (row, is_date ? gf_cell_text (span)
                             : form == AS_MEAN
                                 ? gf_cell_with_spread (each->mean, each->sd, decimals)
                                 : gf_cell_with_range (each->median, each->q1, each->q3, decimals));
    }
}

static void
add_missing (const Cohort *self, GfNode *table, const GfDescription *all)
{
  GfNode *row;

  if (all[self->names->len].n_missing == 0)
    return;
  row = gf_node_indent (gf_node_add_row (table, NULL, gf_cell_text (_ ("Missing"))));
  for (guint c = 0; c <= self->names->len; c++)
    gf_node_add_cell (row, gf_cell_count (all[get_group (self, c)].n_missing));
}

static gboolean
allows (const GfColumn *column, Form form)
{
  if (form == AS_NOTHING || gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    return form >= AS_COUNTS;
  return form != AS_COUNTS || has_few_values (column, MOST_LEVELS);
}

/* AS_MEAN if it is left to the values whether that or the median suits, which clears @is_firm. */
static Form
choose_form (const Cohort *self, const GfColumn *column, gboolean *is_firm)
{
  const char *asked =
      gf_options_get_column_text (self->context->options, &param_form, gf_column_get_name (column));

  *is_firm = TRUE;
  for (Form form = 0; form <= AS_NOTHING; form++)
    if (g_strcmp0 (asked, param_form.choices[form].id) == 0 && allows (column, form))
      return form;
  if (self->fit != NULL && !g_ptr_array_find (self->modelled, column, NULL))
    return AS_NOTHING;
  *is_firm = FALSE;
  return is_categorical (self, column) && allows (column, AS_COUNTS) ? AS_COUNTS : AS_MEAN;
}

/* Returns in @shown the form that it took. */
static gboolean
add_column (const Cohort *self, GfNode *table, GfColumn *column, Form *shown, GError **error)
{
  g_autofree char *title = gf_column_dup_title (column);
  g_autoptr (GfColumn) values = NULL;
  g_autoptr (GArray) described = NULL;
  const GfDescription *all;
  gboolean is_firm;

  if ((*shown = choose_form (self, column, &is_firm)) == AS_NOTHING)
    return TRUE;
  values = *shown == AS_COUNTS ? dup_as_categories (column, error) : gf_column_ref (column);
  if (values == NULL
      || !(described = gf_describe_column (values, &self->strata, self->context->progress, error)))
    return FALSE;

  all = (const GfDescription *) described->data;
  if (!is_firm && *shown == AS_MEAN
      && (fabs (all[self->names->len].skewness) > LARGE_SKEWNESS
          || explain_bounds (self, column) != NULL))
    *shown = AS_MEDIAN;
  if (*shown == AS_COUNTS)
    add_categories (self, table, values, title, all);
  else
    add_numbers (self, table, values, title, *shown, all);
  add_missing (self, table, all);
  return TRUE;
}

static void
add_form_control (GfNode *parent, const GfColumn *column, Form shown)
{
  GfNode *control =
      gf_node_add_column_control (parent, &param_form, gf_column_get_name (column),
                                  gf_column_get_name (column), param_form.choices[shown].id);

  for (Form form = 0; form <= AS_NOTHING; form++)
    if (allows (column, form))
      gf_node_add_choice (control, param_form.choices[form].id, _ (param_form.choices[form].title));
}

static void
add_group_control (const Cohort *self, GfNode *block)
{
  const GfTable *data = self->context->table;
  GfNode *control = gf_node_add_control (block, &gf_param_table_by,
                                         self->by != NULL ? gf_column_get_name (self->by) : "");

  gf_node_add_choice (control, "", _ ("None"));
  for (guint i = 0; i < gf_table_get_n_columns (data); i++)
    if (has_few_values (gf_table_get_column (data, i), MOST_GROUPS))
      gf_node_add_choice (control, gf_column_get_name (gf_table_get_column (data, i)), NULL);
}

static void
add_notes (const Cohort *self, GfNode *table, guint forms)
{
  const GPtrArray *causes = gf_sample_get_findings (self->sample);
  g_autoptr (GString) note = g_string_new (NULL);

  if (self->fit != NULL)
    {
      g_autofree char *size = gf_model_dup_size (self->fit);

      /* Translators: %s is as in "189 rows, 59 events". */
      g_string_printf (note, _ ("The data used: %s."), size);
    }
  if (forms & 1U << AS_MEAN)
    g_string_append_printf (note, " %s", _ ("SD: standard deviation."));
  if (forms & 1U << AS_MEDIAN)
    g_string_append_printf (note, " %s", _ ("IQR: from the lower to the upper quartile."));
  if (forms & 1U << AS_COUNTS)
    g_string_append_printf (note, " %s", _ ("Percentages are of the values that are not missing."));
  if (self->fit != NULL && gf_fit_get_spec (self->fit)->sampling != NULL)
    g_string_append_printf (note, " %s", _ ("These figures are not weighted."));
  for (guint i = 0; self->context->audience != GF_AUDIENCE_REPORT && i < causes->len; i++)
    g_string_append_printf (note, " %s", ((const GfFinding *) causes->pdata[i])->text);
  if (note->len > 0)
    gf_node_add_note (table, "%s", g_strchug (note->str));
}

/* The models' columns in their order, and then the table's others. */
static GPtrArray *
list_columns (const Cohort *self)
{
  const GfTable *data = self->context->table;
  GPtrArray *columns = g_ptr_array_copy (self->modelled, NULL, NULL);

  for (guint i = 0; i < gf_table_get_n_columns (data); i++)
    if (!g_ptr_array_find (self->modelled, gf_table_get_column (data, i), NULL))
      g_ptr_array_add (columns, gf_table_get_column (data, i));
  g_ptr_array_remove (columns, self->by);
  return columns;
}

static gboolean
add_table (const Cohort *self, GfNode *block, GError **error)
{
  g_autoptr (GPtrArray) columns = list_columns (self);
  g_autoptr (GfNode) choices = gf_node_new (NULL, _ ("What to show of each column"));
  gboolean in_window = self->context->audience == GF_AUDIENCE_WINDOW;
  guint forms = 0, n_shown = 0, i;
  GfNode *table;

  if (in_window)
    add_group_control (self, block);
  table = open_table (self, block);
  for (i = 0; i < columns->len && n_shown < MOST_COLUMNS; i++)
    {
      Form shown;

      if (!gf_column_check_usable (columns->pdata[i], NULL))
        continue;
      if (!add_column (self, table, columns->pdata[i], &shown, error))
        return FALSE;
      forms |= 1U << shown;
      n_shown += shown != AS_NOTHING;
      if (in_window && i < 2 * MOST_COLUMNS)
        add_form_control (choices, columns->pdata[i], shown);
    }
  add_notes (self, table, forms);
  if (i < columns->len)
    gf_node_add_note (table, _ ("Only the first %d columns are described."), MOST_COLUMNS);
  gf_node_append (block, choices);
  return TRUE;
}

static void
add_record (GfNode *record, const GfColumn *column, const GfDescription *each)
{
  const struct
  {
    const char *key;
    double value;
  } numbers[] = { { "mean", each->mean }, { "sd", each->sd }, { "median", each->median },
                  { "q1", each->q1 },     { "q3", each->q3 }, { "min", each->min },
                  { "max", each->max } };
  GfNode *counts = each->counts != NULL ? gf_node_add_section (record, "counts", NULL) : NULL;

  gf_node_add_field (record, "name", NULL, gf_cell_text (gf_column_get_name (column)));
  gf_node_add_field (record, "n", NULL, gf_cell_count (each->n));
  gf_node_add_field (record, "missing", NULL, gf_cell_count (each->n_missing));
  for (gsize k = 0; counts == NULL && k < G_N_ELEMENTS (numbers); k++)
    gf_node_add_field (record, numbers[k].key, NULL, gf_cell_number (numbers[k].value));
  for (guint code = 0; counts != NULL && code < gf_column_get_n_levels (column)
                       && gf_column_get_n_levels (column) <= GF_MANY_DISTINCT;
       code++)
    {
      g_autofree char *key = g_strconcat ("=", gf_column_get_level (column, code), NULL);

      gf_node_add_field (counts, key, NULL, gf_cell_count (each->counts[code]));
    }
}

static GfNode *
add_group_record (const Cohort *self, GfNode *block, guint group)
{
  g_autofree char *key =
      group < self->names->len ? g_strdup_printf ("/groups/%u", group) : g_strdup ("/overall");
  GfNode *record = gf_node_add_section (block, key, NULL);

  if (group < self->names->len)
    gf_node_add_field (record, "name", NULL,
                       self->names->pdata[group] != NULL ? gf_cell_text (self->names->pdata[group])
                                                         : gf_cell_undefined (NULL));
  gf_node_add_field (record, "n", NULL, gf_cell_count (self->sizes[group]));
  return record;
}

static gboolean
add_records (const Cohort *self, GfNode *block, GError **error)
{
  g_autoptr (GPtrArray) columns = list_columns (self);
  g_autoptr (GPtrArray) groups = g_ptr_array_new ();

  for (guint g = 0; g <= self->names->len; g++)
    g_ptr_array_add (groups, add_group_record (self, block, g));
  for (guint i = 0; i < columns->len; i++)
    {
      g_autofree char *key = g_strdup_printf ("columns/%u", i);
      g_autoptr (GArray) all =
          gf_describe_column (columns->pdata[i], &self->strata, self->context->progress, error);

      if (all == NULL)
        return FALSE;
      for (guint g = 0; g < groups->len; g++)
        add_record (gf_node_add_section (groups->pdata[g], key, NULL), columns->pdata[i],
                    &g_array_index (all, GfDescription, g));
    }
  return TRUE;
}

/* The window shows it in a dialog. Unasked, a report has it only if models say which columns it may
 * quote. */
static gboolean
is_wanted (const GfViewContext *context)
{
  if (context->audience == GF_AUDIENCE_WINDOW)
    return context->for_report;
  return gf_options_get_text (context->options, &gf_param_table_by) != NULL
         || gf_view_context_get_sample (context) != NULL;
}

static GfNode *
build_table_one (const GfViewContext *context, GError **error)
{
  g_auto (Cohort) self = { context, .modelled = g_ptr_array_new (), .as_levels = g_ptr_array_new (),
                           .names = g_ptr_array_new_with_free_func (g_free) };
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);

  if (!is_wanted (context) || !gather (&self, error)
      || !(context->audience == GF_AUDIENCE_PROGRAM ? add_records (&self, block, error)
                                                    : add_table (&self, block, error)))
    return NULL;
  return g_steal_pointer (&block);
}

const GfView gf_view_table_one = {
  .id = "table-one",
  .title = N_ ("Table 1"),
  .section = "groups",
  .params = (const GfParam *const[]){ &gf_param_table_by, &param_form, NULL },
  .build = build_table_one,
};
