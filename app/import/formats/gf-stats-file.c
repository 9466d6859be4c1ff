#include "import/formats/gf-stats-file.h"

#include "base/gf-memory.h"
#include "import/cells/gf-assembly.h"
#include "import/cells/gf-tidy.h"

#include <glib/gi18n.h>

void
gf_stats_file_init (GfStatsFile *self, GfReading *reading)
{
  *self = (GfStatsFile){
    .reading = reading,
    .columns = gf_cells_new_array (0),
    .names = g_ptr_array_new_with_free_func (g_free),
    .labels = g_ptr_array_new_with_free_func (g_free),
    .label_names = g_ptr_array_new_with_free_func (g_free),
    .label_sets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify) g_hash_table_unref),
    .declared = g_hash_table_new (NULL, NULL),
  };
}

void
gf_stats_file_clear (GfStatsFile *self)
{
  g_clear_pointer (&self->columns, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->labels, g_ptr_array_unref);
  g_clear_pointer (&self->label_names, g_ptr_array_unref);
  g_clear_pointer (&self->label_sets, g_hash_table_unref);
  g_clear_pointer (&self->declared, g_hash_table_unref);
}

/* The labels by code, or NULL. Those that the user has given take the place of the file's. */
static GHashTable *
dup_labels (const GfStatsFile *self, guint index, const GfChoices *choices)
{
  const char *name = self->label_names->pdata[index];
  GHashTable *labels = name != NULL ? g_hash_table_lookup (self->label_sets, name) : NULL;

  if (*choices->labels == NULL)
    return labels != NULL ? g_hash_table_ref (labels) : NULL;

  labels = g_hash_table_new (g_str_hash, g_str_equal);
  for (GStrv pair = choices->labels; pair[0] != NULL && pair[1] != NULL; pair += 2)
    g_hash_table_insert (labels, pair[0], pair[1]);
  return labels;
}

static const char *
get_label (GHashTable *labels, const GfChoices *choices, const char *code)
{
  const char *label = labels != NULL ? g_hash_table_lookup (labels, code) : NULL;

  if (g_strv_contains ((const char *const *) choices->missing, code))
    return "";
  return label != NULL ? label : code;
}

/* The distinct values of a column of numbers, as the levels of categories. */
static GfColumn *
list_values (const GfCells *cells, GError **error)
{
  g_autoptr (GBytes) bytes =
      g_bytes_new_from_bytes (cells->storage, 0, cells->n_rows * sizeof (double));
  g_autoptr (GfColumn) column =
      gf_column_new_numbers (cells->name, cells->dates ? GF_COLUMN_DATE : GF_COLUMN_NUMBER, bytes);

  return gf_column_new_as_categories (column, error);
}

static gboolean
replace_numbers (GfCells *cells, const GfColumn *values, GHashTable *labels,
                 const GfChoices *choices, GError **error)
{
  guint n_values = gf_column_get_n_levels (values);
  g_autofree gint32 *map = gf_memory_new (gint32, n_values, error);
  gsize n_rows = cells->n_rows;

  if (map == NULL)
    return FALSE;

  /* The codes take the place of the numbers, which are wider. */
  gf_cells_reset (cells, g_bytes_ref (cells->storage), TRUE);
  cells->n_rows = n_rows;
  cells->ordered = TRUE;
  cells->seconds = FALSE;
  for (guint i = 0; i < n_values; i++)
    {
      const char *text = get_label (labels, choices, gf_column_get_level (values, i));

      if ((map[i] = gf_dictionary_add (&cells->texts, text, strlen (text), error)) < 0)
        return FALSE;
      cells->texts.entries[map[i]].count += gf_column_get_summary (values)->level_counts[i] - 1;
    }
  for (gsize row = 0; row < n_rows; row++)
    {
      gint32 code = gf_column_get_codes (values)[row];

      cells->codes[row] = code != GF_NO_LEVEL ? map[code] : GF_NO_LEVEL;
    }
  return TRUE;
}

