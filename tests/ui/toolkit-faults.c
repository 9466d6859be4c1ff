/* A GIO module that the window tests load, to allow for two faults of newer toolkits. */
#include <adwaita.h>

/* libadwaita 1.7 measures the labels of every message dialog at widths that GTK warns of. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer data)
{
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE")
        && g_str_has_prefix (fields[i].value, "Trying to measure GtkLabel"))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default (level, fields, n_fields, data);
}

#if GTK_CHECK_VERSION(4, 10, 0)
static gboolean (*get_gtk_bounds) (GtkAccessible *, int *, int *, int *, int *);

/* GTK tells AT-SPI where a widget is without the padding of its ancestors, so a click would miss.
 */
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
  /* It stays loaded to the end, and within the leak checker's reach. */
  g_type_module_use (G_TYPE_MODULE (module));
  g_dataset_set_data (module, "module", module);

  if (adw_get_minor_version () == 7)
    g_log_set_writer_func (write_log, NULL, NULL);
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
