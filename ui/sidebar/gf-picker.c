#include "ui/sidebar/gf-picker.h"

#include "base/gf-format.h"
#include "ui/sidebar/gf-search.h"

#include <glib/gi18n.h>

#define MOST_SHOWN 50
#define MOST_UNSEARCHED 16
#define ID_KEY "gf-choice"

typedef struct
{
  char *id; /* NULL for a heading. */
  char *title;
  char *detail;
  gboolean dimmed;
} Choice;

struct _GfPicker
{
  AdwBin parent_instance;

  GtkToggleButton *button;
  GtkLabel *label;
  char *name;
  char *current;

  /* These exist only while it is open. */
  GtkWidget *popover;
  GtkWidget *search;
  GtkBox *list;
  GArray *choices;
  gboolean searchable;
  guint show_source;
};

G_DEFINE_FINAL_TYPE (GfPicker, gf_picker, ADW_TYPE_BIN)

static void
choice_clear (gpointer data)
{
  Choice *choice = data;

  g_free (choice->id);
  g_free (choice->title);
  g_free (choice->detail);
}

static void
pick (GfPicker *self, GtkWidget *button)
{
  g_autofree char *id = g_strdup (g_object_get_data (G_OBJECT (button), ID_KEY));

  gtk_toggle_button_set_active (self->button, FALSE);
  g_signal_emit_by_name (self, "picked", id);
}

static GtkWidget *
small_print_new (const char *text, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 52, NULL);

  gtk_widget_add_css_class (label, style);
  gtk_widget_add_css_class (label, "dim-label");
  return label;
}

GtkWidget *
gf_picker_button_new (GfPicker *self, const char *id, const char *title, const char *detail)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, detail != NULL ? detail : "",
                                  -1);
  if (g_strcmp0 (id, self->current) == 0)
    gtk_widget_add_css_class (button, "current");
  g_object_set_data_full (G_OBJECT (button), ID_KEY, g_strdup (id), g_free);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (pick), self);
  return button;
}

static GtkWidget *
choice_button_new (GfPicker *self, const Choice *choice)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, NULL);
  GtkWidget *button = gf_picker_button_new (self, choice->id, choice->title, choice->detail);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", choice->title, "xalign", 0.0, "hexpand",
                                   TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 40,
                                   "single-line-mode", TRUE, NULL);

  gtk_grid_attach (GTK_GRID (grid), title, 0, 0, 1, 1);
  if (choice->dimmed)
    gtk_widget_add_css_class (title, "dim-label");
  if (choice->detail != NULL)
    gtk_grid_attach (GTK_GRID (grid), small_print_new (choice->detail, "caption"), 0, 1, 1, 1);
  if (g_strcmp0 (choice->id, self->current) == 0)
    gtk_grid_attach (GTK_GRID (grid), gtk_image_new_from_icon_name ("object-select-symbolic"), 1, 0,
                     1, 1);
  gtk_button_set_child (GTK_BUTTON (button), grid);
  return button;
}

/* The button of the choice @id, or with NULL the first. */
static GtkWidget *
find_button (GfPicker *self, const char *id)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->list));

  for (; child != NULL; child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_BUTTON (child)
        && (id == NULL || g_str_equal (id, g_object_get_data (G_OBJECT (child), ID_KEY))))
      break;
  return child;
}

static void
add_footer (GfPicker *self, guint n_matches)
{
  guint n_more = n_matches - MOST_SHOWN;
  g_autofree char *text = NULL;

  if (n_matches == 0)
    text = g_strdup (_ ("Nothing to choose from"));
  else if (n_matches > MOST_SHOWN)
    text = g_strdup_printf (
        ngettext ("%s more: search to find it", "%s more: search to find them", n_more),
        gf_format_count (n_more).text);
  if (text != NULL)
    gtk_box_append (self->list, small_print_new (text, "caption"));
}

static void
show_choices (GfPicker *self)
{
  const char *query = gtk_editable_get_text (GTK_EDITABLE (self->search));
  GtkWidget *child;
  guint n_matches = 0;

  g_clear_handle_id (&self->show_source, g_source_remove);
  gtk_widget_set_visible (self->search, self->searchable || self->choices->len > MOST_UNSEARCHED);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->list))) != NULL)
    gtk_box_remove (self->list, child);

  for (guint i = 0; i < self->choices->len; i++)
    {
      const Choice *choice = &g_array_index (self->choices, Choice, i);

      if (choice->id == NULL && *query == '\0')
        gtk_box_append (self->list, small_print_new (choice->title, "caption-heading"));
      else if (choice->id == NULL || !gf_search_matches (query, choice->title))
        continue;
      /* A name typed in full comes first, however many others contain it. */
      else if (g_ascii_strcasecmp (query, choice->title) == 0)
        {
          gtk_box_prepend (self->list, choice_button_new (self, choice));
          n_matches++;
        }
      else if (n_matches++ < MOST_SHOWN)
        gtk_box_append (self->list, choice_button_new (self, choice));
    }
  add_footer (self, n_matches);
}

