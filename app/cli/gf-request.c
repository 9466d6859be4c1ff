#include "cli/gf-request.h"

#include "base/gf-limits.h"
#include "cli/gf-catalogue.h"
#include "export/gf-writer.h"
#include "import/gf-import.h"
#include "plot/gf-figure.h"
#include "plot/gf-plot-export.h"
#include "view/data/gf-data-views.h"

#include <glib/gi18n.h>

#define MOST_THREADS 1024

/* Values arrive as they were typed, so that no locale stands between the user and UTF-8. */
#define FLAG(name, take, help, argument)                                                           \
  {                                                                                                \
    (name), 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (gpointer) (take), (help),           \
        (argument)                                                                                 \
  }

static gboolean
check_text (const char *text, GError **error)
{
  g_autofree char *shown = NULL;

  if (g_utf8_validate (text, -1, NULL))
    return TRUE;

  shown = g_utf8_make_valid (text, -1);
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” is not UTF-8 text."), shown);
  return FALSE;
}

static gboolean
check_known (const char *flag, const char *value, const char *const *known, GError **error)
{
  g_autofree char *list = NULL;

  if (g_strv_contains (known, value))
    return TRUE;

  list = g_strjoinv (", ", (GStrv) known);
  if (check_text (value, error))
    g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” takes one of %s, not “%s”."), flag, list,
                 value);
  return FALSE;
}

static gboolean
take_format (const char *flag, const char *value, GfRequest *self, GError **error)
{
  self->json = g_str_equal (value, "json");
  return check_known (flag, value, (const char *const[]){ "text", "json", NULL }, error);
}

static gboolean
take_only (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_autofree const char **known = gf_catalogue_list_sections ();
  g_autoptr (GStrvBuilder) only = g_strv_builder_new ();
  g_auto (GStrv) sections = g_strsplit (value, ",", -1);

  for (char **section = sections; *section != NULL; section++)
    {
      /* The coefficients of every part of a model are one section. */
      const char *name =
          g_str_has_suffix (g_strstrip (*section), "_coefficients") ? "coefficients" : *section;

      if (!check_known (flag, name, known, error))
        return FALSE;
      g_strv_builder_add (only, name);
    }

  if (self->only != NULL)
    g_strv_builder_addv (only, (const char **) self->only);
  g_strfreev (self->only);
  self->only = g_strv_builder_end (only);
  return TRUE;
}

static gboolean
take_where (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_autofree char *earlier = self->where;

  self->where =
      earlier != NULL ? g_strdup_printf ("(%s) & (%s)", earlier, value) : g_strdup (value);
  return check_text (value, error);
}

static gboolean
take_set_aside (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_free (self->set_aside);
  self->set_aside = g_strdup (value);
  return check_text (value, error);
}

static gboolean
take_exclude (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_autoptr (GfRowSet) earlier = self->excluded;
  g_autoptr (GfRowSet) rows = check_text (value, error) ? gf_row_set_parse (value, error) : NULL;

  self->excluded = gf_row_set_new_union (earlier, rows);
  return rows != NULL;
}

static gboolean
take_step (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_ptr_array_add (self->steps, g_strdup (value));
  return check_text (value, error);
}

static gboolean
take_name (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_ptr_array_add (self->names, g_strdup (value));
  return check_text (value, error);
}

static gboolean
take_threads (const char *flag, const char *value, GfRequest *self, GError **error)
{
  static const GfParam threads = {
    .id = "threads", .type = GF_PARAM_INTEGER, .minimum = 1, .maximum = MOST_THREADS
  };

  if (!check_text (value, error) || !gf_param_check (&threads, value, error))
    return FALSE;
  self->n_threads = (guint) g_ascii_strtod (value, NULL);
  return TRUE;
}

