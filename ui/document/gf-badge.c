#include "ui/document/gf-badge.h"

#include "doc/gf-node-private.h"
#include "plot/gf-palette.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _GfBadge
{
  GtkWidget parent_instance;
  guint slot;
};

G_DEFINE_FINAL_TYPE (GfBadge, gf_badge, GTK_TYPE_WIDGET)

static PangoLayout *
make_layout (GfBadge *self)
{
  const char letter[] = { gf_model_letter (self->slot + 1), '\0' };

  return gtk_widget_create_pango_layout (GTK_WIDGET (self), letter);
}

static void
gf_badge_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                  int *natural, int *minimum_baseline, int *natural_baseline)
{
  g_autoptr (PangoLayout) layout = make_layout (GF_BADGE (widget));
  int height;

  pango_layout_get_pixel_size (layout, NULL, &height);
  *minimum = *natural = height + 4;
}

static GdkRGBA
to_rgba (GfRgb colour)
{
  return (GdkRGBA){ (float) colour.red, (float) colour.green, (float) colour.blue, 1 };
}

static void
gf_badge_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GfBadge *self = GF_BADGE (widget);
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GfRgb colour =
      gf_palette_get (gf_colour_series (self->slot), dark ? GF_THEME_DARK : GF_THEME_LIGHT);
  GdkRGBA paper = to_rgba (colour), ink = to_rgba (gf_palette_get_text_on (colour));
  g_autoptr (PangoLayout) layout = make_layout (self);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  GskRoundedRect disc;
  int width, height;

  gsk_rounded_rect_init_from_rect (&disc, &bounds, bounds.size.height / 2);
  gtk_snapshot_push_rounded_clip (snapshot, &disc);
  gtk_snapshot_append_color (snapshot, &paper, &bounds);
  gtk_snapshot_pop (snapshot);

  pango_layout_get_pixel_size (layout, &width, &height);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((bounds.size.width - width) / 2,
                                                          (bounds.size.height - height) / 2));
  gtk_snapshot_append_layout (snapshot, layout, &ink);
}

static void
gf_badge_class_init (GfBadgeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->measure = gf_badge_measure;
  widget_class->snapshot = gf_badge_snapshot;
  gtk_widget_class_set_css_name (widget_class, "modelbadge");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
gf_badge_init (GfBadge *self)
{
  self->slot = G_MAXUINT;
  gtk_widget_set_halign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

void
gf_badge_set_slot (GfBadge *self, guint slot)
{
  g_autofree char *name = NULL;

  if (slot == self->slot)
    return;
  self->slot = slot;
  /* Translators: %c is a model's letter. */
  name = g_strdup_printf (_ ("Model %c"), gf_model_letter (slot + 1));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GtkWidget *
gf_badge_new (guint slot)
{
  GfBadge *self = g_object_new (GF_TYPE_BADGE, NULL);

  gf_badge_set_slot (self, slot);
  return GTK_WIDGET (self);
}
