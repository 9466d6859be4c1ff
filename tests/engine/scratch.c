#include "scratch.h"

#include "gf-test.h"

#include <ftw.h>
#include <stdio.h>

#define ROOT_VARIABLE "GF_TEST_SCRATCH"

static int
remove_file (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
remove_scratch (void)
{
  nftw (g_getenv (ROOT_VARIABLE), remove_file, 16, FTW_DEPTH | FTW_PHYS);
}

void
init_with_scratch (int *argc, char ***argv)
{
  /* A process that a test starts shares the folders of that test. */
  if (g_getenv (ROOT_VARIABLE) == NULL)
    {
      g_autofree char *root = g_dir_make_tmp ("goodfit-test-XXXXXX", NULL);

      g_setenv (ROOT_VARIABLE, root, TRUE);
      g_setenv ("XDG_STATE_HOME", root, TRUE);
      atexit (remove_scratch);
    }
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  gf_test_init (argc, argv);
}

char *
dup_scratch_path (const char *name)
{
  g_autofree char *folder = g_build_filename (g_getenv (ROOT_VARIABLE), g_test_get_path (), NULL);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  return g_build_filename (folder, name, NULL);
}

char *
write_scratch (const char *name, const char *contents)
{
  char *path = dup_scratch_path (name);

  g_assert_true (
      g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

char *
copy_to_scratch (const char *data_name)
{
  g_autofree char *original = g_test_build_filename (G_TEST_DIST, "data", data_name, NULL);
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents (original, &contents, NULL, NULL));
  return write_scratch (data_name, contents);
}
