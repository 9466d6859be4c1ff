#include "base/gf-dist.h"
#include "base/gf-file.h"
#include "base/gf-format.h"
#include "base/gf-memo.h"
#include "base/gf-options.h"
#include "base/gf-parallel.h"
#include "base/gf-row-set.h"
#include "base/gf-sort.h"
#include "gf-test.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

static void
test_format (void)
{
  g_autofree char *rows = gf_format_rows ((guint32[]){ 6, 21, 40 }, 3);
  g_autofree char *list = gf_format_list ((const char *[]){ "a", "b", "c", "d" }, 4, 2);

  g_assert_cmpstr (gf_format_number (9.9996, 4).text, ==, "10.00");
  g_assert_cmpstr (gf_format_number (-0.00123456, 3).text, ==, "−0.00123");
  g_assert_cmpstr (gf_format_number (123456.7, 3).text, ==, "123457");
  g_assert_cmpstr (gf_format_number (1.5e-7, 2).text, ==, "1.5e−07");
  g_assert_cmpstr (gf_format_fixed (-0.0004, 2).text, ==, "0.00");
  g_assert_cmpstr (gf_format_percent (0.996).text, ==, "99.6%");
  g_assert_cmpstr (gf_format_p (0.0004).text, ==, "<\u00a00.001");
  g_assert_cmpstr (gf_format_date (19782).text, ==, "2024-02-29");
  g_assert_cmpstr (gf_format_exact (0.1).text, ==, "0.1");
  g_assert_cmpstr (gf_format_exact (0.1 + 0.2).text, ==, "0.30000000000000004");
  g_assert_cmpstr (rows, ==, "rows 7, 22 and 41");
  g_assert_cmpstr (list, ==, "a, b and 2 more");
}

/* From mpmath, at sizes where GSL's tails fail. */
static void
test_far_tails (void)
{
  gf_assert_near (gf_f_tail (100, 1, 210000, GF_TAIL_UPPER), 1.542581156855e-23, 1e-9);
  gf_assert_near (gf_chi_square_log_tail (5000, 3, GF_TAIL_UPPER), -2495.9669948169, 1e-12);
}

static void
test_sort (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (gsize n = 1; n < 200000; n = n * 7 + 1)
    {
      g_autofree double *values = g_new (double, n);
      g_autofree guint32 *order = NULL;

      for (gsize i = 0; i < n; i++)
        {
          double x = g_rand_double_range (random, -3, 3);

          values[i] = i % 50 == 7  ? (double) NAN
                      : i % 3 == 0 ? round (x)
                                   : x * pow (10, (double) (i % 5) * 20);
        }
      order = gf_sort_order (values, n, NULL, NULL);
      for (gsize i = 1; i < n; i++)
        {
          double a = values[order[i - 1]], b = values[order[i]];

          if (a == b || (isnan (a) && isnan (b)))
            g_assert_cmpuint (order[i - 1], <, order[i]);
          else
            g_assert_true (a < b || isnan (b));
        }
    }
}

static void
test_row_sets (void)
{
  g_autoptr (GfRowSet) a = gf_row_set_parse ("6, 60-200,7", NULL);
  g_autoptr (GfRowSet) b = gf_row_set_parse ("64-128,300", NULL);
  g_autoptr (GfRowSet) rest = gf_row_set_new_difference (a, b);
  g_autoptr (GfRowSet) both = gf_row_set_new_union (a, b);
  g_autofree char *text = gf_row_set_to_text (rest);

  g_assert_cmpstr (text, ==, "6-7,60-63,129-200");
  g_assert_cmpuint (gf_row_set_get_size (both), ==, 144);
  g_assert_null (gf_row_set_parse ("0", NULL));
  g_assert_null (gf_row_set_parse ("9-3", NULL));
  g_assert_null (gf_row_set_parse ("1,,2", NULL));
}

static void
test_options (void)
{
  static const GfParam groups = {
    .id = "groups", .type = GF_PARAM_INTEGER, .fallback = "10", .minimum = 3, .maximum = 50
  };
  g_autoptr (GfOptions) six = gf_options_with (NULL, "groups", "6");
  g_autoptr (GfOptions) unset = gf_options_with (six, "groups", NULL);

  g_assert_cmpfloat (gf_options_get_number (six, &groups), ==, 6);
  g_assert_cmpfloat (gf_options_get_number (unset, &groups), ==, 10);
  g_assert_false (gf_param_check (&groups, "6.5", NULL));
  g_assert_false (gf_param_check (&groups, "nan", NULL));
  g_assert_false (gf_param_check (&groups, "", NULL));
}

