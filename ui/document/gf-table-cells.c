#include "ui/document/gf-table-cells.h"

#include "ui/document/gf-badge.h"
#include "ui/document/gf-cell-widgets.h"
#include "ui/document/gf-presenter.h"

#include <glib/gi18n.h>

/* In characters: text that is longer may wrap, down to the first width and up to the second. */
#define SHORT_TEXT 20
#define LONG_TEXT 48
#define SHORT_CAPTION 11
#define LONG_HEADING 20
#define SHORT_MODEL_NAME 13

#define BADGE_INSET 6

/* Keeps @widget, which may be NULL, only if it is @wanted. */
static gboolean
keep_if (GtkWidget **widget, gboolean wanted)
{
  if (!wanted)
    g_clear_pointer (widget, gtk_widget_unparent);
  return wanted;
}

static GtkWidget *
show_text (GtkWidget **label, GtkWidget *parent, GtkWidget *previous, const char *text,
           const char *style)
{
  if (*label == NULL)
    {
      *label = g_object_new (GTK_TYPE_LABEL, "label", text, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                             "can-target", FALSE, "yalign", 0.0, NULL);
      if (style != NULL)
        gtk_widget_add_css_class (*label, style);
      gtk_widget_insert_after (*label, parent, previous);
    }
  gf_prose_set (*label, text);
  return *label;
}

static int
count_longest_word (const char *text)
{
  int longest = 0, length = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      length = *text == ' ' ? 0 : length + 1;
      longest = MAX (longest, length);
    }
  return longest;
}

static void
set_wrapping (GtkWidget *widget, int narrowest, int widest, gboolean numeric)
{
  GtkLabel *label = GTK_LABEL (widget);
  gboolean wraps = g_utf8_strlen (gtk_label_get_label (label), -1) > narrowest;

  gtk_label_set_wrap (label, wraps);
  gtk_label_set_width_chars (label, wraps ? narrowest : -1);
  gtk_label_set_max_width_chars (label, wraps ? widest : -1);
  gtk_label_set_xalign (label, numeric ? 1 : 0);
  gtk_label_set_justify (label, numeric ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT);
}

/* Ordinary spaces leave the two ends of an interval hard to tell apart. */
static void
widen_spaces (GtkWidget *label, const GfEntry *entry)
{
  g_autoptr (PangoAttrList) attributes =
      entry->cell.kind == GF_CELL_INTERVAL ? pango_attr_list_new () : NULL;

  for (guint i = 0; attributes != NULL && entry->text[i] != '\0'; i++)
    if (entry->text[i] == ' ')
      {
        PangoAttribute *wider = pango_attr_letter_spacing_new (2 * PANGO_SCALE);

        wider->start_index = i;
        wider->end_index = i + 1;
        pango_attr_list_insert (attributes, wider);
      }
  if (attributes != NULL || gtk_label_get_attributes (GTK_LABEL (label)) != NULL)
    gtk_label_set_attributes (GTK_LABEL (label), attributes);
}

static void
style_label (GtkWidget *label, const GfLine *line, const GfEntry *entry, gboolean numeric)
{
  /* Breaking a word in a model's name is better than hiding the last model's numbers. */
  int narrowest = entry->cell.model != 0 ? SHORT_MODEL_NAME : SHORT_TEXT;

  if (line->kind == GF_LINE_HEADER)
    set_wrapping (label, MIN (count_longest_word (entry->text) + 2, narrowest), LONG_HEADING,
                  numeric);
  else
    set_wrapping (label, gf_cell_is_numeric (&entry->cell) ? G_MAXINT : SHORT_TEXT, LONG_TEXT,
                  numeric);

  if (entry->cell.best != gtk_widget_has_css_class (label, "best"))
    gtk_accessible_update_property (GTK_ACCESSIBLE (label), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    entry->cell.best ? _ ("The best") : "", -1);
  widen_spaces (label, entry);
  gf_style_set (label, "number", gf_cell_is_numeric (&entry->cell));
  gf_style_set (label, "best", entry->cell.best);
  gf_style_set (label, "head", line->kind == GF_LINE_HEADER);
  gf_style_set (label, "group", line->kind == GF_LINE_GROUP);
  gf_style_set (label, "total", line->kind == GF_LINE_TOTAL);
  gf_style_set (label, "dim-label", entry->cell.kind == GF_CELL_UNDEFINED);
  gf_tone_apply (label, entry->cell.tone);
}

