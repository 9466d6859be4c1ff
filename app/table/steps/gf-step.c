#include "base/gf-format.h"
#include "base/gf-limits.h"
#include "table/steps/gf-step-private.h"

#include <glib/gi18n.h>

static const GfStepKind *const kinds[] = {
  &gf_step_rename,       &gf_step_compute, &gf_step_categories, &gf_step_merge,
  &gf_step_rename_level, &gf_step_order,   &gf_step_set,        &gf_step_label,
  &gf_step_number_rows,  &gf_step_cut,     &gf_step_stack,
};

char *
gf_step_join (const char *const *words)
{
  GString *text = g_string_new (NULL);

  for (const char *const *word = words; *word != NULL; word++)
    {
      gsize n_plain = strspn (*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");
      g_autofree char *quoted =
          n_plain > 0 && (*word)[n_plain] == '\0' ? g_strdup (*word) : g_shell_quote (*word);

      g_string_append_printf (text, "%s%s", word > words ? " " : "", quoted);
    }
  return g_string_free (text, FALSE);
}

char *
gf_step_new (const char *verb, ...)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (4, NULL, TRUE);
  va_list rest;

  va_start (rest, verb);
  for (const char *word = verb; word != NULL; word = va_arg (rest, const char *))
    g_ptr_array_add (words, (char *) word);
  va_end (rest);
  return gf_step_join ((const char *const *) words->pdata);
}

static void
refuse_step (const char *step, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_SYNTAX, _ ("“%s” is not an edit that Goodfit knows."),
               step);
}

GStrv
gf_step_split (const char *step, GError **error)
{
  g_auto (GStrv) words = NULL;
  int n_words = 0;

  if (g_shell_parse_argv (step, &n_words, &words, NULL) && n_words >= 2)
    return g_steal_pointer (&words);

  refuse_step (step, error);
  return NULL;
}

char *
gf_step_dup_for_column (const char *step, const char *name)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);

  if (words == NULL)
    return g_strdup (step);

  g_free (words[1]);
  words[1] = g_strdup (name);
  return gf_step_join ((const char *const *) words);
}

static const GfStepKind *
find_kind (GStrv words)
{
  guint n_words = words != NULL ? g_strv_length (words) - 1 : 0;

  for (gsize i = 0; words != NULL && i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kinds[i]->verb, words[0]) && n_words >= kinds[i]->least_words
        && n_words <= kinds[i]->most_words)
      return kinds[i];
  return NULL;
}

char *
gf_step_describe (const char *step)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  const GfStepKind *kind = find_kind (words);

  return kind != NULL ? kind->describe ((const char *const *) words + 1) : g_strdup (step);
}

GfStepEffect
gf_step_get_effect (GStrv words)
{
  const GfStepKind *kind = find_kind (words);
  GfStepEffect effect = { .row = GF_NO_ROW };

  if (kind == NULL)
    return effect;

  effect.column = words[1];
  effect.creates = kind->creates;
  if (kind->get_effect != NULL)
    kind->get_effect ((const char *const *) words + 1, &effect);
  return effect;
}

/* Whether the edit has done what the finding asked: merged the levels, or mended the cells. */
static gboolean
is_answered (const GfFinding *finding, const GfColumn *column)
{
  g_auto (GStrv) fix = finding->fix != NULL ? gf_step_split (finding->fix, NULL) : NULL;
  guint n_left = 0;

  if (fix != NULL && find_kind (fix) == &gf_step_merge)
    {
      for (char **level = fix + 2; *level != NULL; level++)
        n_left += gf_step_lookup_level (column, *level) != GF_NO_LEVEL;
      return n_left < 2;
    }

  if (!g_str_equal (finding->code, "unreadable-cells") || finding->rows->len == 0)
    return FALSE;
  for (guint i = 0; i < finding->rows->len; i++)
    n_left += gf_column_is_missing (column, g_array_index (finding->rows, guint32, i));
  return n_left == 0;
}

GfFinding *
gf_step_redirect_finding (const GfFinding *finding, const char *text, const char *name)
{
  GfFinding *copy = gf_finding_new (finding->code, finding->severity, "%s", text);

  copy->strength = finding->strength;
  if (name != NULL)
    gf_finding_add_column (copy, name);
  if (finding->fix != NULL)
    {
      g_autofree char *fix =
          name != NULL ? gf_step_dup_for_column (finding->fix, name) : g_strdup (finding->fix);

      gf_finding_set_fix (copy, fix, finding->fix_label);
    }
  return copy;
}

static GfFinding *
rename_finding (const GfFinding *finding, const char *from, const char *to)
{
  g_auto (GStrv) parts = NULL;
  g_autofree char *old_name = g_strdup_printf (_ ("“%s”"), from);
  g_autofree char *new_name = g_strdup_printf (_ ("“%s”"), to);
  g_autofree char *text = g_strjoinv (new_name, parts = g_strsplit (finding->text, old_name, 2));
  GfFinding *copy = gf_step_redirect_finding (finding, text, to);

  g_array_append_vals (copy->rows, finding->rows->data, finding->rows->len);
  return copy;
}

