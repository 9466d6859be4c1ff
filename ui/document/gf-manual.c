#include "ui/document/gf-manual.h"

#include "ui/document/gf-presenter.h"

#include <md4c.h>

#define MOST_NESTING 8
#define WRAPPED_CELL 26 /* In characters: a longer cell of a table may wrap, down to this. */

typedef struct
{
  GtkWidget *boxes[MOST_NESTING]; /* The page, then the list items that are open. */
  guint counters[MOST_NESTING];   /* The next number of each list, or 0 for bullets. */
  guint depth;
  GString *markup;
  GtkWidget *grid;
  int row, column;
  GfLinkFunc follow;
  gpointer data;
} Rendering;

const char *
gf_manual_get_text (const char *page)
{
  g_autofree char *path = g_strconcat (GF_MANUAL_PATH, page, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  /* Uncompressed resources are static, and end in a zero. */
  return bytes != NULL && g_str_has_suffix (page, ".md") ? g_bytes_get_data (bytes, NULL) : NULL;
}

char *
gf_manual_dup_title (const char *page)
{
  const char *text = gf_manual_get_text (page);

  text += strspn (text, "# ");
  return g_strndup (text, strcspn (text, "\n"));
}

/* Pages that are not named here come last. */
static int
find_place (const char *page)
{
  static const char *const order[] = {
    "tutorial.md",   "which-model.md",    "opening-files.md", "editing-data.md",   "families.md",
    "categories.md", "distributions.md",  "curves.md",        "dependent-rows.md", "model-text.md",
    "measures.md",   "effects.md",        "diagnostics.md",   "comparing.md",      "plots.md",
    "reports.md",    "saved-analyses.md", "command-line.md",  "limits.md",         "speed.md"
  };
  int place = 0;

  while (place < (int) G_N_ELEMENTS (order) && !g_str_equal (order[place], page))
    place++;
  return place;
}

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  const char *first = *(const char *const *) a, *second = *(const char *const *) b;
  int distance = find_place (first) - find_place (second);

  return distance != 0 ? distance : strcmp (first, second);
}

GPtrArray *
gf_manual_list_pages (void)
{
  g_auto (GStrv) names =
      g_resources_enumerate_children (GF_MANUAL_PATH, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  GPtrArray *pages = g_ptr_array_new_with_free_func (g_free);

  for (char **name = names; *name != NULL; name++)
    if (g_str_has_suffix (*name, ".md"))
      g_ptr_array_add (pages, g_strdup (*name));
  g_ptr_array_sort (pages, compare_pages);
  return pages;
}

static GtkWidget *
take_label (Rendering *self, const char *style)
{
  GtkWidget *label = gf_prose_new (style);

  gtk_label_set_markup (GTK_LABEL (label), g_strchomp (self->markup->str));
  g_signal_connect (label, "activate-link", G_CALLBACK (self->follow), self->data);
  g_string_truncate (self->markup, 0);
  return label;
}

static void
append (Rendering *self, GtkWidget *widget)
{
  gtk_box_append (GTK_BOX (self->boxes[self->depth]), widget);
}

static void
flush (Rendering *self)
{
  if (self->markup->len > 0)
    append (self, take_label (self, NULL));
}

static void
open_item (Rendering *self)
{
  guint *counter = &self->counters[self->depth];
  g_autofree char *mark = *counter > 0 ? g_strdup_printf ("%u.", (*counter)++) : g_strdup ("•");
  GtkWidget *item = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  gtk_widget_set_hexpand (content, TRUE);
  gtk_box_append (GTK_BOX (item), g_object_new (GTK_TYPE_LABEL, "label", mark, "width-chars", 2,
                                                "xalign", 1.0, "yalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (item), content);
  append (self, item);
  self->boxes[++self->depth] = content;
}

static int
enter_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Rendering *self = data;

  flush (self);
  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
    self->counters[self->depth] = type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *) detail)->start : 0;
  else if (type == MD_BLOCK_LI && self->depth + 1 == MOST_NESTING)
    return 1;
  else if (type == MD_BLOCK_LI)
    open_item (self);
  else if (type == MD_BLOCK_TABLE)
    {
      self->grid = gtk_grid_new ();
      self->row = self->column = 0;
      gtk_widget_add_css_class (self->grid, "card");
      append (self, self->grid);
    }
  return 0;
}

static void
close_heading (Rendering *self, guint level)
{
  GtkWidget *label = take_label (self, level == 1 ? "title-1" : level == 2 ? "title-2" : "title-4");
  g_autoptr (GString) name = g_string_new (NULL);

  for (const char *p = gtk_label_get_text (GTK_LABEL (label)); *p != '\0'; p = g_utf8_next_char (p))
    if (g_unichar_isalnum (g_utf8_get_char (p)) || *p == ' ' || *p == '-')
      g_string_append_unichar (name, *p == ' ' ? '-' : g_unichar_tolower (g_utf8_get_char (p)));
  gtk_widget_set_name (label, name->str);
  append (self, label);
}

