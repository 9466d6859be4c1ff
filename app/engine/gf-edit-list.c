#include "engine/gf-edit-list.h"

#include "base/gf-format.h"
#include "import/gf-import.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

#define MOST_CODES 8

/* The importer keeps a choice as the option "VERB:COLUMN". */
static const struct
{
  const char *verb, *answer, *sentence;
} sentences[] = {
  /* Translators: in this and the following, %s is the name of a column. */
  { "type", "number", N_ ("“%s” was read as numbers.") },
  { "type", "date", N_ ("“%s” was read as dates.") },
  { "type", "category", N_ ("“%s” was read as categories.") },
  { "censored", "limit", N_ ("In “%s”, cells beyond a limit were given the limit.") },
  { "censored", "half", N_ ("In “%s”, cells below a limit were given half the limit.") },
  { "censored", "missing", N_ ("In “%s”, cells beyond a limit were treated as missing.") },
  { "censored", "categories", N_ ("“%s”, which has cells beyond a limit, was read as categories.") },
  { "date-order", "day-first", N_ ("The dates in “%s” were read with the day first.") },
  { "date-order", "month-first", N_ ("The dates in “%s” were read with the month first.") },
  { "decimal", "point", N_ ("The numbers in “%s” were read with a decimal point.") },
  { "decimal", "comma", N_ ("The numbers in “%s” were read with a decimal comma.") },
  { "keep-case", "true", N_ ("In “%s”, labels that differ in letter case were kept apart.") },
};

static char *
describe_choice (const GfOptions *import, const char *id, const char *column)
{
  g_autofree char *verb = g_strndup (id, (gsize) (column - 1 - id));
  const char *answer = gf_options_lookup (import, id);

  if (g_str_equal (verb, "missing"))
    {
      g_auto (GStrv) codes = gf_import_dup_missing_codes (import, column);
      g_autofree char *list
          = gf_format_list ((const char *const *) codes, g_strv_length (codes), MOST_CODES);

      /* Translators: the second %s is one code or a list of them, such as 9999. */
      return g_strdup_printf (_ ("In “%s”, cells with %s were treated as missing."), column, list);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (sentences); i++)
    if (g_str_equal (verb, sentences[i].verb) && g_str_equal (answer, sentences[i].answer))
      {
        GString *sentence = g_string_new (_ (sentences[i].sentence));

        g_string_replace (sentence, "%s", column, 1);
        return g_string_free (sentence, FALSE);
      }
  return gf_step_new (verb, column, answer, NULL);
}

static void
clear_edit (gpointer data)
{
  GfEdit *edit = data;

  g_free (edit->sentence);
  g_free (edit->option);
}

GArray *
gf_edit_list_new (const GfRecipe *recipe)
{
  g_autofree const char **ids = gf_options_list (recipe->import);
  GArray *edits = g_array_new (FALSE, FALSE, sizeof (GfEdit));

  g_array_set_clear_func (edits, clear_edit);
  for (const char **id = ids; *id != NULL; id++)
    if (strchr (*id, ':') != NULL)
      {
        GfEdit edit = { describe_choice (recipe->import, *id, strchr (*id, ':') + 1), g_strdup (*id) };

        g_array_append_val (edits, edit);
      }

  for (guint i = 0; recipe->steps[i] != NULL; i++)
    {
      GfEdit edit = { gf_step_describe (recipe->steps[i]), NULL, i };

      g_array_append_val (edits, edit);
    }
  return edits;
}