static gboolean
label_numbers (GfStatsFile *self, GfCells *cells, GHashTable *labels, const GfChoices *choices,
               GError **error)
{
  g_autoptr (GfColumn) values = list_values (cells, error);
  g_autoptr (GPtrArray) used = g_ptr_array_new ();
  g_autofree char *list = NULL;
  guint n_bare = 0;
  GfFinding *finding;

  if (values == NULL)
    return FALSE;
  for (guint i = 0; i < gf_column_get_n_levels (values); i++)
    {
      const char *code = gf_column_get_level (values, i),
                 *label = get_label (labels, choices, code);

      n_bare += label == code;
      if (label != code && *label != '\0')
        g_ptr_array_add (used, (char *) label);
    }
  if (choices->type == GF_COLUMN_CATEGORY || (n_bare == 0 && used->len > 0))
    return replace_numbers (cells, values, labels, choices, error);
  if (used->len == 0)
    return TRUE;

  list = gf_tidy_list ((const char *const *) used->pdata, used->len);
  finding =
      gf_finding_new ("value-labels", GF_SEVERITY_CAUTION,
                      /* Translators: a column's name, then a list of labels. */
                      _ ("“%s” is read as numbers, since only some of its values have labels: %s."),
                      cells->name, list);
  gf_finding_add_column (finding, cells->name);
  gf_choices_set_fix (gf_reading_report (self->reading, finding), _ ("Read as Categories"),
                      GF_WORDS ("type", cells->name, "category"));
  return TRUE;
}

static int
compare_entries (const void *a, const void *b)
{
  return strcmp ((*(const GfDictionaryEntry *const *) a)->text,
                 (*(const GfDictionaryEntry *const *) b)->text);
}

/* Codes that are text have their order too. */
static gboolean
label_words (GfCells *cells, GHashTable *labels, const GfChoices *choices, GError **error)
{
  guint n_entries = cells->texts.n_entries;
  g_autoptr (GPtrArray) order = g_ptr_array_sized_new (n_entries);
  g_autofree gint32 *map = g_new (gint32, n_entries);
  GfDictionary texts = { NULL };

  for (guint code = 0; code < n_entries; code++)
    g_ptr_array_add (order, &cells->texts.entries[code]);
  g_ptr_array_sort (order, compare_entries);
  for (guint i = 0; i < n_entries; i++)
    {
      const GfDictionaryEntry *entry = order->pdata[i];
      const char *text = get_label (labels, choices, entry->text);
      gint32 code = gf_dictionary_add (&texts, text, strlen (text), error);

      if (code < 0)
        {
          gf_dictionary_clear (&texts);
          return FALSE;
        }
      texts.entries[code].count += entry->count - 1;
      map[entry - cells->texts.entries] = code;
    }

  for (gsize row = 0; row < cells->n_rows; row++)
    cells->codes[row] = map[cells->codes[row]];
  gf_dictionary_clear (&cells->texts);
  cells->texts = texts;
  cells->ordered = TRUE;
  return TRUE;
}

static gboolean
apply_labels (GfStatsFile *self, guint index, GError **error)
{
  GfCells *cells = self->columns->pdata[index];
  g_auto (GfChoices) choices = { 0 };
  g_autoptr (GHashTable) labels = NULL;

  gf_choices_init (&choices, self->reading->options, cells->name);
  labels = cells != self->weight ? dup_labels (self, index, &choices) : NULL;
  if (choices.type != GF_COLUMN_CATEGORY && (labels == NULL || choices.type != GF_ANY_TYPE))
    return TRUE;
  if (cells->numbers != NULL)
    return label_numbers (self, cells, labels, &choices, error);
  return labels == NULL || label_words (cells, labels, &choices, error);
}

static void
report_declared (GfStatsFile *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = 0; i < self->columns->len; i++)
    if (g_hash_table_contains (self->declared, self->columns->pdata[i]))
      g_ptr_array_add (names, ((GfCells *) self->columns->pdata[i])->name);
  if (names->len == 0)
    return;

  list = gf_tidy_list ((const char *const *) names->pdata, names->len);
  gf_reading_report (
      self->reading,
      gf_finding_new ("declared-missing", GF_SEVERITY_NOTE,
                      /* Translators: %s is a list of columns. */
                      _ ("Codes that the file declares missing count as missing in %s."), list));
}

/* Says that the cases are weighted, or could be, and returns how. */
static GfCaseWeight
report_weight (GfReading *reading, const GfColumn *column, GPtrArray *findings)
{
  const char *name = gf_column_get_name (column);
  gboolean ignored = gf_options_get_flag (reading->options, &gf_param_unweighted);
  gboolean whole = gf_column_get_summary (column)->whole;
  GfFinding *finding;

  if (ignored)
    finding = gf_finding_new (
        "unweighted", GF_SEVERITY_NOTE,
        _ ("The file was saved with its cases weighted by “%s”, which is ignored."), name);
  else if (whole)
    finding = gf_finding_new (GF_FINDING_CASE_WEIGHT, GF_SEVERITY_CAUTION,
                              _ ("The file was saved with its cases weighted by “%s”, so models "
                                 "count each row that many times."),
                              name);
  else
    finding = gf_finding_new (
        GF_FINDING_CASE_WEIGHT, GF_SEVERITY_CAUTION,
        _ ("The file was saved with its cases weighted by “%s”, so models "
           "are weighted too. The weights are not whole numbers, so they are taken as survey "
           "weights. Standard errors allow for them, but not for strata or clusters."),
        name);
  gf_finding_add_column (finding, name);
  gf_choices_set_fix (finding, ignored ? _ ("Weight the Cases") : _ ("Stop Weighting"),
                      GF_WORDS ("option", gf_param_unweighted.id, ignored ? "false" : "true"));
  g_ptr_array_insert (findings, 0, finding);
  gf_findings_sort (findings);
  gf_reading_set_used (reading, &gf_param_unweighted, ignored ? "true" : "false");

  if (ignored)
    return GF_CASE_WEIGHT_NONE;
  return whole ? GF_CASE_WEIGHT_FREQUENCY : GF_CASE_WEIGHT_RELATIVE;
}

