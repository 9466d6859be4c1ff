#include "ui/document/gf-table-body-private.h"

#include "ui/document/gf-presenter.h"

#include <math.h>

#define GAP 4        /* Between columns, besides the labels' own padding. */
#define PADDING 4    /* Above and below a line. */
#define GROUP_LEAD 8 /* More, above a group's heading. */

/* Such a table is set more tightly, so as to fit in the smallest window. */
#define MANY_COLUMNS 8

G_DEFINE_FINAL_TYPE (GfTableBody, gf_table_body, GTK_TYPE_WIDGET)

static GfTableCell *
get_cell (const GfTableBody *self, guint row, guint column)
{
  return &self->cells[row * self->n_columns + column];
}

static int
get_indent (const GfTableBody *self, guint row, guint column)
{
  return (int) lround (get_line (self, row)->entries[column].indent * self->digit_width
                       / PANGO_SCALE);
}

static GtkRequestedSize *
measure_columns (const GfTableBody *self, int *minimum, int *natural)
{
  GtkRequestedSize *sizes = g_new0 (GtkRequestedSize, self->n_columns);

  *minimum = *natural = 2 * INSET;
  for (guint c = 0; c < self->n_columns; c++)
    {
      for (guint r = 0; r < self->n_rows; r++)
        if (get_line (self, r)->kind != GF_LINE_GROUP)
          {
            int least, most;

            gf_table_cell_measure_width (get_cell (self, r, c), get_indent (self, r, c), &least,
                                         &most);
            sizes[c].minimum_size = MAX (sizes[c].minimum_size, least + GAP);
            sizes[c].natural_size = MAX (sizes[c].natural_size, most + GAP);
          }
      *minimum += sizes[c].minimum_size;
      *natural += sizes[c].natural_size;
    }
  return sizes;
}

static void
find_lefts (const GfTableBody *self, int width, int *lefts)
{
  int minimum, natural, spare;
  g_autofree GtkRequestedSize *sizes = measure_columns (self, &minimum, &natural);

  spare = gtk_distribute_natural_allocation (MAX (width - minimum, 0), self->n_columns, sizes);
  lefts[0] = INSET;
  for (guint c = 0; c < self->n_columns; c++)
    {
      int share = spare / (int) (self->n_columns - c);

      lefts[c + 1] = lefts[c] + sizes[c].minimum_size + share;
      spare -= share;
    }
}

static int
get_cell_width (const GfTableBody *self, const int *lefts, guint row, guint column, int width)
{
  if (get_line (self, row)->kind == GF_LINE_GROUP)
    return width - 2 * INSET;
  return lefts[column + 1] - lefts[column] - GAP;
}

static int
get_lead (const GfTableBody *self, guint row)
{
  return PADDING + (get_line (self, row)->kind == GF_LINE_GROUP ? GROUP_LEAD : 0);
}

static void
find_tops (const GfTableBody *self, int width, const int *lefts, int *tops)
{
  tops[0] = 0;
  for (guint r = 0; r < self->n_rows; r++)
    {
      int height = 0;

      for (guint c = 0; c < self->n_columns; c++)
        {
          int own = gf_table_cell_measure_height (get_cell (self, r, c), get_indent (self, r, c),
                                                  get_cell_width (self, lefts, r, c, width));

          height = MAX (height, own);
        }
      tops[r + 1] = tops[r] + get_lead (self, r) + height + PADDING;
    }
}

static void
measure_digit (GfTableBody *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_size (layout, &self->digit_width, NULL);
}

static void
gf_table_body_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  GfTableBody *self = GF_TABLE_BODY (widget);
  g_autofree int *lefts = g_new (int, self->n_columns + 1);
  g_autofree int *tops = g_new (int, self->n_rows + 1);
  int least, most;

  measure_digit (self);
  g_free (measure_columns (self, &least, &most));
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      /* Wrapping a little is better than losing the place beside a plot. */
      *minimum = MIN (least, 4 * STEP);
      *natural = (least + most) / 2;
      return;
    }
  find_lefts (self, for_size < 0 ? most : for_size, lefts);
  find_tops (self, for_size < 0 ? most : for_size, lefts, tops);
  *minimum = *natural = tops[self->n_rows];
}

