/* A choice about a column is kept as the option "VERB:COLUMN". */
#include "import/gf-choices.h"

#include "import/cells/gf-tidy.h"
#include "table/steps/gf-step.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name;
  const char *finding;     /* The code of the finding that it answers, or NULL. */
  const GfChoice *answers; /* In the order of their enumeration; NULL if it takes no one word. */
} Verb;

static const Verb type_verb = {
  "type",
  NULL,
  (const GfChoice[]){ { "number", N_ ("Read as Numbers") },
                      { "date", N_ ("Read as Dates") },
                      { "category", N_ ("Read as Categories") },
                      { NULL } },
};
static const Verb censored_verb = {
  "censored",
  GF_FINDING_CENSORED,
  (const GfChoice[]){ { "bounds", N_ ("Keep as Bounds") },
                      { "limit", N_ ("Use the Limit") },
                      { "half", N_ ("Use Half the Limit") },
                      { "missing", N_ ("Treat as Missing") },
                      { "categories", N_ ("Use as Categories") },
                      { NULL } },
};
static const Verb date_order_verb = {
  "date-order",
  GF_FINDING_DATE_ORDER,
  (const GfChoice[]){
      { "day-first", N_ ("Day First") }, { "month-first", N_ ("Month First") }, { NULL } },
};
static const Verb decimal_verb = {
  "decimal",
  GF_FINDING_DECIMAL,
  (const GfChoice[]){
      { "point", N_ ("Decimal Point") }, { "comma", N_ ("Decimal Comma") }, { NULL } },
};
static const Verb units_verb = {
  "units",
  GF_FINDING_UNITS,
  (const GfChoice[]){ { "convert", N_ ("Convert Them") },
                      { "missing", N_ ("Treat as Missing") },
                      { "categories", N_ ("Use as Categories") },
                      { NULL } },
};
static const Verb time_unit_verb = {
  "time-unit",
  GF_FINDING_TIMES,
  (const GfChoice[]){ { "hours", N_ ("In Hours") },
                      { "minutes", N_ ("In Minutes") },
                      { "seconds", N_ ("In Seconds") },
                      { NULL } },
};
static const Verb time_pairs_verb = {
  "time-pairs",
  NULL,
  (const GfChoice[]){
      { "hours", N_ ("Hours and Minutes") }, { "minutes", N_ ("Minutes and Seconds") }, { NULL } },
};
static const Verb keep_case_verb = { "keep-case" };
static const Verb missing_verb = { "missing" };
static const Verb labels_verb = { "labels" };
static const Verb option_verb = { "option" };

static const Verb *const verbs[] = {
  &type_verb,   &censored_verb, &date_order_verb, &decimal_verb,   &keep_case_verb,  &missing_verb,
  &labels_verb, &option_verb,   &units_verb,      &time_unit_verb, &time_pairs_verb,
};

