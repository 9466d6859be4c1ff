/* A recipe as lines of text: a keyword and its fields, with tabs between them. */
#include "project/gf-saved.h"

/* Every printable character but the percent sign, which escapes the others. */
#define UNESCAPED " !\"#$&'()*+,/:;<=>?@[\\]^`{|}"

static const char *const choice_ids[] = {
  [GF_FAMILY_CHOSEN] = "chosen",
  [GF_FAMILY_TO_CHOOSE] = "to-choose",
  [GF_FAMILY_SUGGESTED] = "suggested",
};

/* For each bit of a GfOrigin. */
static const char *const origin_ids[] = { "search", "remedies" };

/* Writes nothing if the first field is NULL. */
G_GNUC_NULL_TERMINATED static void
add_line (GString *text, const char *keyword, ...)
{
  gsize start = text->len;
  va_list fields;

  va_start (fields, keyword);
  for (const char *field; (field = va_arg (fields, const char *)) != NULL;)
    {
      g_string_append_printf (text, "%s\t", text->len == start ? keyword : "");
      g_string_append_uri_escaped (text, field, UNESCAPED, TRUE);
    }
  va_end (fields);

  if (text->len > start)
    g_string_append_c (text, '\n');
}

static void
add_options (GString *text, const char *keyword, const GfOptions *options)
{
  g_autofree const char **ids = gf_options_list (options);

  for (const char **id = ids; *id != NULL; id++)
    add_line (text, keyword, *id, gf_options_lookup (options, *id), NULL);
}

static char *
dup_relative_path (const char *path, const char *folder)
{
  g_autoptr (GFile) file = NULL;
  g_autoptr (GFile) base = NULL;
  g_autoptr (GString) way_up = g_string_new (NULL);

  if (path == NULL || folder == NULL)
    return g_strdup (path);

  file = g_file_new_for_path (path);
  base = g_file_new_for_path (folder);
  while (base != NULL)
    {
      g_autoptr (GFile) tried = g_steal_pointer (&base);
      g_autofree char *way_down = g_file_get_relative_path (tried, file);

      if (way_down != NULL)
        return g_strconcat (way_up->str, way_down, NULL);
      g_string_append (way_up, "../");
      base = g_file_get_parent (tried);
    }
  return g_strdup (path);
}

static void
add_validation (GString *text, GfSource *source)
{
  g_autoptr (GBytes) bytes = source != NULL ? gf_source_dup_bytes (source, NULL, NULL) : NULL;
  g_autofree char *encoded = NULL;

  if (bytes == NULL)
    return;
  encoded = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  add_line (text, "validation", gf_source_get_name (source), encoded, NULL);
}

GBytes *
gf_saved_encode (const GfRecipe *recipe, const char *folder)
{
  GString *text = g_string_new (NULL);
  g_autofree char *path = dup_relative_path (recipe->path, folder);
  g_autofree char *excluded =
      recipe->excluded != NULL ? gf_row_set_to_text (recipe->excluded) : NULL;

  add_line (text, "name", gf_source_get_name (recipe->source), NULL);
  add_line (text, "version", G_STRINGIFY (GF_SAVED_VERSION), NULL);
  add_line (text, "path", path, NULL);
  add_line (text, "credit", recipe->credit, NULL);
  add_options (text, "import", recipe->import);
  for (char **step = recipe->steps; *step != NULL; step++)
    add_line (text, "step", *step, NULL);

  for (guint i = 0; i < recipe->n_models; i++)
    {
      const GfRecipeModel *model = &recipe->models[i];
      char letter[] = { (char) ('A' + model->slot), '\0' };

      add_line (text, "model", letter, choice_ids[model->choice], model->text, NULL);
      if (model->name != NULL)
        add_line (text, "model-name", letter, model->name, NULL);
      for (guint bit = 0; bit < G_N_ELEMENTS (origin_ids); bit++)
        if (model->origin & (1U << bit))
          add_line (text, "model-origin", letter, origin_ids[bit], NULL);
    }

  add_line (text, "where", recipe->where, NULL);
  add_line (text, "exclude", excluded, NULL);
  add_options (text, "option", recipe->options);
  add_line (text, "set-aside", recipe->set_aside, NULL);
  add_validation (text, recipe->validation);
  return g_string_free_to_bytes (text);
}

typedef struct
{
  GfRecipe *recipe;
  GPtrArray *steps;
  const char *folder;
  gboolean has_version; /* Only the first does not say so. */
} Reader;

static gboolean
read_version (Reader *reader, char **fields)
{
  reader->has_version = TRUE;
  return g_ascii_string_to_unsigned (fields[0], 10, 2, GF_SAVED_VERSION, NULL, NULL);
}

static gboolean
read_path (Reader *reader, char **fields)
{
  g_free (reader->recipe->path);
  reader->recipe->path = g_canonicalize_filename (fields[0], reader->folder);
  return TRUE;
}

static gboolean
read_credit (Reader *reader, char **fields)
{
  gf_recipe_set_credit (reader->recipe, fields[0]);
  return TRUE;
}

static gboolean
read_import (Reader *reader, char **fields)
{
  g_autoptr (GfOptions) import = gf_options_with (reader->recipe->import, fields[0], fields[1]);

  gf_recipe_set_import (reader->recipe, import);
  return TRUE;
}

static gboolean
read_step (Reader *reader, char **fields)
{
  g_ptr_array_add (reader->steps, g_strdup (fields[0]));
  return TRUE;
}