/* Text is centred beside plots and buttons, which are taller. */
static int
get_drop (const GfTableBody *self, guint row, guint column, int width)
{
  int room = self->tops[row + 1] - self->tops[row] - get_lead (self, row) - PADDING;

  for (guint c = 0; c < self->n_columns; c++)
    if (get_cell (self, row, c)->widget != NULL)
      return (room
              - gf_table_cell_measure_height (get_cell (self, row, column),
                                              get_indent (self, row, column), width))
             / 2;
  return 0;
}

static void
gf_table_body_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GfTableBody *self = GF_TABLE_BODY (widget);

  find_lefts (self, width, self->lefts);
  find_tops (self, width, self->lefts, self->tops);
  g_signal_handlers_block_by_func (self->adjustment, gtk_widget_queue_allocate, self);
  gtk_adjustment_configure (self->adjustment, get_scroll (self), 0,
                            MAX (self->lefts[self->n_columns] + INSET, width), STEP, width / 2.0,
                            width);
  g_signal_handlers_unblock_by_func (self->adjustment, gtk_widget_queue_allocate, self);

  for (guint r = 0; r < self->n_rows; r++)
    for (guint c = 0; c < self->n_columns; c++)
      {
        GtkAllocation box = { self->lefts[c] - (c > 0 ? get_scroll (self) : 0),
                              self->tops[r] + get_lead (self, r),
                              get_cell_width (self, self->lefts, r, c, width) };

        box.y += get_drop (self, r, c, box.width);
        gf_table_cell_allocate (get_cell (self, r, c), get_indent (self, r, c),
                                self->table->numeric[c], box);
      }
}

static void
shade (GfTableBody *self, GtkSnapshot *snapshot, float alpha, GdkRectangle box)
{
  GdkRGBA colour;

  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (self)), &colour);
  colour.alpha *= alpha;
  gtk_snapshot_append_color (snapshot, &colour,
                             &GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height));
}

static void
snapshot_rules (GfTableBody *self, GtkSnapshot *snapshot, int width)
{
  for (guint r = 0; r < self->n_rows; r++)
    {
      GfLineKind kind = get_line (self, r)->kind;
      gboolean strong =
          r > 0 && (get_line (self, r - 1)->kind == GF_LINE_HEADER || kind == GF_LINE_TOTAL);

      if (r > 0)
        shade (self, snapshot, strong ? 0.22F : 0.08F,
               (GdkRectangle){ 0, self->tops[r], width, 1 });
      if (r == self->current && kind != GF_LINE_HEADER && kind != GF_LINE_GROUP)
        shade (self, snapshot, 0.06F,
               (GdkRectangle){ 0, self->tops[r], width, self->tops[r + 1] - self->tops[r] });
    }
}

static void
gf_table_body_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GfTableBody *self = GF_TABLE_BODY (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  int edge;

  if (self->n_columns == 0)
    return;
  edge = self->lefts[1];
  snapshot_rules (self, snapshot, width);
  for (guint r = 0; r < self->n_rows; r++)
    gf_table_cell_snapshot (get_cell (self, r, 0), widget, snapshot);

  gtk_snapshot_push_clip (snapshot, &GRAPHENE_RECT_INIT (edge, 0, MAX (width - edge, 0), height));
  for (guint c = 1; c < self->n_columns && self->lefts[c] - get_scroll (self) < width; c++)
    for (guint r = 0; r < self->n_rows && self->lefts[c + 1] - get_scroll (self) > edge; r++)
      gf_table_cell_snapshot (get_cell (self, r, c), widget, snapshot);
  gtk_snapshot_pop (snapshot);

  /* Shadows show on which side there is more. */
  for (int i = 1; i <= 4; i++)
    {
      if (get_scroll (self) > 0)
        shade (self, snapshot, 0.03F, (GdkRectangle){ edge, 0, i * i / 2 + 1, height });
      if (self->lefts[self->n_columns] - get_scroll (self) > width)
        shade (self, snapshot, 0.03F, (GdkRectangle){ width - i * i, 0, i * i, height });
    }
}

