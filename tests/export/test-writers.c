#include "export/gf-clip.h"
#include "export/gf-slices.h"
#include "gf-test-report.h"
#include "gf-test.h"
#include "plot/gf-plot.h"

#include <math.h>

#define N_PLACES 12

static const struct
{
  const char *name, *markdown, *latex, *csv;
} awkward[] = {
  { "<b>&", "\\<b\\>\\&", "\\textless{}b\\textgreater{}\\&", "<b>&" },
  { "50%_a$", "50%\\_a\\$", "50\\%\\_a\\$", "50%_a$" },
  { "=1+1", "=1+1", "=1+1", "'=1+1" },
  { "\"); x(\"", "\"); x(\"", "\\textquotedbl{}); x(\\textquotedbl{}", "\"\"\"); x(\"\"\"" },
  { "a|*[c](d)", "a\\|\\*\\[c\\](d)", "a\\textbar{}{*}{[}c{]}(d)", "a|*[c](d)" },
  { "\\x{y}^~#", "\\\\x{y}\\^\\~\\#",
    "\\textbackslash{}x\\{y\\}\\textasciicircum{}\\textasciitilde{}\\#", "\\x{y}^~#" },
  { "@q_x0041_", "\\@q\\_x0041\\_", "@q\\_x0041\\_", "'@q_x0041_" },
};

static GfPlot *
make_plot (double height)
{
  GfPlot *plot = gf_plot_new ("line", "A line", "A \"rising\" <line>");

  gf_plot_add (plot, &(GfMark){ GF_MARK_LINE, .n = 2, .x = (const double[]){ 0, 1 },
                                .y = (const double[]){ 0, height } });
  return plot;
}

/* Has @name in N_PLACES places. */
static GfNode *
make_named (const char *name)
{
  GfNode *root = gf_node_new (NULL, name);
  GfNode *section = gf_node_add_section (root, NULL, name);
  GfNode *table = gf_node_add_table (section, NULL, name);

  gf_node_set_caption (section, "%s", name);
  gf_node_add_column (table, NULL, name);
  gf_node_add_column (table, NULL, "Value");
  gf_node_add_group (table, name);
  gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_undefined (name));
  gf_node_add_text (section, "%s", name);
  gf_node_set_caption (gf_node_add_verdict (section, GF_TONE_GOOD, "%s", name), "%s", name);
  gf_node_add_note (section, "%s", name);
  return root;
}

static guint
count (const char *text, const char *part)
{
  guint n = 0;

  for (; (text = strstr (text, part)) != NULL; text += strlen (part))
    n++;
  return n;
}

static char *
write_and_read (const GfWriter *writer, const GfNode *document)
{
  g_autofree char *path = gf_test_report_save (writer, document);

  return gf_test_report_read (writer, path);
}

static void
test_awkward_names (gconstpointer data)
{
  const GfWriter *writer = data;
  g_autoptr (GfNode) root = gf_node_new (NULL, awkward[0].name);
  g_autofree char *text = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (awkward); i++)
    {
      g_autoptr (GfNode) block = make_named (awkward[i].name);

      gf_node_append (root, block);
    }
  text = write_and_read (writer, root);

  for (gsize i = 0; i < G_N_ELEMENTS (awkward); i++)
    if (writer == &gf_writer_csv)
      g_assert_cmpuint (count (text, awkward[i].csv), ==, 3);
    else
      g_assert_cmpuint (count (text, writer == &gf_writer_markdown ? awkward[i].markdown
                                     : writer == &gf_writer_latex  ? awkward[i].latex
                                                                   : awkward[i].name),
                        >=, N_PLACES);
}

static void
test_control_characters (gconstpointer writer)
{
  g_autoptr (GfNode) root = make_named ("a\033[2J\001b\n\n# c");
  g_autofree char *text = write_and_read (writer, root);

  g_assert_null (strpbrk (text, "\033\001"));
  if (writer == &gf_writer_markdown)
    g_assert_null (strstr (text, "\n# c"));
}

static void
test_noncharacters (gconstpointer writer)
{
  g_autoptr (GfNode) root = make_named ("a\xef\xbf\xbf"
                                        "b\xef\xb7\x90 there");
  g_autofree char *text = write_and_read (writer, root);

  gf_assert_holds (text, "there");
}

