#include "export/gf-output.h"

#include "base/gf-file.h"
#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

const GfWriter *const gf_report_writers[] = {
  &gf_writer_pdf, &gf_writer_docx, &gf_writer_html, &gf_writer_markdown, &gf_writer_latex, NULL,
};

const GfParam gf_param_digits = {
  .id = "digits",
  .title = N_ ("Significant digits"),
  .help = N_ ("How many digits of each number are shown"),
  .type = GF_PARAM_INTEGER,
  .fallback = G_STRINGIFY (GF_DEFAULT_DIGITS),
  .minimum = 2,
  .maximum = 15,
  .step = 1,
};

const GfParam gf_param_paper = {
  .id = "paper",
  .title = N_ ("Paper"),
  .type = GF_PARAM_CHOICE,
  .fallback = "a4",
  .choices = (const GfChoice[]){ { "a4", N_ ("A4") }, { "letter", N_ ("US Letter") }, { NULL } },
};

GfPaper
gf_paper_from_options (const GfOptions *options)
{
  static const GfPaper a4 = { "a4", 595.28, 841.89 }, letter = { "letter", 612, 792 };

  return g_str_equal (gf_options_get_text (options, &gf_param_paper), letter.id) ? letter : a4;
}

const GfWriter *
gf_writer_find_for_report (const char *path, GError **error)
{
  const char *ids[G_N_ELEMENTS (gf_report_writers)];
  const char *dot = strrchr (path, '.');
  g_autofree char *name = NULL;
  g_autofree char *list = NULL;
  gsize n = 0;

  for (; gf_report_writers[n] != NULL; n++)
    {
      ids[n] = gf_report_writers[n]->id;
      if (dot != NULL && g_ascii_strcasecmp (dot + 1, ids[n]) == 0)
        return gf_report_writers[n];
    }

  name = g_filename_display_basename (path);
  list = gf_format_list (ids, n, n);
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE,
               /* Translators: the last %s is a list of file extensions. */
               _ ("The name “%s” does not say which format the report should have. The endings to "
                  "choose from are %s."),
               name, list);
  return NULL;
}

static GfOutput
make_output (const GfOptions *options, GfProgress *progress)
{
  return (GfOutput){
    .bytes = g_string_new (NULL),
    .digits = (int) gf_options_get_number (options, &gf_param_digits),
    .paper = gf_paper_from_options (options),
    .progress = progress,
    .files =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref),
  };
}

static void
clear_output (GfOutput *self)
{
  if (self->bytes != NULL)
    g_string_free (self->bytes, TRUE);
  g_free (self->folder);
  g_hash_table_unref (self->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfOutput, clear_output)

char *
gf_writer_to_text (const GfWriter *writer, const GfNode *document, const GfOptions *options)
{
  g_auto (GfOutput) output = make_output (options, NULL);

  writer->write (document, &output, NULL);
  return g_string_free (g_steal_pointer (&output.bytes), FALSE);
}

/* Leaves only what LaTeX and a link both take as it is. */
static char *
make_plain_name (const char *text)
{
  return g_strcanon (g_str_to_ascii (text, "C"), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '-');
}

char *
gf_output_add_file (GfOutput *self, const GfFigure *figure, const GfPlotFormat *format)
{
  /* Named by content, so that the old report keeps its own figures until it is replaced. */
  g_autofree char *sum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, figure->image);
  g_autofree char *id = make_plain_name (gf_plot_get_id (figure->plot));
  char *name = g_strdup_printf ("%.40s-%.10s.%s", id, sum, format->id);

  g_hash_table_replace (self->files, name, g_bytes_ref (figure->image));
  return g_strconcat (self->folder, "/", name, NULL);
}

static char *
name_folder (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *plain = make_plain_name (name);

  return g_strconcat (plain, "-figures", NULL);
}

static gboolean
save_with_figures (const GfOutput *self, GfNewFile report, const char *folder,
                   const GfSource *origin, GError **error)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (GfNewFile));
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  gboolean new_folder =
      g_hash_table_size (self->files) > 0 && !g_file_test (folder, G_FILE_TEST_EXISTS);
  GHashTableIter iter;
  gpointer name, bytes;

  g_array_append_val (files, report);
  for (g_hash_table_iter_init (&iter, self->files); g_hash_table_iter_next (&iter, &name, &bytes);)
    {
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
      g_array_append_vals (files, &(GfNewFile){ paths->pdata[paths->len - 1], bytes }, 1);
    }

  if ((!new_folder || gf_file_make_folder (folder, error))
      && gf_file_write ((GfNewFile *) files->data, files->len, origin, self->progress, error))
    return TRUE;
  if (new_folder)
    g_rmdir (folder);
  return FALSE;
}

/* Removes the figures that the replaced report used and the new one does not. */
static void
remove_old_figures (const GfOutput *self, const char *folder, const char *old_report)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (!g_hash_table_contains (self->files, name) && strstr (old_report, name) != NULL
        && g_regex_match_simple ("-[0-9a-f]{10}\\.[a-z]+$", name, G_REGEX_RAW, 0))
      {
        g_autofree char *path = g_build_filename (folder, name, NULL);

        g_remove (path);
      }
}

gboolean
gf_writer_save (const GfWriter *writer, const GfNode *document, const GfOptions *options,
                const char *path, const GfSource *origin, GfProgress *progress, GError **error)
{
  g_auto (GfOutput) output = make_output (options, progress);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *folder = NULL;
  g_autofree char *old_report = NULL;
  g_autoptr (GBytes) bytes = NULL;

  output.folder = name_folder (path);
  folder = g_build_filename (parent, output.folder, NULL);
  if (!writer->write (document, &output, error) || !gf_progress_check (progress, error))
    return FALSE;

  if (g_hash_table_size (output.files) > 0 && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents (path, &old_report, NULL, NULL);
  bytes = g_string_free_to_bytes (g_steal_pointer (&output.bytes));
  if (!save_with_figures (&output, (GfNewFile){ path, bytes }, folder, origin, error))
    return FALSE;
  if (old_report != NULL)
    remove_old_figures (&output, folder, old_report);
  return TRUE;
}