static void
focus_start (GfPicker *self)
{
  GtkWidget *current = find_button (self, self->current);

  if (gtk_widget_get_visible (self->search))
    gtk_widget_grab_focus (self->search);
  else if (current != NULL || (current = find_button (self, NULL)) != NULL)
    gtk_widget_grab_focus (current);
}

static gboolean
show_late_choices (gpointer data)
{
  GfPicker *self = data;

  self->show_source = 0;
  show_choices (self);
  focus_start (self);
  return G_SOURCE_REMOVE;
}

static void
pick_first (GfPicker *self)
{
  GtkWidget *first = find_button (self, NULL);

  if (first != NULL)
    pick (self, first);
}

static void
release_button (GfPicker *self)
{
  gtk_toggle_button_set_active (self->button, FALSE);
}

/* GTK cannot place a popover beside what is off the screen, or is yet to be laid out. */
static gboolean
is_in_sight (GtkWidget *picker)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (picker, GTK_TYPE_VIEWPORT);
  GtkWidget *frame = viewport != NULL ? viewport : GTK_WIDGET (gtk_widget_get_native (picker));
  double x, y;

  return gtk_widget_get_width (picker) > 0
         && gtk_widget_translate_coordinates (picker, frame, 0, 0, &x, &y)
         && y > -gtk_widget_get_height (picker) && y < gtk_widget_get_height (frame);
}

/* Scrolling may move the picker, and so may rows that appear above it. */
static void
close_if_out_of_sight (GtkWidget *popover)
{
  if (gtk_widget_get_mapped (popover) && !is_in_sight (gtk_widget_get_parent (popover)))
    gtk_popover_popdown (GTK_POPOVER (popover));
}

static void
build_popover (GfPicker *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *columns = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *scroller = g_object_new (
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "max-content-height", 440,
      "propagate-natural-height", TRUE, "propagate-natural-width", TRUE, "focusable", FALSE, NULL);

  self->list = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  self->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search"), NULL);
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", box, "has-arrow", FALSE, "halign",
                                GTK_ALIGN_START, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->search), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Search the choices"), -1);
  gtk_widget_set_hexpand (GTK_WIDGET (self->list), TRUE);
  gtk_box_append (GTK_BOX (columns), GTK_WIDGET (self->list));
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scroller), columns);
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (columns)), TRUE);
  gtk_widget_set_size_request (box, MAX (180, gtk_widget_get_width (GTK_WIDGET (self)) - 12), -1);
  gtk_box_append (GTK_BOX (box), self->search);
  gtk_box_append (GTK_BOX (box), scroller);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));

  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (show_choices), self);
  g_signal_connect_swapped (self->search, "activate", G_CALLBACK (pick_first), self);
  g_signal_connect_swapped (self->search, "stop-search", G_CALLBACK (release_button), self);
  g_signal_connect_swapped (self->popover, "closed", G_CALLBACK (release_button), self);

  /* Connected now, this runs after the window is laid out and before the popover is. */
  g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (self)), "layout",
                           G_CALLBACK (close_if_out_of_sight), self->popover, G_CONNECT_SWAPPED);
}

static void
close_popover (GfPicker *self)
{
  g_clear_handle_id (&self->show_source, g_source_remove);
  g_clear_pointer (&self->choices, g_array_unref);
  if (self->popover != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->search, self);
      g_signal_handlers_disconnect_by_data (self->popover, self);
      gtk_popover_popdown (GTK_POPOVER (self->popover));
    }
}

static void
on_toggled (GfPicker *self)
{
  gboolean open = gtk_toggle_button_get_active (self->button);

  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED, open,
                               -1);
  if (!open)
    {
      close_popover (self);
      gtk_widget_grab_focus (GTK_WIDGET (self->button));
      return;
    }

  if (!is_in_sight (GTK_WIDGET (self)))
    {
      release_button (self);
      gf_picker_open (self);
      return;
    }

  /* The last popover outlives its closing, since that happens within its own handlers. */
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  build_popover (self);
  self->choices = g_array_new (FALSE, FALSE, sizeof (Choice));
  self->searchable = FALSE;
  g_array_set_clear_func (self->choices, choice_clear);
  g_signal_emit_by_name (self, "fill");
  show_choices (self);
  gtk_popover_popup (GTK_POPOVER (self->popover));
  focus_start (self);
}

void
gf_picker_add (GfPicker *self, const char *id, const char *title, const char *detail,
               const char *objection)
{
  Choice choice;

  if (self->choices == NULL)
    return;

  choice = (Choice){ g_strdup (id), g_strdup (title),
                     g_strdup (objection != NULL ? objection : detail), objection != NULL };
  g_array_append_val (self->choices, choice);
  if (self->show_source == 0)
    self->show_source = g_idle_add (show_late_choices, self);
}

void
gf_picker_add_heading (GfPicker *self, const char *title)
{
  gf_picker_add (self, NULL, title, NULL, NULL);
}

