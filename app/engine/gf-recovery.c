/* Each keeper's folder holds the data, under a name that is new for each source, and a file whose
 * first line is that name, with any mark of a saved analysis after a space, and whose rest is the
 * recipe. */
#include "engine/gf-recovery.h"

#include "base/gf-file.h"
#include "engine/gf-keeper.h"
#include "engine/gf-saved-mark.h"
#include "project/gf-saved.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define SNAPSHOT_SUFFIX ".table"
#define RECIPE_FILE "recipe"

/* A folder this young may be about to be locked by its maker. */
#define GRACE_SECONDS 60

struct _GfKeeper
{
  GMutex lock;
  char *folder;
  int descriptor; /* Of the folder, holding its lock; -1 while there is none. */
  char *data_name;
  guint serial; /* Of the source in the file of that name. */
};

static char *
dup_folder (const char *id)
{
  return g_build_filename (g_get_user_state_dir (), "goodfit", "recovery", id, NULL);
}

static int
lock_folder (const char *folder)
{
  int descriptor = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (descriptor >= 0 && flock (descriptor, LOCK_EX | LOCK_NB) != 0)
    {
      close (descriptor);
      return -1;
    }
  return descriptor;
}

static GfKeeper *
new_keeper (const char *id)
{
  GfKeeper *self = g_atomic_rc_box_new0 (GfKeeper);

  g_mutex_init (&self->lock);
  self->folder = dup_folder (id);
  self->descriptor = -1;
  return self;
}

GfKeeper *
gf_keeper_new (void)
{
  g_autofree char *id = g_uuid_string_random ();

  return new_keeper (id);
}

/* NULL if there is no such folder, or another keeper holds it. */
static GfKeeper *
claim (const char *id)
{
  g_autoptr (GfKeeper) self = g_uuid_string_is_valid (id) ? new_keeper (id) : NULL;

  if (self == NULL || (self->descriptor = lock_folder (self->folder)) < 0)
    return NULL;
  return g_steal_pointer (&self);
}

GfKeeper *
gf_keeper_ref (GfKeeper *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_keeper (gpointer data)
{
  GfKeeper *self = data;

  if (self->descriptor >= 0)
    close (self->descriptor);
  g_free (self->folder);
  g_free (self->data_name);
  g_mutex_clear (&self->lock);
}

void
gf_keeper_unref (GfKeeper *self)
{
  g_atomic_rc_box_release_full (self, clear_keeper);
}

/* The recipe without its data. */
static GfRecipe *
read_recipe (GfKeeper *self, char **mark)
{
  g_autofree char *path = g_build_filename (self->folder, RECIPE_FILE, NULL);
  g_autofree char *contents = NULL;
  g_autoptr (GBytes) text = NULL;
  const char *end, *space;

  if (!g_file_get_contents (path, &contents, NULL, NULL) || (end = strchr (contents, '\n')) == NULL)
    return NULL;

  space = contents + strcspn (contents, " \n");
  self->data_name = g_strndup (contents, (gsize) (space - contents));
  *mark = space < end ? g_strndup (space + 1, (gsize) (end - space - 1)) : NULL;
  text = g_bytes_new (end + 1, strlen (end + 1));
  return g_uuid_string_is_valid (self->data_name) ? gf_saved_decode (text, NULL) : NULL;
}

/* The work of a saved analysis has its table beside the data at @data_path. */
static gboolean
adopt_snapshot (GfRecipe *recipe, const char *data_path, GfProgress *progress, GError **error)
{
  g_autofree char *path = g_strconcat (data_path, SNAPSHOT_SUFFIX, NULL);
  g_autoptr (GfSource) file = NULL;
  g_autoptr (GBytes) snapshot = NULL;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  if ((file = gf_source_new_for_path (path, error)) == NULL
      || (snapshot = gf_source_dup_bytes (file, progress, error)) == NULL)
    return FALSE;

  gf_recipe_set_snapshot (recipe, snapshot);
  return TRUE;
}

GfKeeper *
gf_keeper_adopt (const char *id, GfRecipe **recipe, char **mark, GfProgress *progress,
                 GError **error)
{
  g_autoptr (GfKeeper) self = claim (id);
  g_autoptr (GfRecipe) kept = self != NULL ? read_recipe (self, mark) : NULL;
  g_autoptr (GfSource) data = NULL;
  g_autofree char *path = NULL;

  if (kept == NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_READ,
                           _ ("That work is no longer there, or is open in another window."));
      return NULL;
    }

  path = g_build_filename (self->folder, self->data_name, NULL);
  if ((data = gf_source_new_for_path (path, error)) == NULL
      || !gf_saved_fill (kept, data, 0, NULL, progress, error)
      || !adopt_snapshot (kept, path, progress, error))
    return NULL;

  self->serial = kept->serial;
  *recipe = g_steal_pointer (&kept);
  return g_steal_pointer (&self);
}