static gboolean
take_plot (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_autofree const char **known = gf_catalogue_list_plots ();
  const char *sign = strchr (value, '=');
  g_auto (GStrv) ids = NULL;
  char *kind;

  if (sign == NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE,
                           _ ("--plot takes a kind and a file, as in --plot residuals=plot.png."));
      return FALSE;
    }

  g_ptr_array_add (self->plot_kinds, kind = g_strndup (value, (gsize) (sign - value)));
  g_ptr_array_add (self->plot_paths, g_strdup (sign + 1));
  /* Splitting an empty kind would give no id to refuse. */
  ids = *kind != '\0' ? g_strsplit (kind, "+", -1) : g_strdupv ((char *[]){ kind, NULL });
  for (char **id = ids; *id != NULL && !g_str_equal (kind, GF_FIGURE_ID); id++)
    if (!check_known (flag, *id, known, error))
      return FALSE;
  return gf_plot_format_for_path (sign + 1, error) != NULL;
}

static gboolean
take_report (const char *flag, const char *value, GfRequest *self, GError **error)
{
  g_ptr_array_add (self->reports, g_strdup (value));
  return gf_writer_find_for_report (value, error) != NULL;
}

/* The flags that one registry gives rise to. */
typedef struct
{
  const GfParam *const *params;
  GfOptions **values;
  GStringChunk *strings;
} ParamGroup;

/* A level may hold an equals sign, and a number cannot. */
static gboolean
take_column_param (const char *flag, const char *value, const GfParam *param, GfOptions **options,
                   GError **error)
{
  const char *sign = param->type == GF_PARAM_TEXT ? strchr (value, '=') : strrchr (value, '=');
  g_autofree char *column = NULL, *id = NULL;
  g_autoptr (GfOptions) earlier = NULL;

  if (!check_text (value, error))
    return FALSE;
  if (sign == NULL)
    {
      /* Translators: %s is a flag, twice. */
      g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
                   _ ("%s takes a column and a value, as in %s age=10."), flag, flag);
      return FALSE;
    }
  column = g_strndup (value, (gsize) (sign - value));
  id = gf_param_dup_column_id (param, column);
  earlier = *options;
  *options = gf_options_with (earlier, id, sign + 1);
  return gf_param_check (param, sign + 1, error);
}

static gboolean
take_param (const char *flag, const char *value, ParamGroup *group, GError **error)
{
  g_autoptr (GfOptions) earlier = NULL;
  const GfParam *const *param = group->params;

  while (!g_str_equal ((*param)->id, flag + strlen ("--")))
    param++;
  if (value == NULL)
    value = "true";
  if ((*param)->by_column)
    return take_column_param (flag, value, *param, group->values, error);

  earlier = *group->values;
  *group->values = gf_options_with (earlier, (*param)->id, value);
  return check_text (value, error) && gf_param_check (*param, value, error);
}

static const char *
describe_value (const GfParam *param, GStringChunk *strings)
{
  g_autoptr (GString) choices = g_string_new (NULL);

  if (param->by_column)
    return _ ("COLUMN=VALUE");
  if (param->type == GF_PARAM_INTEGER || param->type == GF_PARAM_NUMBER)
    return _ ("NUMBER");
  if (param->type != GF_PARAM_CHOICE)
    return param->type == GF_PARAM_TEXT ? _ ("TEXT") : NULL;

  for (const GfChoice *choice = param->choices; choice->id != NULL; choice++)
    g_string_append_printf (choices, "%s%s", choices->len > 0 ? "|" : "", choice->id);
  return g_string_chunk_insert (strings, choices->str);
}

/* Flags that are on by default take true or false; the others need no value. */
static void
add_params (GOptionContext *context, const char *name, const char *title, const char *help,
            ParamGroup *data)
{
  GOptionGroup *group = g_option_group_new (name, title, help, data, NULL);

  for (const GfParam *const *item = data->params; *item != NULL; item++)
    {
      const GfParam *param = *item;
      GOptionEntry entries[2] = { FLAG (param->id, take_param,
                                        _ (param->help != NULL ? param->help : param->title),
                                        describe_value (param, data->strings)) };

      if (param->type == GF_PARAM_FLAG && g_strcmp0 (param->fallback, "true") == 0)
        entries[0].arg_description = "true|false";
      else if (param->type == GF_PARAM_FLAG)
        entries[0].flags = G_OPTION_FLAG_NO_ARG;
      g_option_group_add_entries (group, entries);
    }
  g_option_context_add_group (context, group);
}