static void
close_cell (Rendering *self, gboolean heading, MD_ALIGN align)
{
  GtkWidget *label = take_label (self, heading ? "heading" : NULL);
  int length = (int) g_utf8_strlen (gtk_label_get_text (GTK_LABEL (label)), -1);

  g_object_set (label, "yalign", 0.0, "xalign", align == MD_ALIGN_RIGHT ? 1.0 : 0.0, "hexpand",
                self->column > 0, "width-chars", MIN (length, WRAPPED_CELL / 3), "max-width-chars",
                self->column > 0 ? -1 : WRAPPED_CELL, NULL);
  gtk_grid_attach (GTK_GRID (self->grid), label, self->column++, self->row, 1, 1);
}

static int
leave_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Rendering *self = data;

  if (type == MD_BLOCK_H)
    close_heading (self, ((MD_BLOCK_H_DETAIL *) detail)->level);
  else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
    close_cell (self, type == MD_BLOCK_TH, ((MD_BLOCK_TD_DETAIL *) detail)->align);
  else if (type == MD_BLOCK_CODE)
    {
      GtkWidget *label = take_label (self, "doc-code");

      gtk_label_set_selectable (GTK_LABEL (label), TRUE);
      append (self, label);
    }
  else if (type == MD_BLOCK_TR)
    {
      self->row++;
      self->column = 0;
    }
  flush (self);
  self->depth -= type == MD_BLOCK_LI;
  return 0;
}

static const char *
get_tag (MD_SPANTYPE type)
{
  return type == MD_SPAN_EM ? "i" : type == MD_SPAN_STRONG ? "b" : type == MD_SPAN_A ? "a" : "span";
}

static int
enter_span (MD_SPANTYPE type, void *detail, void *data)
{
  Rendering *self = data;

  if (type == MD_SPAN_IMG)
    flush (self);
  else if (type == MD_SPAN_A)
    {
      const MD_ATTRIBUTE *href = &((MD_SPAN_A_DETAIL *) detail)->href;
      g_autofree char *uri = g_markup_escape_text (href->text, href->size);

      g_string_append_printf (self->markup, "<a href=\"%s\">", uri);
    }
  else if (type == MD_SPAN_CODE)
    g_string_append (self->markup, "<span face=\"monospace\" size=\"90%\">");
  else
    g_string_append_printf (self->markup, "<%s>", get_tag (type));
  return 0;
}

static void
add_picture (Rendering *self, const MD_ATTRIBUTE *source)
{
  g_autofree char *path = g_strdup_printf (GF_MANUAL_PATH "%.*s", (int) source->size, source->text);
  g_autofree char *description = NULL;
  GtkWidget *picture = gtk_picture_new_for_resource (path);

  if (pango_parse_markup (self->markup->str, -1, 0, NULL, &description, NULL, NULL))
    gtk_picture_set_alternative_text (GTK_PICTURE (picture), description);
  gtk_picture_set_content_fit (GTK_PICTURE (picture), GTK_CONTENT_FIT_SCALE_DOWN);
  gtk_widget_set_overflow (picture, GTK_OVERFLOW_HIDDEN);
  g_string_truncate (self->markup, 0);
  append (self, picture);
}

static int
leave_span (MD_SPANTYPE type, void *detail, void *data)
{
  Rendering *self = data;

  if (type == MD_SPAN_IMG)
    add_picture (self, &((MD_SPAN_IMG_DETAIL *) detail)->src);
  else
    g_string_append_printf (self->markup, "</%s>", get_tag (type));
  return 0;
}

static int
add_text (MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
  Rendering *self = data;
  g_autofree char *escaped = g_markup_escape_text (text, size);

  g_string_append (self->markup, type == MD_TEXT_SOFTBR ? " " : escaped);
  return 0;
}

GtkWidget *
gf_manual_render (const char *page, GfLinkFunc follow, gpointer data)
{
  static const MD_PARSER parser = { .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                                    .enter_block = enter_block,
                                    .leave_block = leave_block,
                                    .enter_span = enter_span,
                                    .leave_span = leave_span,
                                    .text = add_text };
  const char *text = gf_manual_get_text (page);
  g_autoptr (GString) markup = g_string_new (NULL);
  Rendering rendering = { .boxes = { gtk_box_new (GTK_ORIENTATION_VERTICAL, 10) },
                          .markup = markup,
                          .follow = follow,
                          .data = data };

  gtk_widget_add_css_class (rendering.boxes[0], "manual");
  md_parse (text, strlen (text), &parser, &rendering);
  return rendering.boxes[0];
}