static gboolean
read_model (Reader *reader, char **fields)
{
  guint slot = (guint) (fields[0][0] - 'A');

  if (strlen (fields[0]) != 1 || slot >= GF_MAX_MODELS
      || gf_recipe_get_model (reader->recipe, slot) != NULL)
    return FALSE;

  for (gsize choice = 0; choice < G_N_ELEMENTS (choice_ids); choice++)
    if (g_str_equal (fields[1], choice_ids[choice]))
      {
        gf_recipe_set_model (reader->recipe, slot, fields[2], (GfFamilyChoice) choice);
        return TRUE;
      }
  return FALSE;
}

static gboolean
read_model_name (Reader *reader, char **fields)
{
  guint slot = (guint) (fields[0][0] - 'A');

  if (strlen (fields[0]) != 1 || gf_recipe_get_model (reader->recipe, slot) == NULL)
    return FALSE;
  gf_recipe_name_model (reader->recipe, slot, fields[1]);
  return TRUE;
}

static gboolean
read_model_origin (Reader *reader, char **fields)
{
  const GfRecipeModel *model = gf_recipe_get_model (reader->recipe, (guint) (fields[0][0] - 'A'));

  for (guint bit = 0; model != NULL && bit < G_N_ELEMENTS (origin_ids); bit++)
    if (strlen (fields[0]) == 1 && g_str_equal (fields[1], origin_ids[bit]))
      {
        gf_recipe_set_origin (reader->recipe, model->slot, model->origin | (1U << bit));
        return TRUE;
      }
  return FALSE;
}

static gboolean
read_validation (Reader *reader, char **fields)
{
  gsize size;
  guchar *data = g_base64_decode (fields[1], &size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  g_autoptr (GfSource) source = gf_source_new_for_bytes (fields[0], bytes);

  gf_recipe_set_validation (reader->recipe, source, NULL);
  return TRUE;
}

static gboolean
read_set_aside (Reader *reader, char **fields)
{
  gf_recipe_set_validation (reader->recipe, NULL, fields[0]);
  return TRUE;
}

static gboolean
read_where (Reader *reader, char **fields)
{
  gf_recipe_set_where (reader->recipe, fields[0]);
  return TRUE;
}

static gboolean
read_exclude (Reader *reader, char **fields)
{
  g_autoptr (GfRowSet) rows = gf_row_set_parse (fields[0], NULL);

  gf_recipe_set_excluded (reader->recipe, rows);
  return rows != NULL;
}

static gboolean
read_option (Reader *reader, char **fields)
{
  gf_recipe_set_option (reader->recipe, fields[0], fields[1]);
  return TRUE;
}

static const struct
{
  const char *keyword;
  guint n_fields;
  gboolean (*read) (Reader *reader, char **fields);
} line_kinds[] = {
  { "path", 1, read_path },
  { "credit", 1, read_credit },
  { "import", 2, read_import },
  { "step", 1, read_step },
  { "model", 3, read_model },
  { "where", 1, read_where },
  { "exclude", 1, read_exclude },
  { "option", 2, read_option },
  { "version", 1, read_version },
  { "model-name", 2, read_model_name },
  { "model-origin", 2, read_model_origin },
  { "set-aside", 1, read_set_aside },
  { "validation", 2, read_validation },
};

/* The keyword and at least one field, unescaped; or NULL. Only a path need not be UTF-8. */
static GStrv
split_line (const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", -1);

  if (g_strv_length (fields) < 2)
    return NULL;

  for (char **field = fields + 1; *field != NULL; field++)
    {
      char *plain = g_uri_unescape_string (*field, NULL);

      if (plain == NULL)
        return NULL;
      g_free (*field);
      *field = plain;
      if (!g_utf8_validate (plain, -1, NULL) && !g_str_equal (fields[0], "path"))
        return NULL;
    }
  return g_steal_pointer (&fields);
}

static gboolean
read_line (Reader *reader, const char *line)
{
  g_auto (GStrv) fields = split_line (line);

  for (gsize i = 0; fields != NULL && i < G_N_ELEMENTS (line_kinds); i++)
    if (g_str_equal (fields[0], line_kinds[i].keyword))
      return g_strv_length (fields) == line_kinds[i].n_fields + 1
             && line_kinds[i].read (reader, fields + 1);
  return FALSE;
}

GfRecipe *
gf_saved_decode (GBytes *text, const char *folder)
{
  gsize size;
  const char *start = g_bytes_get_data (text, &size);
  g_autoptr (GPtrArray) steps = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GBytes) data = g_bytes_new (NULL, 0);
  g_autoptr (GfSource) source = NULL;
  g_autoptr (GfRecipe) recipe = NULL;
  g_autofree char *whole = NULL;
  g_auto (GStrv) lines = NULL;
  g_auto (GStrv) name = NULL;
  Reader reader = { .steps = steps, .folder = folder };

  if (size < 2 || start[size - 1] != '\n' || !g_utf8_validate_len (start, size, NULL))
    return NULL;
  lines = g_strsplit (whole = g_strndup (start, size - 1), "\n", -1);
  if ((name = split_line (lines[0])) == NULL || !g_str_equal (name[0], "name"))
    return NULL;

  source = gf_source_new_for_bytes (name[1], data);
  reader.recipe = recipe = gf_recipe_new (source, NULL);
  for (char **line = lines + 1; *line != NULL; line++)
    if (!read_line (&reader, *line))
      return NULL;

  /* Version 1 kept no table, so its rows and levels are those that the rules of its day give. */
  if (!reader.has_version)
    read_import (&reader, (char *[]){ (char *) "rules", (char *) "1" });
  gf_recipe_set_steps (recipe, (const char *const *) steps->pdata);
  return g_steal_pointer (&recipe);
}