static gpointer
count_call (gpointer calls, GfProgress *progress, GError **error)
{
  g_atomic_int_inc ((int *) calls);
  return gf_progress_check (progress, error) ? g_strdup ("value") : NULL;
}

static void
ask_memo (gsize task, guint worker, gpointer data)
{
  gpointer *both = data;

  g_assert_cmpstr (gf_memo_get (both[0], "key", count_call, both[1], g_free, NULL, NULL), ==,
                   "value");
}

static void
test_memo_computes_once (void)
{
  g_autoptr (GfMemo) memo = gf_memo_new ();
  g_autoptr (GfProgress) cancelled = gf_progress_new ();
  int calls = 0;

  gf_progress_cancel (cancelled);
  g_assert_null (gf_memo_get (memo, "key", count_call, &calls, g_free, cancelled, NULL));
  g_assert_false (gf_parallel_for (100, ask_memo, NULL, cancelled, NULL));

  gf_parallel_set_n_threads (4);
  g_assert_true (gf_parallel_for (100, ask_memo, (gpointer[]){ memo, &calls }, NULL, NULL));
  g_assert_cmpint (calls, ==, 2);
}

static void
test_replacing_a_file (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "file", NULL);
  g_autofree char *link = g_build_filename (folder, "link", NULL);
  g_autoptr (GBytes) old = g_bytes_new_static ("old", 3), new = g_bytes_new_static ("new", 3);
  g_autoptr (GfProgress) cancelled = gf_progress_new ();
  g_autofree char *text = NULL;
  GStatBuf status;

  g_assert_true (gf_file_write (&(GfNewFile){ path, old }, 1, NULL, NULL, NULL));
  g_assert_no_errno (g_chmod (path, 0640));
  g_assert_no_errno (symlink (path, link));
  g_assert_true (gf_file_write (&(GfNewFile){ link, new }, 1, NULL, NULL, NULL));
  gf_progress_cancel (cancelled);
  g_assert_false (gf_file_write (&(GfNewFile){ path, old }, 1, NULL, cancelled, NULL));

  g_assert_true (gf_file_is_same (path, link));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "new");
  g_assert_no_errno (g_stat (path, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0640);
  g_assert_no_errno (g_unlink (link));
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_rmdir (folder));
}

/* The file itself may be written, so only its folder stands in the way. */
static void
test_read_only_folder (void)
{
  const uid_t nobody = 65534;
  gboolean root = geteuid () == 0;
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "file", NULL);
  g_autoptr (GBytes) new = g_bytes_new_static ("new", 3);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  g_assert_true (g_file_set_contents (path, "old", -1, NULL));
  g_assert_no_errno (g_chmod (path, 0666));
  g_assert_no_errno (g_chmod (folder, 0555));

  /* No folder is read-only to root. */
  g_assert_no_errno (root ? seteuid (nobody) : 0);
  g_assert_false (gf_file_write (&(GfNewFile){ path, new }, 1, NULL, NULL, &error));
  g_assert_no_errno (root ? seteuid (0) : 0);

  g_assert_error (error, GF_ERROR, GF_ERROR_WRITE);
  g_assert_nonnull (strstr (error->message, g_strerror (EACCES)));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "old");
  g_assert_no_errno (g_chmod (folder, 0700));
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_rmdir (folder));
}

static void
test_last_memory (void)
{
  if (g_test_subprocess ())
    g_log ("GLib", G_LOG_LEVEL_ERROR, "gmem.c: failed to allocate 1048576 bytes");
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*: There is not enough memory.*");
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/base/format", test_format);
  g_test_add_func ("/base/far-tails", test_far_tails);
  g_test_add_func ("/base/sort", test_sort);
  g_test_add_func ("/base/row-sets", test_row_sets);
  g_test_add_func ("/base/options", test_options);
  g_test_add_func ("/base/memo-computes-once", test_memo_computes_once);
  g_test_add_func ("/base/replacing-a-file", test_replacing_a_file);
  g_test_add_func ("/base/read-only-folder", test_read_only_folder);
  g_test_add_func ("/base/last-memory", test_last_memory);
  return g_test_run ();
}
