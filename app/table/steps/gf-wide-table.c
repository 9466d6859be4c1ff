#include "table/steps/gf-wide-table.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_COLUMNS 500
#define MOST_NAMED 4
#define MOST_GROUPS 12
#define MOST_UNMARKED_GROUPS 5 /* Where neither names nor lengths speak for groups. */
#define MOST_SPREAD_RATIO 6

/* In English, German and Spanish, whatever the user's language. */
static const char *const time_words[] = {
  "t",      "time",  "visit",  "wave", "day",     "week",    "wk",     "month",  "year",
  "yr",     "hour",  "min",    "rep",  "trial",   "session", "period", "round",  "tag",
  "woche",  "monat", "jahr",   "zeit", "messung", "welle",   "visite", "día",    "dia",
  "semana", "mes",   "visita", "año",  "tiempo",  "days",    "weeks",  "months", NULL,
};
static const char *const stage_words[] = {
  "pre",    "post",    "before", "after", "baseline", "followup", "pretest", "posttest",
  "vorher", "nachher", "prä",    "antes", "después",  "despues",  NULL,
};
static const char *const group_words[] = {
  "control",   "ctrl",   "ctl",   "placebo",     "treatment", "treated",    "trt",
  "treat",     "group",  "grp",   "drug",        "diet",      "sample",     "method",
  "kontrolle", "gruppe", "grupo", "tratamiento", "condition", "behandlung", NULL,
};

/* Numbered names with these stems are those of different variables. */
static const char *const variable_words[] = {
  "x", "v", "y", "z", "q", "var", "item", "pc", "col", "column", "factor", "frage", NULL,
};

/* A name, taken apart. */
typedef struct
{
  char *pattern; /* Its words, with # for each number and @ for each stage. */
  char *measure; /* The words that say nothing of time. */
  gboolean numbered, staged, timed, grouped;
} Name;

static void
clear_name (gpointer data)
{
  Name *name = data;

  g_free (name->pattern);
  g_free (name->measure);
}

