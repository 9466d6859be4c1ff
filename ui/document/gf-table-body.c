#include "ui/document/gf-table-body.h"

#include "ui/document/gf-table-cells.h"

#include <math.h>

#define INSET 8      /* At the left and right edges. */
#define GAP 4        /* Between columns, besides the labels' own padding. */
#define PADDING 4    /* Above and below a line. */
#define GROUP_LEAD 8 /* More, above a group's heading. */
#define STEP 48
#define NO_ROW G_MAXUINT

/* Here a row is a place on the screen, and a line is what the table has there. */
struct _GfTableBody
{
  GtkWidget parent_instance;
  const GfTabular *table;
  guint first, n_rows, n_columns;
  GfTableCell *cells;
  GtkAdjustment *adjustment;
  int digit_width;
  int *lefts; /* The edges of the columns before scrolling, and of the rows. */
  int *tops;
  guint current;
  double dragged;
};

G_DEFINE_FINAL_TYPE (GfTableBody, gf_table_body, GTK_TYPE_WIDGET)

static const GfLine *
get_line (const GfTableBody *self, guint row)
{
  guint n_header = gf_tabular_has_header (self->table);

  return &self->table->lines[row < n_header ? 0 : self->first + row - n_header];
}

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

static int
get_scroll (const GfTableBody *self)
{
  return (int) gtk_adjustment_get_value (self->adjustment);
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

static guint
find_span (const int *edges, guint n_spans, int position)
{
  for (guint i = 0; i < n_spans; i++)
    if (position >= edges[i] && position < edges[i + 1])
      return i;
  return NO_ROW;
}

static gboolean
gf_table_body_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                             GtkTooltip *tooltip)
{
  GfTableBody *self = GF_TABLE_BODY (widget);
  guint row = find_span (self->tops, self->n_rows, y);
  guint column = find_span (self->lefts, self->n_columns, x);
  g_autoptr (GStrvBuilder) builder = NULL;
  g_auto (GStrv) lines = NULL;
  g_autofree char *text = NULL;
  const GfEntry *entry;

  if (column != 0)
    column = find_span (self->lefts, self->n_columns, x + get_scroll (self));
  if (keyboard || row == NO_ROW || column == NO_ROW)
    return FALSE;

  entry = &get_line (self, row)->entries[column];
  builder = g_strv_builder_new ();
  if (entry->caption != NULL && get_line (self, row)->kind == GF_LINE_HEADER)
    g_strv_builder_add (builder, entry->caption);
  if (entry->cell.note != NULL)
    g_strv_builder_add (builder, entry->cell.note);
  if (entry->node != NULL && entry->node->explanation != NULL)
    g_strv_builder_add_many (builder, entry->node->explanation, entry->node->formula, NULL);
  lines = g_strv_builder_end (builder);
  text = g_strjoinv ("\n\n", lines);
  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

static void
set_current (GfTableBody *self, guint row)
{
  gboolean linked;

  if (row == self->current)
    return;
  self->current = row;
  linked = row != NO_ROW && get_line (self, row)->node != NULL
           && get_line (self, row)->node->data_row != 0;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), linked ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (GfTableBody *self, double x, double y)
{
  set_current (self, find_span (self->tops, self->n_rows, (int) y));
}

static void
on_leave (GfTableBody *self)
{
  set_current (self, NO_ROW);
}

static void
activate_current (GfTableBody *self)
{
  if (self->current != NO_ROW)
    g_signal_emit_by_name (self, "line-activated",
                           (guint) (get_line (self, self->current) - self->table->lines));
}

static void
on_pressed (GfTableBody *self)
{
  self->dragged = 0;
}

static void
on_released (GfTableBody *self, int n_presses, double x, double y)
{
  on_motion (self, x, y);
  activate_current (self);
}

static gboolean
scroll_by (GfTableBody *self, double distance)
{
  double before = gtk_adjustment_get_value (self->adjustment);

  gtk_adjustment_set_value (self->adjustment, before + distance);
  return gtk_adjustment_get_value (self->adjustment) != before;
}

static gboolean
on_scroll (GfTableBody *self, double dx, double dy, GtkEventController *controller)
{
  if (gtk_event_controller_get_current_event_state (controller) & GDK_SHIFT_MASK)
    return scroll_by (self, dy * STEP);
  if (gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller))
      == GDK_SCROLL_UNIT_WHEEL)
    return scroll_by (self, dx * STEP);
  return fabs (dx) > fabs (dy) && scroll_by (self, dx);
}