/* Keeps the cells that are still within the table. */
static void
resize (GfTableBody *self, guint n_rows, guint n_columns)
{
  GfTableCell *cells = g_new0 (GfTableCell, (gsize) n_rows * n_columns);

  for (guint r = 0; r < self->n_rows; r++)
    for (guint c = 0; c < self->n_columns; c++)
      if (r < n_rows && c < n_columns)
        cells[r * n_columns + c] = *get_cell (self, r, c);
      else
        gf_table_cell_clear (get_cell (self, r, c));

  g_free (self->cells);
  g_free (self->lefts);
  g_free (self->tops);
  self->cells = cells;
  self->lefts = g_new0 (int, n_columns + 1);
  self->tops = g_new0 (int, n_rows + 1);
  self->n_rows = n_rows;
  self->n_columns = n_columns;
  if (self->current >= n_rows)
    self->current = NO_ROW;
}

void
gf_table_body_show (GfTableBody *self, const GfTabular *table, guint first, guint n_lines)
{
  GtkWidget *previous = NULL;

  resize (self, n_lines + gf_tabular_has_header (table), table->n_columns);
  gf_style_set (GTK_WIDGET (self), "dense", table->n_columns >= MANY_COLUMNS);
  self->table = table;
  self->first = first;
  for (guint r = 0; r < self->n_rows; r++)
    for (guint c = 0; c < self->n_columns; c++)
      previous = gf_table_cell_update (get_cell (self, r, c), GTK_WIDGET (self), previous,
                                       get_line (self, r), &get_line (self, r)->entries[c],
                                       table->numeric[c]);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

GtkAdjustment *
gf_table_body_get_adjustment (GfTableBody *self)
{
  return self->adjustment;
}

const GfLine *
gf_table_body_get_current (GfTableBody *self)
{
  return self->current != NO_ROW ? get_line (self, self->current) : NULL;
}

static GtkSizeRequestMode
gf_table_body_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
gf_table_body_finalize (GObject *object)
{
  GfTableBody *self = GF_TABLE_BODY (object);

  g_free (self->lefts);
  g_free (self->tops);
  g_object_unref (self->adjustment);
  G_OBJECT_CLASS (gf_table_body_parent_class)->finalize (object);
}

static void
gf_table_body_dispose (GObject *object)
{
  resize (GF_TABLE_BODY (object), 0, 0);
  G_OBJECT_CLASS (gf_table_body_parent_class)->dispose (object);
}

static void
gf_table_body_class_init (GfTableBodyClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_table_body_dispose;
  G_OBJECT_CLASS (klass)->finalize = gf_table_body_finalize;
  widget_class->measure = gf_table_body_measure;
  widget_class->size_allocate = gf_table_body_size_allocate;
  widget_class->snapshot = gf_table_body_snapshot;
  widget_class->get_request_mode = gf_table_body_get_request_mode;
  gtk_widget_class_set_css_name (widget_class, "doctable");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_signal_new ("line-activated", GF_TYPE_TABLE_BODY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
gf_table_body_init (GfTableBody *self)
{
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->adjustment, "value-changed",
                           G_CALLBACK (gtk_widget_queue_allocate), self, G_CONNECT_SWAPPED);
  resize (self, 0, 0);
  self->current = NO_ROW;
  gf_table_body_listen (self);
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "overflow",
                GTK_OVERFLOW_HIDDEN, NULL);
}

GtkWidget *
gf_table_body_new (void)
{
  return g_object_new (GF_TYPE_TABLE_BODY, NULL);
}
