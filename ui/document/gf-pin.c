#include "ui/document/gf-pin.h"

#include "ui/document/gf-presenter.h"
#include "ui/window/gf-dialogs.h"
#include "view/report/gf-pins.h"

#include <glib/gi18n.h>

#define ENGINE_KEY "gf-engine"
#define OFFERED_KEY "gf-offered"

static const char *
get_card (GtkWidget *widget, GfEngine *engine)
{
  const GfNode *node = gf_presenter_get_node (widget);

  return engine != NULL && gf_engine_get_recipe (engine) != NULL && node != NULL ? node->card
                                                                                 : NULL;
}

static gboolean
is_pinned (GtkWidget *widget, GfEngine *engine)
{
  return get_card (widget, engine) != NULL
         && gf_pins_has (gf_engine_get_recipe (engine)->options, get_card (widget, engine));
}

const char *
gf_pin_get_label (GtkWidget *widget, GfEngine *engine)
{
  if (get_card (widget, engine) == NULL)
    return NULL;
  return is_pinned (widget, engine) ? _ ("Unpin from Report") : _ ("Pin to Report");
}

void
gf_pin_toggle (GtkWidget *widget, GfEngine *engine)
{
  g_autoptr (GfRecipe) recipe = NULL;
  g_autofree char *pins = NULL;

  if (get_card (widget, engine) == NULL)
    return;
  if (!is_pinned (widget, engine))
    gf_dialogs_toast (widget, "%s", _ ("Pinned to the report"));
  recipe = gf_recipe_copy (gf_engine_get_recipe (engine));
  pins = gf_pins_toggle (recipe->options, get_card (widget, engine));
  gf_recipe_set_option (recipe, GF_REPORT_PINS, pins);
  gf_engine_edit (engine, recipe);
}

void
gf_pin_update (GtkWidget *pin)
{
  GfEngine *engine = g_object_get_data (G_OBJECT (pin), ENGINE_KEY);
  const char *label = gf_pin_get_label (pin, engine);

  gtk_widget_set_visible (pin, label != NULL
                                   && (is_pinned (pin, engine)
                                       || g_object_get_data (G_OBJECT (pin), OFFERED_KEY) != NULL));
  gf_style_set (pin, "pinned", is_pinned (pin, engine));
  if (label != NULL && g_strcmp0 (gtk_widget_get_tooltip_text (pin), label) != 0)
    {
      gtk_widget_set_tooltip_text (pin, label);
      gtk_accessible_update_property (GTK_ACCESSIBLE (pin), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                      -1);
    }
}

GtkWidget *
gf_pin_new (GfEngine *engine, gboolean is_offered)
{
  GtkWidget *pin = g_object_new (GTK_TYPE_BUTTON, "icon-name", "gf-pin-symbolic", "has-frame",
                                 FALSE, "valign", GTK_ALIGN_START, "visible", FALSE, NULL);

  if (engine == NULL)
    return pin;
  g_object_set_data_full (G_OBJECT (pin), ENGINE_KEY, g_object_ref (engine), g_object_unref);
  g_object_set_data (G_OBJECT (pin), OFFERED_KEY, GINT_TO_POINTER (is_offered));
  g_signal_connect (pin, "clicked", G_CALLBACK (gf_pin_toggle), engine);
  g_signal_connect_object (engine, "changed", G_CALLBACK (gf_pin_update), pin, G_CONNECT_SWAPPED);
  return pin;
}