/* The cell is cut to a number of characters, and then to the height of a part of the page. */
static void
test_cut_text (void)
{
  g_autofree char *lines = g_strnfill (100, '\n'), *words = g_strnfill (1 << 20, 'w');
  g_autofree char *tall = g_strconcat ("shown", lines, "secret", NULL);
  g_autofree char *wide = g_strconcat (words, " secret", NULL);
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  GfNode *table = gf_node_add_table (root, NULL, "Notes");
  g_autofree char *pdf = NULL, *csv = NULL;

  gf_node_add_column (table, NULL, "Note");
  gf_node_add_row (table, NULL, gf_cell_text (tall));
  gf_node_add_row (table, NULL, gf_cell_text (wide));
  gf_node_add_text (root, "%s", wide);
  pdf = write_and_read (&gf_writer_pdf, root);
  csv = write_and_read (&gf_writer_csv, root);
  gf_assert_holds (pdf, "shown");
  g_assert_null (strstr (pdf, "secret"));
  g_assert_cmpuint (strlen (pdf), <, 20000);
  g_assert_nonnull (strstr (csv, wide));
}

static GfNode *
make_large (guint n_rows, guint n_columns)
{
  GfNode *root = gf_node_new (NULL, "Large");
  GfNode *table = gf_node_add_table (root, NULL, NULL);

  gf_node_add_column (table, NULL, "Heading");
  for (guint c = 0; c < n_columns; c++)
    gf_node_set_model (gf_node_add_column (table, NULL, ""), c);
  for (guint r = 0; r < n_rows; r++)
    {
      GfNode *row = gf_node_add_row (table, NULL, gf_cell_text ("Label"));

      for (guint c = 0; c < n_columns; c++)
        gf_node_add_cell (row, gf_cell_fixed (10000 + 100 * r + c + 0.125, 3));
    }
  return root;
}

static void
test_pages (void)
{
  g_autoptr (GfNode) root = make_large (70, 12);
  g_autofree char *text = write_and_read (&gf_writer_pdf, root);
  g_auto (GStrv) pages = g_strsplit (g_strchomp (text), "\f", -1);
  guint n_pages = g_strv_length (pages);

  g_assert_cmpuint (n_pages, >=, 3);
  for (guint p = 0; p < n_pages; p++)
    {
      g_autofree char *number = g_strdup_printf ("Page %u of %u", p + 1, n_pages);

      gf_assert_holds (pages[p], number);
      gf_assert_holds (pages[p], "Heading");
      g_assert_true (strstr (pages[p], "Heading") < strstr (pages[p], "Label"));
    }
  g_assert_cmpuint (count (text, ".125"), ==, 70 * 12);
  g_assert_cmpuint (count (text, "Label"), ==, 70 * 2);
}

/* Wherever the page happens to end, a heading stays with its small print and with its table. */
static void
test_headings_lead_on (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, "Title");
  g_autofree char *text = NULL;
  g_auto (GStrv) pages = NULL;

  for (guint k = 0; k < 60; k++)
    {
      GfNode *section = gf_node_add_section (root, NULL, "Opening"), *fields;

      gf_node_add_note (section, "Small print");
      fields = gf_node_add_fields (section, NULL, NULL);
      for (guint i = 0; i <= k % 7; i++)
        gf_node_add_field (fields, NULL, i == 0 ? "First" : "Next", gf_cell_count (i));
    }
  text = write_and_read (&gf_writer_pdf, root);
  pages = g_strsplit (text, "\f", -1);
  g_assert_cmpuint (g_strv_length (pages), >, 5);
  for (char **page = pages; *page != NULL; page++)
    g_assert_cmpuint (count (*page, "Opening"), ==, count (*page, "First"));
}

/* However wide, every column is in one slice, after the first column, and every slice fits. */
static void
test_slices (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (guint trial = 0; trial < 200; trial++)
    {
      guint n_columns = g_rand_int_range (random, 0, 25), next = 1;
      g_autoptr (GfNode) root = make_large (2, n_columns);
      g_autoptr (GfTabular) table = gf_tabular_new (gf_node_get_child (root, 0), 4);
      GfTextMeasurer ruler = { g_rand_double_range (random, 30, 200), 1, 2, 20 };
      g_autoptr (GArray) slices = gf_slices_new (table, &ruler);

      for (guint s = 0; s < slices->len; s++)
        {
          const GfSlice *slice = &g_array_index (slices, GfSlice, s);

          g_assert_cmpfloat (slice->width, <=, ruler.available + 1e-9);
          g_assert_cmpuint (slice->columns[0], ==, 0);
          for (guint i = 1; i < slice->n_columns; i++)
            g_assert_cmpuint (slice->columns[i], ==, next++);
        }
      g_assert_cmpuint (next, ==, n_columns + 1);
    }
}

