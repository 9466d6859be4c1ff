#include "ui/plot/gf-plot-tip.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_LINES 11
#define LONGEST_NAME 28
#define PADDING 8
#define DISTANCE 14

typedef struct
{
  GString *text;
  PangoAttrList *attributes;
  GPtrArray *names; /* Those already listed. */
  guint most;
} Tip;

static void
append_short (GString *text, const char *words, glong longest)
{
  g_autofree char *start = g_utf8_substring (words, 0, MIN (g_utf8_strlen (words, -1), longest));

  g_string_append (text, g_strdelimit (start, "\n\r\t", ' '));
  if (strlen (start) < strlen (words))
    g_string_append (text, "…");
}

static void
mark_since (Tip *tip, gsize start, PangoAttribute *attribute)
{
  attribute->start_index = start;
  attribute->end_index = tip->text->len;
  pango_attr_list_insert (tip->attributes, attribute);
}

static void
add_value (Tip *tip, const char *name, const char *value)
{
  g_autofree char *tidy = gf_format_tidy_singles (value);
  gsize start;

  if (tip->names->len >= tip->most
      || (name != NULL && g_ptr_array_find_with_equal_func (tip->names, name, g_str_equal, NULL)))
    return;
  g_ptr_array_add (tip->names, (gpointer) (name != NULL ? name : ""));
  if (tip->text->len > 0)
    g_string_append_c (tip->text, '\n');
  start = tip->text->len;
  if (name != NULL)
    {
      append_short (tip->text, name, LONGEST_NAME);
      g_string_append (tip->text, ": ");
      mark_since (tip, start, pango_attr_foreground_alpha_new (0xb800));
    }
  append_short (tip->text, tidy, LONGEST_NAME);
}

static void
add_heading (Tip *tip, guint32 row, const GfColumn *labels)
{
  g_autofree char *label = labels != NULL ? gf_column_dup_text (labels, row) : NULL;
  GfText number = gf_format_fixed (row + 1.0, 0);
  g_autoptr (GString) name = g_string_new (NULL);

  if (label != NULL)
    {
      append_short (name, label, LONGEST_NAME);
      /* Translators: a row's name and its number, as in "minister (row 6)". */
      g_string_printf (tip->text, _ ("%s (row %s)"), name->str, number.text);
    }
  else
    g_string_printf (tip->text, _ ("Row %s"), number.text);
}

/* An axis named after a column of @table, which may be NULL, gives the cell with all its digits. */
static void
add_axis (Tip *tip, const GfPick *pick, GfDirection direction, const GfTable *table)
{
  const char *label = gf_pick_get_label (pick, direction);
  const GfColumn *column = table != NULL && label != NULL ? gf_table_lookup (table, label) : NULL;
  g_autofree char *value =
      column != NULL ? gf_column_dup_text (column, pick->row) : gf_pick_dup_value (pick, direction);

  if (value != NULL)
    add_value (tip, label, value);
}

static void
add_cells (Tip *tip, const GfTable *table, guint32 row)
{
  for (guint i = 0; i < gf_table_get_n_columns (table) && tip->names->len < tip->most; i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      g_autofree char *value = gf_column_dup_text (column, row);

      if (column != gf_table_get_label_column (table))
        add_value (tip, gf_column_get_name (column), value != NULL ? value : _ ("missing"));
    }
}

PangoLayout *
gf_plot_tip_new (GtkWidget *widget, const GfPick *pick, const GfTable *table)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, "0");
  gboolean is_row = table != NULL && pick->row < gf_table_get_n_rows (table);
  g_autoptr (GString) text = g_string_new (is_row ? NULL : pick->text);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  Tip tip = { text, pango_attr_list_new (), names };
  int line;

  pango_attr_list_insert (tip.attributes, pango_attr_scale_new (0.85));
  pango_layout_set_attributes (layout, tip.attributes);
  pango_layout_get_pixel_size (layout, NULL, &line);
  tip.most = CLAMP ((gtk_widget_get_height (widget) - 4 * PADDING) / line, 3, MOST_LINES) - 1;

  if (is_row)
    add_heading (&tip, pick->row, gf_table_get_label_column (table));
  mark_since (&tip, 0, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  add_axis (&tip, pick, GF_Y, is_row ? table : NULL);
  add_axis (&tip, pick, GF_X, is_row ? table : NULL);
  if (is_row)
    add_cells (&tip, table, pick->row);

  pango_layout_set_text (layout, text->str, -1);
  pango_attr_list_unref (tip.attributes);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout,
                          MAX (gtk_widget_get_width (widget) - 3 * PADDING, 1) * PANGO_SCALE);
  return layout;
}

void
gf_plot_tip_snapshot (PangoLayout *tip, GtkSnapshot *snapshot, const GfPick *pick, int width,
                      int height)
{
  PangoRectangle text;
  GskRoundedRect box;
  double wide, tall, x, y;

  pango_layout_get_pixel_extents (tip, NULL, &text);
  wide = text.width + 2 * PADDING;
  tall = text.height + 1.5 * PADDING;
  x = pick->x > width / 2.0 ? pick->x - DISTANCE - wide : pick->x + DISTANCE;
  y = pick->y - tall / 2;
  /* With no room at the side, it goes above or below. */
  if (x < 0 || x + wide > width)
    y = pick->y > height / 2.0 ? pick->y - DISTANCE - tall : pick->y + DISTANCE;
  x = round (MAX (MIN (x, width - wide), 0));
  y = round (MAX (MIN (y, height - tall), 0));

  gsk_rounded_rect_init_from_rect (&box, &GRAPHENE_RECT_INIT (x, y, wide, tall), 7);
  gtk_snapshot_push_rounded_clip (snapshot, &box);
  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0.07F, 0.07F, 0.08F, 0.94F }, &box.bounds);
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (x + PADDING - text.x, y + 0.75 * PADDING));
  gtk_snapshot_append_layout (snapshot, tip, &(GdkRGBA){ 1, 1, 1, 1 });
  gtk_snapshot_restore (snapshot);
}
