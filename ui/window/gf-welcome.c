#include "ui/window/gf-welcome.h"

#include "ui/window/gf-application.h"
#include "ui/window/gf-settings.h"
#include "ui/window/gf-thumbnail.h"

#include <glib/gi18n.h>

#define N_COLUMNS 4

struct _GfWelcome
{
  AdwBin parent_instance;

  GtkWidget *open;
  GtkGrid *recent;
  GtkBox *examples;
};

G_DEFINE_FINAL_TYPE (GfWelcome, gf_welcome, ADW_TYPE_BIN)

static GtkLabel *
add_line (GtkWidget *box, const char *text, const char *const *styles)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0,
                                  "max-width-chars", 20, "css-classes", styles, NULL);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));
  return label;
}

static void
add_card (GtkGrid *grid, int position, GtkWidget *content, const char *name, const char *action,
          GVariant *target)
{
  GtkWidget *card =
      g_object_new (GTK_TYPE_BUTTON, "child", content, "overflow", GTK_OVERFLOW_HIDDEN,
                    "action-target", target, "action-name", action, NULL);

  gtk_widget_add_css_class (card, "card");
  gtk_accessible_update_property (GTK_ACCESSIBLE (card), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_grid_attach (grid, card, position % N_COLUMNS, position / N_COLUMNS, 1, 1);
}

static GtkWidget *
lines_new (void)
{
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);

  gtk_widget_add_css_class (lines, "lines");
  return lines;
}

static void
add_example (GtkGrid *grid, int position, const GfExample *example)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *lines = lines_new ();
  GtkLabel *title = add_line (lines, _ (example->title), (const char *[]){ "heading", NULL });
  GtkLabel *description =
      add_line (lines, _ (example->description), (const char *[]){ "body", NULL });
  GtkLabel *credit =
      add_line (lines, example->credit, (const char *[]){ "caption", "dim-label", NULL });

  gtk_label_set_wrap (title, TRUE);
  gtk_label_set_wrap (description, TRUE);
  gtk_label_set_wrap (credit, TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (description), TRUE);
  gtk_box_append (GTK_BOX (box), gf_thumbnail_new (example));
  gtk_box_append (GTK_BOX (box), lines);
  add_card (grid, position, box, _ (example->title), "win.open-example",
            g_variant_new_string (example->id));
}

static GtkGrid *
add_question (GfWelcome *self, const char *question)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 12,
                                  "row-spacing", 12, "vexpand", FALSE, NULL);

  add_line (GTK_WIDGET (self->examples), question, (const char *[]){ "heading", "section", NULL });
  gtk_box_append (self->examples, grid);
  return GTK_GRID (grid);
}

static void
add_recent (GfWelcome *self, int position, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *place = g_filename_display_name (folder);
  GtkWidget *lines = lines_new ();

  gtk_label_set_ellipsize (add_line (lines, name, (const char *[]){ "heading", NULL }),
                           PANGO_ELLIPSIZE_MIDDLE);
  gtk_label_set_ellipsize (
      add_line (lines, place, (const char *[]){ "caption", "dim-label", NULL }),
      PANGO_ELLIPSIZE_START);
  add_card (self->recent, position, lines, name, "win.open-recent",
            g_variant_new_bytestring (path));
}

static void
show_recent (GfWelcome *self, const char *key, GSettings *settings)
{
  g_auto (GStrv) paths = gf_settings_dup_recent (settings);
  int n_paths = (int) g_strv_length (paths);
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->recent))) != NULL)
    gtk_grid_remove (self->recent, child);

  /* One line of them, with blanks to keep the cards as wide as those below. */
  for (int i = 0; i < N_COLUMNS; i++)
    if (i < n_paths)
      add_recent (self, i, paths[i]);
    else
      gtk_grid_attach (self->recent, adw_bin_new (), i, 0, 1, 1);
  gtk_widget_set_visible (GTK_WIDGET (self->recent), n_paths > 0);
}

static gboolean
gf_welcome_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GF_WELCOME (widget)->open);
}

static void
gf_welcome_class_init (GfWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = gf_welcome_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "welcome");
  gtk_widget_class_set_template_from_resource (widget_class, GF_RESOURCES "/window/gf-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, GfWelcome, open);
  gtk_widget_class_bind_template_child (widget_class, GfWelcome, recent);
  gtk_widget_class_bind_template_child (widget_class, GfWelcome, examples);
}

static void
gf_welcome_init (GfWelcome *self)
{
  GtkGrid *grid = NULL;
  int position = 0;

  gtk_widget_init_template (GTK_WIDGET (self));
  for (const GfExample *example = gf_examples; example->id != NULL; example++)
    {
      if (example->question != NULL)
        {
          grid = add_question (self, _ (example->question));
          position = 0;
        }
      add_example (grid, position++, example);
    }
}

GtkWidget *
gf_welcome_new (GSettings *settings)
{
  GfWelcome *self = g_object_new (GF_TYPE_WELCOME, NULL);

  g_signal_connect_object (settings, "changed::recent-files", G_CALLBACK (show_recent), self,
                           G_CONNECT_SWAPPED);
  show_recent (self, NULL, settings);
  return GTK_WIDGET (self);
}