static Name
read_name (const GfColumn *column, const GRegex *splitter)
{
  g_autoptr (GMatchInfo) match = NULL;
  GString *pattern = g_string_new (NULL), *measure = g_string_new (NULL);
  Name name = { NULL };
  int start, end, measure_end = 0;

  for (g_regex_match (splitter, gf_column_get_name (column), 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *word = g_match_info_fetch (match, 0);
      g_autofree char *folded = g_utf8_strdown (word, -1);
      gboolean number = g_ascii_isdigit (word[0]), stage = g_strv_contains (stage_words, folded);
      gboolean time = g_strv_contains (time_words, folded);

      g_string_append_printf (pattern, "%s ", number ? "#" : stage ? "@" : folded);
      g_match_info_fetch_pos (match, 0, &start, &end);
      if (!number && !stage && !time)
        {
          g_string_append (measure, measure->len > 0 && start > measure_end ? "_" : "");
          g_string_append (measure, word);
          measure_end = end;
        }
      name.numbered |= number;
      name.staged |= stage;
      name.timed |= time;
      name.grouped |= g_strv_contains (group_words, folded);
    }
  name.pattern = g_string_free (pattern, FALSE);
  name.measure = g_string_free (measure, FALSE);
  return name;
}

/* Whether neighbours could hold the same measurement: spreads of one size, and means no more than
 * @reach standard deviations apart. */
static gboolean
are_on_one_scale (const GPtrArray *columns, double reach)
{
  for (guint i = 1; i < columns->len; i++)
    {
      const GfColumnSummary *a = gf_column_get_summary (columns->pdata[i - 1]);
      const GfColumnSummary *b = gf_column_get_summary (columns->pdata[i]);
      double larger = fmax (a->sd, b->sd);

      if (!(larger <= MOST_SPREAD_RATIO * fmin (a->sd, b->sd))
          || !(fabs (a->mean - b->mean) <= reach * larger))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_series (const Name *name, const GPtrArray *columns)
{
  g_autofree char *stem = g_utf8_strdown (name->measure, -1);

  if (name->staged || name->timed || stem[0] == '\0')
    return columns->len >= 2 && are_on_one_scale (columns, 6);
  return columns->len >= 3 && g_utf8_strlen (stem, -1) > 1
         && !g_strv_contains (variable_words, stem) && are_on_one_scale (columns, 2);
}

/* The longest run of numbers whose names differ only in a number or a stage. */
static void
find_visits (GfWideTable *self, const GfTable *table, const GArray *names)
{
  for (guint first = 0; first < names->len; first++)
    {
      const Name *name = &g_array_index (names, Name, first);
      g_autoptr (GPtrArray) columns = g_ptr_array_new ();

      for (guint i = first; i < names->len && (name->numbered || name->staged); i++)
        if (g_str_equal (g_array_index (names, Name, i).pattern, name->pattern)
            && gf_column_get_type (gf_table_get_column (table, i)) == GF_COLUMN_NUMBER)
          g_ptr_array_add (columns, gf_table_get_column (table, i));
      if (columns->len <= self->columns->len || !is_series (name, columns))
        continue;

      gf_wide_table_clear (self);
      *self = (GfWideTable){ GF_WIDE_VISITS, g_steal_pointer (&columns),
                             name->measure[0] != '\0' && !name->grouped ? g_strdup (name->measure)
                                                                        : NULL };
    }
}

/* Groups of different sizes leave cells missing at the foot of a column, and nowhere else. */
static gboolean
are_ragged (const GPtrArray *columns)
{
  gboolean any = FALSE;

  for (guint i = 0; i < columns->len; i++)
    {
      const GfColumn *column = columns->pdata[i];
      gsize n_rows = gf_column_get_n_rows (column), n_missing = gf_column_get_n_missing (column);

      for (gsize row = n_rows - n_missing; row < n_rows; row++)
        if (!gf_column_is_missing (column, row))
          return FALSE;
      any |= n_missing > 0;
    }
  return any;
}

static gboolean
names_rows (const GfColumn *column)
{
  const GfColumnSummary *summary = gf_column_get_summary (column);
  gsize n_rows = gf_column_get_n_rows (column);

  return summary->n_distinct >= MIN (n_rows, GF_MANY_DISTINCT)
         && (gf_column_get_type (column) == GF_COLUMN_CATEGORY
             || (summary->whole && summary->min == 1 && summary->max == (double) n_rows));
}

/* Nothing but numbers on one scale, after a first column that may name the rows. */
static gboolean
find_groups (GfWideTable *self, const GfTable *table, const GArray *names)
{
  gboolean named = names_rows (gf_table_get_column (table, 0)), plain = TRUE;
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  guint n_grouped = 0, n_whole = 0;

  for (guint i = named; i < names->len; i++)
    {
      const Name *name = &g_array_index (names, Name, i);
      g_autofree char *stem = g_utf8_strdown (name->measure, -1);

      if (gf_column_get_type (gf_table_get_column (table, i)) != GF_COLUMN_NUMBER
          || g_strv_contains (variable_words, stem) || name->staged || name->timed)
        return FALSE;
      g_ptr_array_add (columns, gf_table_get_column (table, i));
      n_whole += gf_column_get_summary (gf_table_get_column (table, i))->whole;
      n_grouped += name->grouped;
      plain &= !name->numbered;
    }

  /* Whole numbers beside fractions are more likely to be codes. */
  if (columns->len < 2 || columns->len > MOST_GROUPS || (n_whole > 0 && n_whole < columns->len))
    return FALSE;
  if (n_grouped > 0 || are_ragged (columns)
          ? !are_on_one_scale (columns, 6)
          : named || !plain || columns->len < 3 || columns->len > MOST_UNMARKED_GROUPS
                || !are_on_one_scale (columns, 1.5))
    return FALSE;

  self->kind = named && !are_ragged (columns) ? GF_WIDE_VISITS : GF_WIDE_GROUPS;
  g_ptr_array_extend (self->columns, columns, NULL, NULL);
  return TRUE;
}

GfWideTable
gf_wide_table_recognise (const GfTable *table)
{
  GfWideTable self = { GF_WIDE_NONE, g_ptr_array_new (), NULL };
  g_autoptr (GRegex) splitter = g_regex_new ("[0-9]+|\\p{Lu}?\\p{Ll}+|\\p{L}+", 0, 0, NULL);
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (Name));

  if (gf_table_get_n_parts (table) > 1 || gf_table_get_n_columns (table) > MOST_COLUMNS)
    return self;

  g_array_set_clear_func (names, clear_name);
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      Name name = read_name (gf_table_get_column (table, i), splitter);

      g_array_append_val (names, name);
    }
  if (!find_groups (&self, table, names))
    find_visits (&self, table, names);
  return self;
}

void
gf_wide_table_clear (GfWideTable *self)
{
  g_clear_pointer (&self->columns, g_ptr_array_unref);
  g_clear_pointer (&self->measure, g_free);
}

char *
gf_wide_table_describe (const GfWideTable *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < self->columns->len; i++)
    g_ptr_array_add (names,
                     g_strdup_printf (_ ("“%s”"), gf_column_get_name (self->columns->pdata[i])));
  list = gf_format_list ((const char *const *) names->pdata, names->len, MOST_NAMED);

  if (self->kind == GF_WIDE_GROUPS)
    /* Translators: here and below, %s is a list of columns. */
    return g_strdup_printf (_ ("%s look like a column for each group. To compare the groups, stack "
                               "them into one column."),
                            list);
  return g_strdup_printf (_ ("%s look like one measurement, repeated. To model how it changes, "
                             "stack them into one column."),
                          list);
}
