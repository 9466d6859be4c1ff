#include "base/gf-options.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

struct _GfOptions
{
  GHashTable *values;
};

static gboolean
check_number (const GfParam *param, const char *value, GError **error)
{
  gboolean whole = param->type == GF_PARAM_INTEGER;
  char *end;
  double number = g_ascii_strtod (value, &end);

  if (end != value && *end == '\0' && number >= param->minimum && number <= param->maximum
      && (!whole || number == floor (number)))
    return TRUE;

  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               /* Translators: an option, what it takes, and the value given. */
               whole ? _ ("“%s” takes a whole number from %s to %s, not “%s”.")
                     /* Translators: an option, what it takes, and the value given. */
                     : _ ("“%s” takes a number from %s to %s, not “%s”."),
               param->id, gf_format_exact (param->minimum).text,
               gf_format_exact (param->maximum).text, value);
  return FALSE;
}

static gboolean
check_choice (const GfParam *param, const GfChoice *choices, const char *value, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (const GfChoice *choice = choices; choice->id != NULL; choice++)
    {
      if (g_str_equal (choice->id, value))
        return TRUE;
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", choice->id);
    }

  /* Translators: an option, what it takes, and the value given. */
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("“%s” takes one of %s, not “%s”."), param->id,
               ids->str, value);
  return FALSE;
}

gboolean
gf_param_check (const GfParam *param, const char *value, GError **error)
{
  static const GfChoice flags[] = { { "true" }, { "false" }, { NULL } };

  switch (param->type)
    {
    case GF_PARAM_FLAG:
      return check_choice (param, flags, value, error);
    case GF_PARAM_CHOICE:
      return check_choice (param, param->choices, value, error);
    case GF_PARAM_INTEGER:
    case GF_PARAM_NUMBER:
      return check_number (param, value, error);
    default:
      return TRUE;
    }
}

static void
copy_value (gpointer id, gpointer value, gpointer values)
{
  g_hash_table_insert (values, g_strdup (id), g_strdup (value));
}

GfOptions *
gf_options_with (const GfOptions *self, const char *id, const char *value)
{
  GfOptions *copy = g_atomic_rc_box_new0 (GfOptions);

  copy->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (self != NULL)
    g_hash_table_foreach (self->values, copy_value, copy->values);

  if (value != NULL)
    g_hash_table_insert (copy->values, g_strdup (id), g_strdup (value));
  else
    g_hash_table_remove (copy->values, id);
  return copy;
}

GfOptions *
gf_options_ref (GfOptions *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
clear_options (gpointer self)
{
  g_hash_table_unref (((GfOptions *) self)->values);
}

void
gf_options_unref (GfOptions *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, clear_options);
}

static int
compare_ids (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

const char **
gf_options_list (const GfOptions *self)
{
  const char **ids;
  guint n_ids;

  if (self == NULL)
    return g_new0 (const char *, 1);

  ids = (const char **) g_hash_table_get_keys_as_array (self->values, &n_ids);
  qsort (ids, n_ids, sizeof *ids, compare_ids);
  return ids;
}

GfOptions *
gf_options_merge (GfOptions *base, const GfOptions *more)
{
  g_autofree const char **ids = gf_options_list (more);
  GfOptions *merged = gf_options_ref (base);

  for (const char **id = ids; *id != NULL; id++)
    {
      g_autoptr (GfOptions) before = merged;

      merged = gf_options_with (before, *id, gf_options_lookup (more, *id));
    }
  return merged;
}

const char *
gf_options_lookup (const GfOptions *self, const char *id)
{
  return self != NULL ? g_hash_table_lookup (self->values, id) : NULL;
}

const char *
gf_options_get_text (const GfOptions *self, const GfParam *param)
{
  const char *value = gf_options_lookup (self, param->id);

  return value != NULL && gf_param_check (param, value, NULL) ? value : param->fallback;
}

double
gf_options_get_number (const GfOptions *self, const GfParam *param)
{
  const char *value = gf_options_get_text (self, param);

  return value != NULL ? g_ascii_strtod (value, NULL) : (double) NAN;
}

gboolean
gf_options_get_flag (const GfOptions *self, const GfParam *param)
{
  return g_strcmp0 (gf_options_get_text (self, param), "true") == 0;
}

char *
gf_param_dup_column_id (const GfParam *param, const char *column)
{
  return g_strconcat (param->id, ":", column, NULL);
}

const char *
gf_param_get_column (const GfParam *param, const char *id)
{
  gsize length = strlen (param->id);

  return param->by_column && g_str_has_prefix (id, param->id) && id[length] == ':' ? id + length + 1
                                                                                   : NULL;
}

const char *
gf_options_get_column_text (const GfOptions *self, const GfParam *param, const char *column)
{
  g_autofree const char **ids = gf_options_list (self);
  const char *value = NULL;

  for (const char **id = ids; *id != NULL; id++)
    {
      const char *name = gf_param_get_column (param, *id);

      if (name != NULL
          && (g_str_equal (name, column)
              || (value == NULL && g_ascii_strcasecmp (name, column) == 0)))
        value = gf_options_lookup (self, *id);
    }
  return value != NULL && gf_param_check (param, value, NULL) ? value : NULL;
}

double
gf_options_get_column_number (const GfOptions *self, const GfParam *param, const char *column)
{
  const char *value = gf_options_get_column_text (self, param, column);

  return value != NULL ? g_ascii_strtod (value, NULL) : (double) NAN;
}