void
gf_picker_add_aside (GfPicker *self, GtkWidget *aside)
{
  GtkBox *columns = GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->list)));

  gtk_box_append (columns, gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  gtk_box_append (columns, aside);
}

void
gf_picker_add_columns (GfPicker *self, const GfTable *table, gboolean numbers_only)
{
  self->searchable = TRUE;
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      const char *name = gf_column_get_name (column);

      if (!numbers_only || gf_column_get_type (column) == GF_COLUMN_NUMBER)
        gf_picker_add (self, name, name, NULL, NULL);
    }
}

void
gf_picker_set_current (GfPicker *self, const char *id, const char *title)
{
  g_free (self->current);
  self->current = g_strdup (id);
  if (id == NULL || *id == '\0')
    gtk_widget_add_css_class (GTK_WIDGET (self->label), "dim-label");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->label), "dim-label");

  if (g_str_equal (title, gtk_label_get_text (self->label)))
    return;
  gtk_label_set_text (self->label, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, title, -1);
}

void
gf_picker_set_name (GfPicker *self, const char *name)
{
  g_free (self->name);
  self->name = g_strdup (name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  name, -1);
}

void
gf_picker_set_help (GfPicker *self, const char *help)
{
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), help);
}

void
gf_picker_connect (GfPicker *self, GCallback fill, GCallback picked, gpointer data)
{
  g_signal_connect_object (self, "fill", fill, data, G_CONNECT_SWAPPED);
  g_signal_connect_object (self, "picked", picked, data, G_CONNECT_SWAPPED);
}

static gboolean
open_once_in_sight (GtkWidget *picker, GdkFrameClock *clock, gpointer button)
{
  if (!gtk_widget_is_focus (button))
    return G_SOURCE_REMOVE;
  if (!is_in_sight (picker))
    return G_SOURCE_CONTINUE;
  gtk_toggle_button_set_active (button, TRUE);
  return G_SOURCE_REMOVE;
}

void
gf_picker_open (GfPicker *self)
{
  GtkWidget *picker = GTK_WIDGET (self);

  if (!gtk_widget_get_mapped (picker) || gtk_toggle_button_get_active (self->button))
    return;

  /* The focus scrolls it into sight. */
  gtk_widget_grab_focus (GTK_WIDGET (self->button));
  if (open_once_in_sight (picker, NULL, self->button))
    gtk_widget_add_tick_callback (picker, open_once_in_sight, self->button, NULL);
}

GtkWidget *
gf_picker_row_new (GfPicker *picker, GfPicker *extra, GtkSizeGroup *labels)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", picker->name, "xalign", 0.0, NULL);

  gtk_size_group_add_widget (labels, label);
  gtk_widget_set_hexpand (GTK_WIDGET (picker), TRUE);
  gtk_box_append (GTK_BOX (row), label);
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (picker));
  if (extra != NULL)
    gtk_box_append (GTK_BOX (row), GTK_WIDGET (extra));
  return row;
}

static void
gf_picker_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (GTK_WIDGET (GF_PICKER (widget)->button), orientation, for_size, minimum,
                      natural, minimum_baseline, natural_baseline);
}

static void
gf_picker_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GfPicker *self = GF_PICKER (widget);

  gtk_widget_allocate (GTK_WIDGET (self->button), width, height, baseline, NULL);
  if (self->choices != NULL)
    gtk_popover_present (GTK_POPOVER (self->popover));
}

static void
gf_picker_unmap (GtkWidget *widget)
{
  release_button (GF_PICKER (widget));
  GTK_WIDGET_CLASS (gf_picker_parent_class)->unmap (widget);
}

/* GTK would otherwise move the focus into a popover that is closed. */
static gboolean
gf_picker_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GfPicker *self = GF_PICKER (widget);

  return gtk_widget_child_focus (self->choices != NULL ? self->popover : GTK_WIDGET (self->button),
                                 direction);
}

static void
gf_picker_dispose (GObject *object)
{
  GfPicker *self = GF_PICKER (object);

  close_popover (self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->current, g_free);
  G_OBJECT_CLASS (gf_picker_parent_class)->dispose (object);
}

static void
gf_picker_class_init (GfPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_picker_dispose;
  widget_class->measure = gf_picker_measure;
  widget_class->size_allocate = gf_picker_size_allocate;
  widget_class->unmap = gf_picker_unmap;
  widget_class->focus = gf_picker_focus;

  g_signal_new ("fill", GF_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("picked", GF_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);

  gtk_widget_class_set_css_name (widget_class, "picker");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/goodfit/Goodfit/sidebar/gf-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPicker, button);
  gtk_widget_class_bind_template_child (widget_class, GfPicker, label);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
}

static void
gf_picker_init (GfPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A layout manager would keep size_allocate () from placing the popover. */
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
}

GfPicker *
gf_picker_new (const char *name)
{
  GfPicker *self = g_object_new (GF_TYPE_PICKER, NULL);

  gf_picker_set_name (self, name);
  return self;
}
