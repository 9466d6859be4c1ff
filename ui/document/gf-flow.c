#include "ui/document/gf-flow.h"

struct _GfFlow
{
  GtkWidget parent_instance;
  int least_width;
  int gap;
};

G_DEFINE_FINAL_TYPE (GfFlow, gf_flow, GTK_TYPE_WIDGET)

typedef struct
{
  GtkWidget *widget;
  int minimum, width;
} Item;

static GArray *
list_items (GfFlow *self)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (Item));

  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        Item item = { child };
        int request;

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &item.minimum, &item.width, NULL,
                            NULL);
        gtk_widget_get_size_request (child, &request, NULL);
        item.width = MAX (request > 0 ? item.minimum : item.width, self->least_width);
        g_array_append_val (items, item);
      }
  return items;
}

static guint
count_fitting (const GfFlow *self, const Item *items, guint n_items, int width)
{
  guint n = 1;

  for (int used = items[0].width; n < n_items && used + self->gap + items[n].width <= width; n++)
    used += self->gap + items[n].width;
  return n;
}

/* How many go on a line if the lines are to be evenly filled: four make two and two. */
static guint
find_even_share (const GfFlow *self, const Item *items, guint n_items, int width)
{
  guint n_lines = 0, fullest = 0;

  for (guint i = 0; i < n_items; n_lines++)
    {
      guint n = count_fitting (self, items + i, n_items - i, width);

      if (i + n < n_items && n < fullest)
        return n_items;
      fullest = MAX (fullest, n);
      i += n;
    }
  return n_lines > 0 ? (n_items + n_lines - 1) / n_lines : 1;
}

/* Widens the narrowest until the line is full. */
static void
stretch (const GfFlow *self, Item *items, guint n_items, int width)
{
  int room = width - self->gap * (int) (n_items - 1);
  int share = room / (int) n_items;

  for (guint pass = 0; pass < n_items; pass++)
    {
      int left = room, n_narrow = 0;

      for (guint i = 0; i < n_items; i++)
        if (items[i].width > share)
          left -= items[i].width;
        else
          n_narrow++;
      share = n_narrow > 0 ? left / n_narrow : share;
    }
  for (guint i = 0; i < n_items; i++)
    items[i].width = MAX (items[i].width, share);
}

static int
place_line (const GfFlow *self, const Item *items, guint n_items, int width, int y, gboolean place)
{
  gboolean mirrored = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  int height = 0, x = 0;

  for (guint i = 0; i < n_items; i++)
    {
      int natural;

      gtk_widget_measure (items[i].widget, GTK_ORIENTATION_VERTICAL, items[i].width, NULL, &natural,
                          NULL, NULL);
      height = MAX (height, natural);
    }
  for (guint i = 0; place && i < n_items; i++)
    {
      GtkAllocation box = { mirrored ? width - x - items[i].width : x, y, items[i].width, height };

      gtk_widget_size_allocate (items[i].widget, &box, -1);
      x += items[i].width + self->gap;
    }
  return height;
}

/* Returns the height. */
static int
lay_out (GfFlow *self, int width, gboolean place)
{
  g_autoptr (GArray) array = list_items (self);
  Item *items = (Item *) array->data;
  gboolean fills = self->least_width > 0;
  int y = 0, line_gap = fills ? self->gap : self->gap / 2;
  guint most;

  for (guint i = 0; i < array->len; i++)
    items[i].width = MAX (MIN (items[i].width, width), items[i].minimum);
  most = fills ? find_even_share (self, items, array->len, width) : array->len;

  for (guint i = 0, n = 0, n_before = 0; i < array->len; i += n, n_before = n)
    {
      n = MIN (most, count_fitting (self, items + i, array->len - i, width));

      /* A short last line keeps to the columns above it, if it fits them. */
      if (fills && i + n == array->len && n < n_before && items[i].width <= items[i - 1].width)
        stretch (self, items + i, n, (int) n * (width + self->gap) / (int) n_before - self->gap);
      else if (fills)
        stretch (self, items + i, n, width);
      y += (i > 0 ? line_gap : 0);
      y += place_line (self, items + i, n, width, y, place);
    }
  return y;
}

static void
gf_flow_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                 int *natural, int *minimum_baseline, int *natural_baseline)
{
  GfFlow *self = GF_FLOW (widget);
  g_autoptr (GArray) items = list_items (self);
  int narrowest = 0, widest = 0, total = 0;

  for (guint i = 0; i < items->len; i++)
    {
      narrowest = MAX (narrowest, g_array_index (items, Item, i).minimum);
      widest = MAX (widest, g_array_index (items, Item, i).width);
      total += g_array_index (items, Item, i).width + (i > 0 ? self->gap : 0);
    }

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = narrowest;
      /* A given height may have room for only one line. */
      *natural = for_size < 0 ? widest : total;
    }
  else
    *minimum = *natural = lay_out (self, for_size < 0 ? total : for_size, FALSE);
}

static void
gf_flow_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (GF_FLOW (widget), width, TRUE);
}

static GtkSizeRequestMode
gf_flow_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
gf_flow_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (gf_flow_parent_class)->dispose (object);
}

static void
gf_flow_class_init (GfFlowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_flow_dispose;
  widget_class->measure = gf_flow_measure;
  widget_class->size_allocate = gf_flow_size_allocate;
  widget_class->get_request_mode = gf_flow_get_request_mode;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
gf_flow_init (GfFlow *self)
{
}

GtkWidget *
gf_flow_new (int least_width, int gap)
{
  GfFlow *self = g_object_new (GF_TYPE_FLOW, NULL);

  self->least_width = least_width;
  self->gap = gap;
  return GTK_WIDGET (self);
}
