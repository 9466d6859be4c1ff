/* A GIO module that the window tests load into Goodfit. Newer GTKs tell AT-SPI where a widget is
 * without counting the padding of its ancestors, so a click there would miss. */
#include <gtk/gtk.h>

#if GTK_CHECK_VERSION(4, 10, 0)
static gboolean (*get_gtk_bounds) (GtkAccessible *, int *, int *, int *, int *);

static gboolean
get_bounds (GtkAccessible *self, int *x, int *y, int *width, int *height)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));
  graphene_rect_t own, outer;

  if (!get_gtk_bounds (self, x, y, width, height))
    return FALSE;
  if (parent != NULL && gtk_widget_compute_bounds (GTK_WIDGET (self), parent, &own)
      && gtk_widget_compute_bounds (parent, parent, &outer))
    {
      *x = (int) (own.origin.x - outer.origin.x);
      *y = (int) (own.origin.y - outer.origin.y);
    }
  return TRUE;
}
#endif

void
g_io_module_load (GIOModule *module)
{
  g_type_module_use (G_TYPE_MODULE (module));
#if GTK_CHECK_VERSION(4, 10, 0)
  gpointer widget_class = g_type_class_ref (GTK_TYPE_WIDGET);
  GtkAccessibleInterface *methods =
      g_type_interface_peek (widget_class, g_type_from_name ("GtkAccessible"));

  get_gtk_bounds = methods->get_bounds;
  methods->get_bounds = get_bounds;
#endif
}

void
g_io_module_unload (GIOModule *module)
{
}