static void
add_main_flags (GOptionContext *context, GfRequest *self, GStrv *words)
{
  const GOptionEntry entries[] = {
    FLAG ("format", take_format, _ ("Print for people or for programs"), "text|json"),
    FLAG ("only", take_only, _ ("Compute and print these sections alone"), _ ("SECTION,…")),
    FLAG ("where", take_where, _ ("Use only the rows that meet a condition"), _ ("CONDITION")),
    FLAG ("exclude", take_exclude, _ ("Leave out rows, such as 6,16,20-25"), _ ("ROWS")),
    FLAG ("step", take_step, _ ("Edit the data, as in “censored dose half”"), _ ("EDIT")),
    FLAG ("name", take_name, _ ("Name a model; give it once for each, in their order"), _ ("TEXT")),
    { "predict", 0, 0, G_OPTION_ARG_FILENAME, &self->predict, _ ("Predict the rows of this file"),
      _ ("FILE") },
    { "validate", 0, 0, G_OPTION_ARG_FILENAME, &self->validate,
      _ ("Score the models on the rows of this file"), _ ("FILE") },
    FLAG ("set-aside", take_set_aside,
          _ ("Fit without the rows that meet a condition, and score the models on those"),
          _ ("CONDITION")),
    { "observations", 0, 0, G_OPTION_ARG_FILENAME, &self->observations,
      _ ("Write the first model’s results for each row, as CSV"), _ ("FILE") },
    FLAG ("plot", take_plot,
          _ ("Write a plot, or several joined by + as a figure, as .png, .tif, .svg, .pdf or .eps"),
          _ ("KIND=FILE")),
    FLAG ("report", take_report, _ ("Write a report, as .pdf, .html, .docx, .md or .tex"),
          _ ("FILE")),
    { "script", 0, 0, G_OPTION_ARG_FILENAME, &self->script,
      _ ("Write an R script that refits the models, and its data beside it"), _ ("FILE") },
    { "save", 0, 0, G_OPTION_ARG_FILENAME, &self->save,
      _ ("Save the analysis with its data, as .goodfit"), _ ("FILE") },
    FLAG ("threads", take_threads, _ ("Use this many threads; no digit changes"), _ ("NUMBER")),
    { "version", 0, 0, G_OPTION_ARG_NONE, &self->version, _ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, words, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };
  GOptionGroup *group = g_option_group_new (NULL, NULL, NULL, self, NULL);

  g_option_group_add_entries (group, entries);
  g_option_context_set_main_group (context, group);
}

static void
describe_program (GOptionContext *context)
{
  g_autofree const char **sections = gf_catalogue_list_sections ();
  g_autofree const char **plots = gf_catalogue_list_plots ();
  g_autofree char *section_list = g_strjoinv (" ", (GStrv) sections);
  g_autofree char *plot_list = g_strjoinv (" ", (GStrv) plots);
  g_autofree char *families = gf_catalogue_describe_families ();
  g_autofree char *text = g_strdup_printf (
      "%s\n%s\n%s\n  %s\n\n%s\n  %s\n", _ ("Families, with their links, the default first:"),
      families, _ ("Sections:"), section_list, _ ("Kinds of plot:"), plot_list);

  g_option_context_set_summary (
      context,
      /* Translators: describe, fit and the example are commands, and stay as they are. */
      _ ("Does a model fit, and which of several models is best?\n\n"
         "  describe FILE        Summarise the columns of a table\n"
         "  fit FILE MODEL…      Fit models, and compare them on the rows that they share\n"
         "  fit SAVED.goodfit    Run a saved analysis\n\n"
         "Example:\n"
         "  goodfit-cli fit birthwt.csv 'binomial: low ~ age + lwt'"));
  g_option_context_set_description (context, text);
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, GF_ERROR, GF_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
take_words (GfRequest *self, GStrv words, GError **error)
{
  guint n_words = words != NULL ? g_strv_length (words) : 0;

  if (n_words == 0 || !g_strv_contains ((const char *const[]){ "describe", "fit", NULL }, words[0]))
    return refuse (error, _ ("Begin with a command: “describe” or “fit”."));
  if (n_words < 2)
    return refuse (error, _ ("Name the file to read."));

  self->describe = g_str_equal (words[0], "describe");
  self->file = g_strdup (words[1]);
  self->models = g_strdupv (words + 2);
  if (self->describe
      && (n_words > 2 || self->predict != NULL || self->observations != NULL || self->script != NULL
          || self->validate != NULL || self->set_aside != NULL))
    return refuse (error, _ ("“describe” takes one file and no model. Use “fit” for models."));

  if (self->validate != NULL && self->set_aside != NULL)
    return refuse (error, _ ("Validate on a file or on rows set aside, not on both."));

  /* With no curves to split, --by is for Table 1. */
  if (self->describe && gf_options_lookup (self->options, "by") != NULL)
    {
      g_autoptr (GfOptions) given = self->options;

      self->options =
          gf_options_with (given, gf_param_table_by.id, gf_options_lookup (given, "by"));
    }

  for (char **model = self->models; *model != NULL; model++)
    if (!check_text (*model, error))
      return FALSE;
  return TRUE;
}

gboolean
gf_request_parse (GfRequest *self, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("COMMAND FILE [MODEL…]"));
  g_autoptr (GStringChunk) strings = g_string_chunk_new (256);
  g_autofree const GfParam **params = gf_catalogue_list_params ();
  ParamGroup reading = { gf_import_params, &self->import, strings };
  ParamGroup results = { params, &self->options, strings };
  ParamGroup plots = { gf_plot_params, &self->plot_options, strings };
  ParamGroup settings = { gf_plot_settings, &self->plot_options, strings };
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_auto (GStrv) words = NULL;

  self->steps = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->reports = g_ptr_array_new_with_free_func (g_free);
  self->plot_kinds = g_ptr_array_new_with_free_func (g_free);
  self->plot_paths = g_ptr_array_new_with_free_func (g_free);

  describe_program (context);
  add_main_flags (context, self, &words);
  add_params (context, "reading", _ ("Reading the file:"), _ ("Show how files can be read"),
              &reading);
  add_params (context, "results", _ ("Results:"), _ ("Show the options of tests and reports"),
              &results);
  add_params (context, "plots", _ ("Exported plots:"), _ ("Show the options of exported plots"),
              &plots);
  add_params (context, "axes", _ ("Axes, legend and text of plots:"),
              _ ("Show how plots can be edited"), &settings);

  return g_option_context_parse_strv (context, &arguments, error)
         && (self->version || take_words (self, words, error));
}

void
gf_request_clear (GfRequest *self)
{
  g_free (self->file);
  g_strfreev (self->models);
  gf_options_unref (self->import);
  gf_options_unref (self->options);
  gf_options_unref (self->plot_options);
  g_clear_pointer (&self->steps, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_free (self->where);
  gf_row_set_unref (self->excluded);
  g_strfreev (self->only);
  g_free (self->validate);
  g_free (self->set_aside);
  g_free (self->predict);
  g_free (self->observations);
  g_free (self->script);
  g_free (self->save);
  g_clear_pointer (&self->reports, g_ptr_array_unref);
  g_clear_pointer (&self->plot_kinds, g_ptr_array_unref);
  g_clear_pointer (&self->plot_paths, g_ptr_array_unref);
}