/* The scrollbar of a tall table is often out of sight. */
static void
on_drag (GfTableBody *self, double dx, double dy, GtkGesture *gesture)
{
  if (fabs (dx) > INSET && fabs (dx) > fabs (dy) && scroll_by (self, self->dragged - dx))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->dragged = dx;
}

/* A screen reader hears the whole line, each value after its heading. */
static void
speak_current (GfTableBody *self)
{
  const GfLine *line = get_line (self, self->current);
  g_autoptr (GString) speech = g_string_new (NULL);

  for (guint c = 0; c < self->n_columns; c++)
    {
      const GfEntry *entry = &line->entries[c], *head = &self->table->lines[0].entries[c];
      g_autofree char *name = gf_text_with_model (head->text, head->cell.model);
      g_autofree char *value = gf_text_with_model (entry->text, entry->cell.model);

      if (*value != '\0' && c > 0 && gf_tabular_has_header (self->table))
        g_string_append_printf (speech, "; %s: %s", name, value);
      else if (*value != '\0')
        g_string_append_printf (speech, "%s%s", c > 0 ? ": " : "", value);
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, speech->str,
                                  -1);
}

static gboolean
step_current (GfTableBody *self, int step)
{
  guint first = gf_tabular_has_header (self->table);
  guint row = self->current == NO_ROW ? first : self->current + step;
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);
  double x, y;

  if (row < first || row >= self->n_rows)
    return FALSE;
  set_current (self, row);
  speak_current (self);
  if (viewport != NULL
      && gtk_widget_translate_coordinates (GTK_WIDGET (self),
                                           gtk_viewport_get_child (GTK_VIEWPORT (viewport)), 0,
                                           self->tops[row], &x, &y))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)), y - STEP,
                               y + 2 * STEP);
  return TRUE;
}

static gboolean
on_key (GfTableBody *self, guint key)
{
  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      return step_current (self, key == GDK_KEY_Up ? -1 : 1);
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      return scroll_by (self, key == GDK_KEY_Left ? -STEP : STEP);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_space:
      activate_current (self);
      return TRUE;
    default:
      return FALSE;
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
  widget_class->query_tooltip = gf_table_body_query_tooltip;
  widget_class->get_request_mode = gf_table_body_get_request_mode;
  gtk_widget_class_set_css_name (widget_class, "doctable");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_signal_new ("line-activated", GF_TYPE_TABLE_BODY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static GtkEventController *
add_controller (GfTableBody *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
gf_table_body_init (GfTableBody *self)
{
  GtkEventController *motion =
      add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  GtkEventController *drag =
      add_controller (self, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (on_drag));

  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  add_controller (self, gtk_event_controller_focus_new (), "leave", G_CALLBACK (on_leave));
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_pressed), self);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                  "scroll", G_CALLBACK (on_scroll));

  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->adjustment, "value-changed",
                           G_CALLBACK (gtk_widget_queue_allocate), self, G_CONNECT_SWAPPED);
  resize (self, 0, 0);
  self->current = NO_ROW;
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "overflow",
                GTK_OVERFLOW_HIDDEN, NULL);
}

GtkWidget *
gf_table_body_new (void)
{
  return g_object_new (GF_TYPE_TABLE_BODY, NULL);
}