/* The table's findings as they stand once @after has replaced @before, which may be NULL. */
static GPtrArray *
follow_findings (const GfTable *table, const GfColumn *before, const GfColumn *after)
{
  const GPtrArray *old = gf_table_get_findings (table);
  const char *from = before != NULL ? gf_column_get_name (before) : NULL;
  const char *to = gf_column_get_name (after);
  GPtrArray *findings = gf_findings_new ();

  for (guint i = 0; i < old->len; i++)
    {
      GfFinding *finding = old->pdata[i];
      gboolean concerned =
          finding->columns->len == 1 && g_strcmp0 (finding->columns->pdata[0], from) == 0;

      if (concerned && g_strcmp0 (from, to) != 0)
        g_ptr_array_add (findings, rename_finding (finding, from, to));
      else if (!concerned || !is_answered (finding, after))
        g_ptr_array_add (findings, gf_finding_ref (finding));
    }
  return findings;
}

static GfTable *
replace_column (const GfTable *table, const GfColumn *before, GfColumn *after)
{
  guint n_columns = gf_table_get_n_columns (table);
  g_autofree GfColumn **columns = g_new (GfColumn *, n_columns + 1);
  g_autoptr (GPtrArray) findings = follow_findings (table, before, after);

  for (guint i = 0; i < n_columns; i++)
    columns[i] = gf_table_get_column (table, i) == before ? after : gf_table_get_column (table, i);
  if (before == NULL)
    columns[n_columns++] = after;
  return gf_table_new_edited (table, columns, n_columns, findings);
}

static GfTable *
add_column (const GfStepKind *kind, const GfStepInput *input, GError **error)
{
  g_autoptr (GfColumn) column = NULL;

  if (gf_table_get_n_columns (input->table) >= GF_MAX_COLUMNS)
    {
      g_set_error (error, GF_ERROR, GF_ERROR_LIMIT, _ ("A table can have at most %s columns."),
                   gf_format_count (GF_MAX_COLUMNS).text);
      return NULL;
    }
  if (!gf_step_check_name (input->table, input->words[0], error)
      || (column = kind->apply (input, error)) == NULL)
    return NULL;
  return replace_column (input->table, NULL, column);
}

static GfTable *
change_column (const GfStepKind *kind, GfStepInput *input, GError **error)
{
  g_autoptr (GfColumn) column = NULL;
  g_autoptr (GfColumn) labelled = NULL;
  g_autoptr (GfColumn) marked = NULL;
  g_autoptr (GfColumn) ordered = NULL;

  if ((input->column = gf_table_find (input->table, input->words[0], error)) == NULL
      || (column = kind->apply (input, error)) == NULL)
    return NULL;

  if (kind != &gf_step_label)
    labelled = gf_column_new_labelled (column, gf_column_get_label (input->column),
                                       gf_column_get_unit (input->column));
  marked = gf_column_new_case_weight (labelled != NULL ? labelled : column,
                                      gf_column_get_case_weight (input->column));
  if (gf_column_is_ordered (input->column)
      && gf_column_get_n_levels (column) <= gf_column_get_n_levels (input->column))
    ordered = gf_column_new_ordered (marked, TRUE);
  return replace_column (input->table, input->column, ordered != NULL ? ordered : marked);
}

GfTable *
gf_step_apply_like (const char *step, GfTable *table, const GfTable *data, GfProgress *progress,
                    GError **error)
{
  g_auto (GStrv) words = gf_step_split (step, NULL);
  const GfStepKind *kind = find_kind (words);
  GfStepInput input = { .table = table, .data = data, .progress = progress };

  if (kind == NULL)
    {
      refuse_step (step, error);
      return NULL;
    }
  if (!gf_progress_check (progress, error))
    return NULL;

  input.words = (const char *const *) words + 1;
  input.n_words = g_strv_length (words) - 1;
  if (kind->reshape != NULL)
    return kind->reshape (&input, error);
  return kind->creates ? add_column (kind, &input, error) : change_column (kind, &input, error);
}

GfTable *
gf_step_apply (const char *step, GfTable *table, GfProgress *progress, GError **error)
{
  return gf_step_apply_like (step, table, table, progress, error);
}

GStrv
gf_steps_trace_column (const char *const *steps, const char *name)
{
  GStrv names = g_strdupv ((GStrv) (const char *[]){ name, NULL });

  for (guint i = g_strv_length ((GStrv) steps); i-- > 0;)
    {
      g_auto (GStrv) words = gf_step_split (steps[i], NULL);
      g_auto (GStrv) later = names;
      g_autoptr (GStrvBuilder) earlier = g_strv_builder_new ();
      GfStepEffect effect = gf_step_get_effect (words);

      for (char **each = later; *each != NULL; each++)
        if (g_strcmp0 (effect.stacked_as, *each) == 0)
          g_strv_builder_addv (earlier, (const char **) effect.stacked);
        else if (g_strcmp0 (effect.new_name, *each) == 0)
          g_strv_builder_add (earlier, effect.column);
        else if (!effect.creates || !g_str_equal (effect.column, *each))
          g_strv_builder_add (earlier, *each);
      names = g_strv_builder_end (earlier);
    }
  return names;
}