static const Verb *
find_verb (const char *step)
{
  gsize length;

  step += strspn (step, " \t");
  length = strcspn (step, " \t");
  if (length > 2 && step[0] == '\'' && step[length - 1] == '\'')
    {
      step++;
      length -= 2;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (strlen (verbs[i]->name) == length && strncmp (verbs[i]->name, step, length) == 0)
      return verbs[i];
  return NULL;
}

/* The position of an answer, or -1. People also write "." for "point", and "dmy" for "day-first".
 */
static int
find_answer (const Verb *verb, const char *word)
{
  static const char *const synonyms[][2] = {
    { ".", "point" },           { "dot", "point" },       { ",", "comma" },
    { "dmy", "day-first" },     { "mdy", "month-first" }, { "day", "day-first" },
    { "month", "month-first" },
  };

  if (word == NULL)
    return -1;
  for (gsize i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (g_ascii_strcasecmp (word, synonyms[i][0]) == 0)
      word = synonyms[i][1];
  for (int i = 0; verb->answers[i].id != NULL; i++)
    if (g_str_equal (verb->answers[i].id, word))
      return i;
  return -1;
}

static gboolean
check_answer (const Verb *verb, const char *word, GError **error)
{
  GfParam param = { .id = verb->name, .type = GF_PARAM_CHOICE, .choices = verb->answers };

  return word == NULL || find_answer (verb, word) >= 0 || gf_param_check (&param, word, error);
}

gboolean
gf_choices_check (const GfOptions *options, GError **error)
{
  return check_answer (&decimal_verb, gf_options_lookup (options, gf_param_decimal.id), error)
         && check_answer (&date_order_verb, gf_options_lookup (options, gf_param_date_order.id),
                          error);
}

static char *
make_id (const Verb *verb, const char *column)
{
  return g_strconcat (verb->name, ":", column, NULL);
}

static const char *
look_up (const GfOptions *options, const Verb *verb, const char *column)
{
  g_autofree char *id = options != NULL && column != NULL ? make_id (verb, column) : NULL;

  return id != NULL ? gf_options_lookup (options, id) : NULL;
}

/* The column's own answer, or else that of the option with the verb's name. */
static int
get_answer (const GfOptions *options, const Verb *verb, const char *column)
{
  const char *word = look_up (options, verb, column);

  return find_answer (verb, word != NULL ? word : gf_options_lookup (options, verb->name));
}

static GStrv
dup_words (const GfOptions *options, const Verb *verb, const char *column)
{
  const char *quoted = look_up (options, verb, column);
  GStrv words = NULL;

  if (quoted != NULL && g_shell_parse_argv (quoted, NULL, &words, NULL))
    return words;
  return g_new0 (char *, 1);
}

GStrv
gf_import_dup_missing_codes (const GfOptions *options, const char *column)
{
  return dup_words (options, &missing_verb, column);
}

void
gf_choices_init (GfChoices *self, const GfOptions *options, const char *column)
{
  const char *shared = gf_options_get_text (options, &gf_param_missing);
  g_auto (GStrv) own = gf_import_dup_missing_codes (options, column);
  g_autoptr (GStrvBuilder) missing = g_strv_builder_new ();

  self->type = get_answer (options, &type_verb, column);
  self->decimal = get_answer (options, &decimal_verb, column);
  self->date_order = get_answer (options, &date_order_verb, column);
  self->censored = get_answer (options, &censored_verb, column);
  self->units = get_answer (options, &units_verb, column);
  self->time_unit = get_answer (options, &time_unit_verb, column);
  self->time_pairs = get_answer (options, &time_pairs_verb, column);
  self->labels = dup_words (options, &labels_verb, column);
  self->keep_case = look_up (options, &keep_case_verb, column) != NULL;
  if ((self->censored == GF_CENSORED_CATEGORIES || self->units == GF_UNITS_CATEGORIES)
      && self->type == GF_ANY_TYPE)
    self->type = GF_COLUMN_CATEGORY;

  g_strv_builder_addv (missing, (const char **) own);
  if (shared != NULL)
    {
      /* Semicolons leave room for a code with a decimal comma. */
      g_auto (GStrv) codes = g_strsplit (shared, strchr (shared, ';') != NULL ? ";" : ",", -1);

      for (GStrv code = codes; *code != NULL; code++)
        g_strv_builder_add (missing, g_strstrip (*code));
    }
  self->missing = g_strv_builder_end (missing);
}

void
gf_choices_clear (GfChoices *self)
{
  g_clear_pointer (&self->missing, g_strfreev);
  g_clear_pointer (&self->labels, g_strfreev);
}

static void
record_answer (const Verb *verb, int answer, const char *column, GfOptions **options)
{
  g_autofree char *id = NULL;
  g_autoptr (GfOptions) old = NULL;

  if (answer < 0)
    return;
  id = make_id (verb, column);
  old = *options;
  *options = gf_options_with (old, id, verb->answers[answer].id);
}

void
gf_choices_record (const GfChoices *self, const char *column, GfOptions **options)
{
  record_answer (&decimal_verb, self->decimal, column, options);
  record_answer (&date_order_verb, self->date_order, column, options);
  record_answer (&time_unit_verb, self->time_unit, column, options);
  record_answer (&time_pairs_verb, self->time_pairs, column, options);
}

void
gf_choices_set_fix (GfFinding *finding, const char *label, const char *const *words)
{
  g_autofree char *step = gf_step_join (words);

  gf_finding_set_fix (finding, step, label);
}

gboolean
gf_import_is_choice (const char *step)
{
  return find_verb (step) != NULL;
}

static GfOptions *
refuse_step (const char *step, GError **error)
{
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               _ ("The step “%s” has a word too many, too few or out of place."), step);
  return NULL;
}

static GfOptions *
add_option (const GfOptions *options, const char *step, GStrv words, GError **error)
{
  for (const GfParam *const *param = gf_import_params; *param != NULL; param++)
    if (g_str_equal ((*param)->id, words[1]) && g_strv_length (words) == 3)
      return gf_param_check (*param, words[2], error)
                 ? gf_options_with (options, words[1], words[2])
                 : NULL;
  return refuse_step (step, error);
}

static GfOptions *
add_words (const GfOptions *options, const char *id, GStrv codes)
{
  const char *old = gf_options_lookup (options, id);
  g_autofree char *added = gf_step_join ((const char *const *) codes);
  g_autofree char *all = g_strjoin (" ", added, old, NULL);

  return gf_options_with (options, id, *codes != NULL ? all : NULL);
}

GfOptions *
gf_import_add_choice (const GfOptions *options, const char *step, GError **error)
{
  const Verb *verb = find_verb (step);
  g_auto (GStrv) words = NULL;
  g_autofree char *id = NULL;
  int n_words;

  if (verb == NULL || !g_shell_parse_argv (step, &n_words, &words, NULL) || n_words < 2)
    return refuse_step (step, error);
  if (verb == &option_verb)
    return add_option (options, step, words, error);

  id = make_id (verb, words[1]);
  if (verb == &missing_verb || (verb == &labels_verb && n_words % 2 == 0))
    return add_words (options, id, words + 2);
  if (n_words != (verb->answers != NULL ? 3 : 2))
    return refuse_step (step, error);
  if (verb->answers == NULL)
    return gf_options_with (options, id, "true");
  return check_answer (verb, words[2], error) ? gf_options_with (options, id, words[2]) : NULL;
}

char *
gf_import_describe_choice (const GfOptions *options, const char *id)
{
  const char *colon = strchr (id, ':');
  g_autofree char *name = colon != NULL ? g_strndup (id, colon - id) : NULL;
  const Verb *verb = name != NULL ? find_verb (name) : NULL;
  int answer;

  if (verb == &labels_verb)
    return g_strdup_printf (_ ("The codes in “%s” are given their labels."), colon + 1);
  if (verb == &keep_case_verb)
    return g_strdup_printf (_ ("In “%s”, labels that differ in their capitals are kept apart."),
                            colon + 1);
  if (verb == &missing_verb)
    {
      g_auto (GStrv) codes = gf_import_dup_missing_codes (options, colon + 1);
      g_autofree char *list = gf_tidy_list ((const char *const *) codes, g_strv_length (codes));

      /* Translators: a column's name, then a list of codes. */
      return g_strdup_printf (ngettext ("In “%s”, %s counts as missing.",
                                        "In “%s”, %s count as missing.", g_strv_length (codes)),
                              colon + 1, list);
    }
  if (verb == NULL || verb->answers == NULL || (answer = get_answer (options, verb, colon + 1)) < 0)
    return NULL;

  /* Translators: a column's name, then the button that was pressed for it. */
  return g_strdup_printf (_ ("For “%s”: %s."), colon + 1, _ (verb->answers[answer].title));
}

static void
free_fix (gpointer data)
{
  GfImportFix *fix = data;

  g_free (fix->label);
  g_free (fix->step);
  g_free (fix);
}

static void
add_fix (GPtrArray *fixes, const char *label, char *step)
{
  GfImportFix fix = { g_strdup (label), step };

  g_ptr_array_add (fixes, g_memdup2 (&fix, sizeof fix));
}

GPtrArray *
gf_import_list_fixes (const GfFinding *finding)
{
  GPtrArray *fixes = g_ptr_array_new_with_free_func (free_fix);

  if (finding->fix != NULL)
    add_fix (fixes, finding->fix_label, g_strdup (finding->fix));
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (g_strcmp0 (verbs[i]->finding, finding->code) == 0 && finding->columns->len == 1)
      for (const GfChoice *answer = verbs[i]->answers; answer->id != NULL; answer++)
        add_fix (fixes, _ (answer->title),
                 gf_step_new (verbs[i]->name, finding->columns->pdata[0], answer->id, NULL));
  return fixes;
}