/* Removes every file but the recipe and those of @data_name, which may be NULL. */
static void
remove_others (const GfKeeper *self, const char *data_name)
{
  g_autoptr (GDir) folder = g_dir_open (self->folder, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (!g_str_equal (name, RECIPE_FILE)
        && (data_name == NULL || !g_str_has_prefix (name, data_name)))
      unlinkat (self->descriptor, name, 0);
}

void
gf_keeper_clear (GfKeeper *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->descriptor < 0)
    return;

  unlinkat (self->descriptor, RECIPE_FILE, 0);
  remove_others (self, NULL);
  g_rmdir (self->folder);
  close (self->descriptor);
  self->descriptor = -1;
  g_clear_pointer (&self->data_name, g_free);
}

static gboolean
make_folder (GfKeeper *self, GError **error)
{
  if (self->descriptor >= 0
      || (g_mkdir_with_parents (self->folder, 0700) == 0
          && (self->descriptor = lock_folder (self->folder)) >= 0))
    return TRUE;

  g_set_error_literal (error, GF_ERROR, GF_ERROR_WRITE, g_strerror (errno));
  return FALSE;
}

static gboolean
write_data (GfKeeper *self, const GfRecipe *recipe, GfProgress *progress, GError **error)
{
  g_autofree char *name = g_uuid_string_random ();
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *beside = g_strconcat (path, SNAPSHOT_SUFFIX, NULL);
  const GfNewFile files[] = { { path, .source = recipe->source }, { beside, recipe->snapshot } };

  if (!gf_file_write (files, recipe->snapshot != NULL ? 2 : 1, recipe->source, progress, error))
    return FALSE;

  g_free (self->data_name);
  self->data_name = g_steal_pointer (&name);
  self->serial = recipe->serial;
  return TRUE;
}

gboolean
gf_keeper_write (GfKeeper *self, const GfRecipe *recipe, const char *mark, GfProgress *progress,
                 GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *path = g_build_filename (self->folder, RECIPE_FILE, NULL);
  g_autoptr (GBytes) text = gf_saved_encode (recipe, NULL);
  g_autoptr (GBytes) whole = NULL;
  GString *lines;

  if (!gf_progress_check (progress, error) || !make_folder (self, error))
    return FALSE;
  if ((self->data_name == NULL || self->serial != recipe->serial)
      && !write_data (self, recipe, progress, error))
    return FALSE;

  lines = g_string_new (self->data_name);
  g_string_append_printf (lines, mark != NULL ? " %s\n" : "%s\n", mark != NULL ? mark : "");
  g_string_append_len (lines, g_bytes_get_data (text, NULL), (gssize) g_bytes_get_size (text));
  whole = g_string_free_to_bytes (lines);
  if (!gf_file_write (&(GfNewFile){ path, whole }, 1, recipe->source, progress, error))
    return FALSE;

  remove_others (self, self->data_name);
  return TRUE;
}

static void
free_recovery (gpointer data)
{
  GfRecovery *recovery = data;

  g_free (recovery->id);
  g_free (recovery->name);
  g_date_time_unref (recovery->time);
  g_free (recovery);
}

static GfRecovery *
inspect (const char *id)
{
  g_autoptr (GfKeeper) keeper = claim (id);
  g_autoptr (GfRecipe) recipe = NULL;
  g_autofree char *mark = NULL;
  g_autofree char *saved = NULL;
  GfRecovery *recovery;
  struct stat status;

  if (keeper == NULL || fstat (keeper->descriptor, &status) != 0)
    return NULL;

  /* Without a recipe, it is what a kill left of the first copy of the data. */
  if (faccessat (keeper->descriptor, RECIPE_FILE, F_OK, 0) != 0
      && g_get_real_time () / G_USEC_PER_SEC - status.st_mtime > GRACE_SECONDS)
    gf_keeper_clear (keeper);
  if ((recipe = read_recipe (keeper, &mark)) == NULL)
    return NULL;

  recovery = g_new (GfRecovery, 1);
  recovery->id = g_strdup (id);
  saved = gf_saved_mark_dup_path (mark);
  recovery->name = saved != NULL ? g_filename_display_basename (saved)
                                 : g_strdup (gf_source_get_name (recipe->source));
  recovery->n_models = recipe->n_models;
  recovery->time = g_date_time_new_from_unix_local (status.st_mtime);
  return recovery;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare ((*(GfRecovery *const *) b)->time, (*(GfRecovery *const *) a)->time);
}

GPtrArray *
gf_recovery_list (void)
{
  g_autofree char *path = dup_folder (NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GPtrArray *list = g_ptr_array_new_with_free_func (free_recovery);

  for (const char *id; folder != NULL && (id = g_dir_read_name (folder)) != NULL;)
    {
      GfRecovery *recovery = inspect (id);

      if (recovery != NULL)
        g_ptr_array_add (list, recovery);
    }
  g_ptr_array_sort (list, compare_newest_first);
  return list;
}

void
gf_recovery_discard (const char *id)
{
  g_autoptr (GfKeeper) keeper = claim (id);

  if (keeper != NULL)
    gf_keeper_clear (keeper);
}