static void
test_numbers_elsewhere (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, NULL);
  GfNode *node = gf_node_add_table (root, NULL, NULL);
  g_autoptr (GfTabular) table = NULL;
  g_autofree char *csv = NULL;
  g_autofree char *text = NULL;
  g_autofree char *html = NULL;

  gf_node_add_column (node, NULL, "Term");
  gf_node_add_column (node, NULL, "b");
  gf_node_add_column (node, NULL, "Interval");
  gf_node_add_row (node, NULL, gf_cell_text ("=A1"), gf_cell_number (-1.0 / 3),
                   gf_cell_interval (-1, 2e-9));
  gf_node_add_row (node, NULL, gf_cell_text ("-1"), gf_cell_number (NAN));
  table = gf_tabular_new (node, 4);
  csv = gf_writer_to_text (&gf_writer_csv, root, NULL);
  text = gf_clip_table_as_text (table);
  html = gf_clip_table_as_html (table);

  g_assert_cmpstr (csv, ==,
                   "\ufeffTerm,b,Interval (lower),Interval (upper)\r\n"
                   "'=A1,-0.3333333333333333,-1,2e-09\r\n-1,,,\r\n");
  g_assert_cmpstr (text, ==, "Term\tb\tInterval\n'=A1\t-0.3333\t−1.000 to 2.000e−09\n-1\t—\t\n");
  gf_assert_holds (html, "sdnum=\"1033;0;@\">=A1</td><td align=\"right\">-0.3333</td>");
}

/* Saves a report with one figure, and returns the path of that. */
static char *
save_with_figure (const char *path, double height)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, "Figures");
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *text = NULL;
  char *link;

  gf_node_add_figure (root, make_plot (height));
  g_assert_true (gf_writer_save (&gf_writer_markdown, root, NULL, path, NULL, NULL, NULL));
  text = gf_test_report_read (&gf_writer_markdown, path);
  link = strstr (text, "](") + 2;
  *strchr (link, ')') = '\0';
  return g_build_filename (folder, link, NULL);
}

static void
test_figure_files (void)
{
  g_autofree char *path = gf_test_report_path ("my 50% (draft).md");
  g_autofree char *old = save_with_figure (path, 1);
  g_autofree char *own = g_strconcat (old, ".mine", NULL);
  g_autofree char *new = NULL;

  g_assert_true (g_file_test (old, G_FILE_TEST_EXISTS));
  g_file_set_contents (own, "", 0, NULL);
  new = save_with_figure (path, 2);
  g_assert_true (g_file_test (new, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (own, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (old, G_FILE_TEST_EXISTS));
}

static void
test_failure_leaves_no_figures (void)
{
  g_autoptr (GfNode) root = gf_node_new (NULL, "Figures");
  g_autofree char *path = gf_test_report_path ("folder.md");
  g_autofree char *figures = gf_test_report_path ("folder-md-figures");

  gf_node_add_figure (root, make_plot (1));
  g_assert_no_errno (g_mkdir_with_parents (path, 0700));
  g_assert_false (gf_writer_save (&gf_writer_markdown, root, NULL, path, NULL, NULL, NULL));
  g_assert_false (g_file_test (figures, G_FILE_TEST_EXISTS));
}

static void
test_cancelled (gconstpointer writer)
{
  g_autoptr (GfNode) root = make_named ("x");
  g_autoptr (GfProgress) progress = gf_progress_new ();
  g_autofree char *path = gf_test_report_path ("report");
  g_autoptr (GError) error = NULL;

  gf_node_add_figure (root, make_plot (1));
  gf_progress_cancel (progress);
  g_assert_false (gf_writer_save (writer, root, NULL, path, NULL, progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_format_from_name (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_true (gf_writer_find_for_report ("a.b/Report.DOCX", NULL) == &gf_writer_docx);
  g_assert_null (gf_writer_find_for_report ("a.pdf/report", &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_USAGE);
  gf_assert_holds (error->message, "pdf, docx, html, md and tex");
}

static void
add_test (const char *name, const GfWriter *writer, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/writers/%s/%s", name, writer->id);

  g_test_add_data_func (path, writer, test);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  for (const GfWriter *const *writer = gf_report_writers; *writer != NULL; writer++)
    {
      add_test ("awkward-names", *writer, test_awkward_names);
      add_test ("control-characters", *writer, test_control_characters);
      add_test ("noncharacters", *writer, test_noncharacters);
      add_test ("cancelled", *writer, test_cancelled);
    }
  add_test ("awkward-names", &gf_writer_text, test_awkward_names);
  add_test ("awkward-names", &gf_writer_csv, test_awkward_names);
  add_test ("control-characters", &gf_writer_text, test_control_characters);
  g_test_add_func ("/writers/pages", test_pages);
  g_test_add_func ("/writers/headings-lead-on", test_headings_lead_on);
  g_test_add_func ("/writers/slices", test_slices);
  g_test_add_func ("/writers/numbers-elsewhere", test_numbers_elsewhere);
  g_test_add_func ("/writers/figure-files", test_figure_files);
  g_test_add_func ("/writers/failure-leaves-no-figures", test_failure_leaves_no_figures);
  g_test_add_func ("/writers/cut-text", test_cut_text);
  g_test_add_func ("/writers/format-from-name", test_format_from_name);
  return g_test_run ();
}