/* These files have no place for a unit but the end of the label: "Weight (kg)". Anything else in
 * brackets, such as "(self-reported)", stays a part of it. */
static char *
cut_unit (char *label)
{
  g_autoptr (GRegex) pattern = g_regex_new (
      "(?<=\\S) [(\\[]((?:years|months|weeks|days|hours|minutes|seconds|yrs?|min|h|ms|s|%|°[CF]|mm "
      "?Hg|bpm|lbs?|oz|"
      "ha|kcal|[mµ]?M|I?U|[kcdmµun]?(?:g|m[²³23]?|[lL]|mol|J|Pa|W|V|Hz))(?:/[\\w²³.]+)*)[)\\]]$",
      0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  char *unit;
  int start;

  if (!g_regex_match (pattern, label, 0, &match))
    return NULL;
  unit = g_match_info_fetch (match, 1);
  g_match_info_fetch_pos (match, 0, &start, NULL);
  label[start] = '\0';
  return unit;
}

static GfColumn *
describe_column (const GfStatsFile *self, guint index, GfColumn *column, GPtrArray *findings)
{
  g_autofree char *label = g_strdup (self->labels->pdata[index]);
  g_autoptr (GfColumn) labelled = NULL;
  g_autofree char *unit = NULL;

  if (label != NULL)
    gf_tidy_spaces (g_strdelimit (label, "\r\n", ' '));
  if (label != NULL && strpbrk (label, "([") != NULL
      && gf_column_get_type (column) == GF_COLUMN_NUMBER && gf_column_get_unit (column) == NULL)
    unit = cut_unit (label);
  labelled = gf_column_new_labelled (
      column, g_strcmp0 (label, gf_column_get_name (column)) != 0 ? label : NULL,
      unit != NULL ? unit : gf_column_get_unit (column));
  if (self->columns->pdata[index] != self->weight
      || gf_column_get_type (column) != GF_COLUMN_NUMBER)
    return g_steal_pointer (&labelled);
  return gf_column_new_case_weight (labelled, report_weight (self->reading, column, findings));
}

/* The same table, with what the file says about each variable. */
static GfTable *
describe_columns (const GfStatsFile *self, const GfTable *table)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autoptr (GPtrArray) findings = gf_findings_new ();

  gf_findings_extend (findings, gf_table_get_findings (table));
  for (guint i = 0; i < self->columns->len; i++)
    {
      GfColumn *column = gf_table_lookup (table, ((GfCells *) self->columns->pdata[i])->name);

      if (column != NULL)
        g_ptr_array_add (columns, describe_column (self, i, column, findings));
    }
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len,
                       gf_table_get_n_rows (table), findings);
}

GfTable *
gf_stats_file_make_table (GfStatsFile *self, GError **error)
{
  g_autoptr (GfTable) table = NULL;

  gf_assembly_name_columns (self->reading, self->columns, (const char *const *) self->names->pdata);
  for (guint i = 0; i < self->columns->len; i++)
    if (!gf_progress_check (self->reading->progress, error) || !apply_labels (self, i, error))
      return NULL;
  if (!gf_assembly_tidy (self->reading, self->columns, FALSE, error))
    return NULL;

  report_declared (self);
  table = gf_assembly_make_table (self->reading, self->columns, GF_WAY_UNKNOWN, NULL, NULL, error);
  return table != NULL ? describe_columns (self, table) : NULL;
}

GfTable *
gf_stats_file_read (GfReading *reading, const GfStatsExtent *extent, const GfStatsFormat *format,
                    GError **error)
{
  g_auto (GfStatsFile) file = { NULL };

  gf_stats_file_init (&file, reading);
  if (!gf_stats_file_load (&file, reading->source, extent, format, error))
    return NULL;
  return gf_stats_file_make_table (&file, error);
}