GtkWidget *
gf_table_cell_update (GfTableCell *cell, GtkWidget *parent, GtkWidget *previous, const GfLine *line,
                      const GfEntry *entry, gboolean numeric)
{
  if (keep_if (&cell->badge, entry->cell.model != 0))
    {
      if (cell->badge == NULL)
        {
          cell->badge = gf_badge_new (entry->cell.model - 1);
          gtk_widget_insert_after (cell->badge, parent, previous);
        }
      gf_badge_set_slot (GF_BADGE (cell->badge), entry->cell.model - 1);
      previous = cell->badge;
    }
  if (keep_if (&cell->label, *entry->text != '\0'))
    {
      previous = show_text (&cell->label, parent, previous, entry->text, NULL);
      style_label (cell->label, line, entry, numeric);
    }
  gf_cell_widget_update (&cell->widget, parent, previous, &entry->cell, line->entries[0].text);
  previous = cell->widget != NULL ? cell->widget : previous;
  if (keep_if (&cell->mark, *entry->mark != '\0'))
    previous = show_text (&cell->mark, parent, previous, entry->mark, "mark");
  if (keep_if (&cell->caption, entry->caption != NULL))
    {
      gboolean heading = line->kind == GF_LINE_HEADER;

      previous = show_text (&cell->caption, parent, previous, entry->caption, "doc-note");
      set_wrapping (cell->caption, heading ? SHORT_CAPTION : SHORT_TEXT,
                    heading ? LONG_HEADING : LONG_TEXT, numeric);
      gtk_label_set_lines (GTK_LABEL (cell->caption), heading ? 4 : -1);
      gtk_label_set_ellipsize (GTK_LABEL (cell->caption),
                               heading ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
    }
  return previous;
}

void
gf_table_cell_clear (GfTableCell *cell)
{
  keep_if (&cell->badge, FALSE);
  keep_if (&cell->label, FALSE);
  keep_if (&cell->widget, FALSE);
  keep_if (&cell->mark, FALSE);
  keep_if (&cell->caption, FALSE);
}

static GtkRequestedSize
measure (GtkWidget *widget, GtkOrientation orientation, int for_size)
{
  GtkRequestedSize size = { 0 };

  if (widget != NULL)
    gtk_widget_measure (widget, orientation, for_size, &size.minimum_size, &size.natural_size, NULL,
                        NULL);
  return size;
}

/* A cell has a label or another widget, never both. */
static GtkWidget *
get_content (const GfTableCell *cell)
{
  return cell->widget != NULL ? cell->widget : cell->label;
}

static int
get_badge_width (const GfTableCell *cell)
{
  if (cell->badge == NULL)
    return 0;
  return measure (cell->badge, GTK_ORIENTATION_HORIZONTAL, -1).natural_size
         + (cell->label != NULL ? BADGE_INSET : 2 * BADGE_INSET);
}

void
gf_table_cell_measure_width (const GfTableCell *cell, int indent, int *minimum, int *natural)
{
  GtkRequestedSize label = measure (get_content (cell), GTK_ORIENTATION_HORIZONTAL, -1);
  GtkRequestedSize caption = measure (cell->caption, GTK_ORIENTATION_HORIZONTAL, -1);
  int extra = get_badge_width (cell) + indent;

  *minimum = MAX (label.minimum_size + extra, caption.minimum_size);
  *natural = MAX (label.natural_size + extra, caption.natural_size);
}

/* The size of @widget, which may be NULL, when it has @room. */
static GtkAllocation
fit (GtkWidget *widget, int room)
{
  GtkRequestedSize size = measure (widget, GTK_ORIENTATION_HORIZONTAL, -1);
  gboolean wraps = GTK_IS_LABEL (widget) && gtk_label_get_wrap (GTK_LABEL (widget));
  gboolean fills = wraps && gtk_label_get_xalign (GTK_LABEL (widget)) == 0;
  int width = MAX (fills ? room : MIN (size.natural_size, room), size.minimum_size);

  return (GtkAllocation){ 0, 0, width,
                          measure (widget, GTK_ORIENTATION_VERTICAL, width).natural_size };
}

int
gf_table_cell_measure_height (const GfTableCell *cell, int indent, int width)
{
  GtkAllocation label = fit (get_content (cell), width - indent - get_badge_width (cell));

  return MAX (label.height, fit (cell->badge, width).height) + fit (cell->caption, width).height;
}

static void
place (GtkWidget *widget, GtkAllocation size, int x, int y)
{
  if (widget != NULL)
    gtk_widget_size_allocate (widget, &(GtkAllocation){ x, y, size.width, size.height }, -1);
}

void
gf_table_cell_allocate (const GfTableCell *cell, int indent, gboolean numeric, GtkAllocation box)
{
  int badge_width = get_badge_width (cell);
  GtkAllocation badge = fit (cell->badge, box.width);
  GtkAllocation label = fit (get_content (cell), box.width - indent - badge_width);
  GtkAllocation caption = fit (cell->caption, box.width);
  int x = numeric ? box.x + box.width - indent - label.width - badge_width : box.x;
  int first_line = MAX (label.height, badge.height);
  int text_end = x + badge_width + label.width;

  place (cell->badge, badge, x + BADGE_INSET,
         box.y + (label.height < 2 * badge.height ? (first_line - badge.height) / 2 : 0));
  place (get_content (cell), label, x + badge_width, box.y + (first_line - label.height) / 2);
  place (cell->mark, fit (cell->mark, box.width), text_end - BADGE_INSET + 1, box.y);
  place (cell->caption, caption, numeric ? box.x + box.width - caption.width : box.x,
         box.y + first_line);
}

void
gf_table_cell_snapshot (const GfTableCell *cell, GtkWidget *parent, GtkSnapshot *snapshot)
{
  GtkWidget *widgets[] = { cell->badge, get_content (cell), cell->mark, cell->caption };

  for (gsize i = 0; i < G_N_ELEMENTS (widgets); i++)
    if (widgets[i] != NULL)
      gtk_widget_snapshot_child (parent, widgets[i], snapshot);
}
