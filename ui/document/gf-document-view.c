#include "ui/document/gf-document-view.h"

#include "export/gf-writer.h"
#include "ui/document/gf-presenter.h"
#include "ui/document/gf-prune.h"
#include "ui/plot/gf-plot-canvas.h"
#include "ui/plot/gf-plot-view.h"

#include <glib/gi18n.h>

#define WIDEST_PAGE 1360
#define MARGIN 18

/* In milliseconds: a shorter wait is not shown, so that quick edits do not flicker. */
#define PATIENCE 120
#define HIGHLIGHT_TIME 1500

/* In milliseconds: how long widgets may be made for in each turn. Laying them out costs more. */
#define TURN 16
#define BUDGET 5

typedef struct
{
  char *id;
  GtkWidget *box;
  GfNode *block;
  gboolean pending;
  gboolean queued; /* The box is still empty, and the block waits for its turn. */
} Slot;

struct _GfDocumentView
{
  GtkWidget parent_instance;
  GfStage stage;
  GtkWidget *child; /* The scrolled window or, if embedded, the column. */
  GtkWidget *column;
  GtkWidget *waiting; /* Stands in for the blocks that are awaited and have nothing to show. */
  GtkAdjustment *adjustment;
  GPtrArray *slots;
  guint patience_timer;
  gboolean impatient;
  guint turn_timer;
  guint fitting; /* An idle call of fit_first_plot (). */
  gint64 spent;  /* Microseconds, in this turn. */

  char *wanted_plot;
  GtkWidget *highlighted; /* Weak. */
  gboolean must_scroll;
  guint highlight_timer;
};

G_DEFINE_FINAL_TYPE (GfDocumentView, gf_document_view, GTK_TYPE_WIDGET)

static void
free_slot (gpointer data)
{
  Slot *slot = data;

  g_free (slot->id);
  g_clear_pointer (&slot->block, gf_node_unref);
  g_free (slot);
}

static Slot *
get_slot (GfDocumentView *self, const char *id)
{
  Slot *slot;

  for (guint i = 0; i < self->slots->len; i++)
    if (g_str_equal (((Slot *) self->slots->pdata[i])->id, id))
      return self->slots->pdata[i];

  slot = g_new0 (Slot, 1);
  slot->id = g_strdup (id);
  slot->box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_set_visible (slot->box, FALSE);
  gtk_box_append (GTK_BOX (self->column), slot->box);
  g_ptr_array_add (self->slots, slot);
  return slot;
}

/* Returns whether any block is awaited. */
static gboolean
show_waiting (GfDocumentView *self)
{
  gboolean any = FALSE, any_empty = FALSE;

  for (guint i = 0; i < self->slots->len; i++)
    {
      const Slot *slot = self->slots->pdata[i];

      any |= slot->pending || slot->queued;
      any_empty |= slot->pending && slot->block == NULL;
      if (!slot->pending || self->impatient)
        gtk_widget_set_opacity (slot->box, slot->pending ? 0.4 : 1);
    }

  /* It goes last, where it moves nothing that the user is reading. */
  if (gtk_widget_get_next_sibling (self->waiting) != NULL)
    gtk_widget_insert_before (self->waiting, self->column, NULL);
  gtk_widget_set_visible (self->waiting, self->impatient && any_empty);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_BUSY, any, -1);
  return any;
}

static void
on_patience_ended (gpointer data)
{
  GfDocumentView *self = data;

  self->patience_timer = 0;
  self->impatient = TRUE;
  show_waiting (self);
}

static void
update_waiting (GfDocumentView *self)
{
  if (!show_waiting (self))
    {
      g_clear_handle_id (&self->patience_timer, g_source_remove);
      g_clear_pointer (&self->wanted_plot, g_free);
      self->impatient = FALSE;
    }
  else if (!self->impatient && self->patience_timer == 0)
    self->patience_timer = g_timeout_add_once (PATIENCE, on_patience_ended, self);
}

static gboolean
holds_plot (const GfNode *node, const char *id)
{
  g_autoptr (GPtrArray) plots = gf_node_list_plots (node);

  for (guint i = 0; i < plots->len; i++)
    if (g_str_equal (gf_plot_get_id (plots->pdata[i]), id))
      return TRUE;
  return FALSE;
}

/* Unfolds what hides it. */
static GtkWidget *
find_figure (GtkWidget *widget, const char *id)
{
  if (GF_IS_PLOT_VIEW (widget))
    return holds_plot (gf_presenter_get_node (widget), id) ? gtk_widget_get_parent (widget) : NULL;
  if (GTK_IS_EXPANDER (widget) && holds_plot (gf_presenter_get_node (widget), id))
    gtk_expander_set_expanded (GTK_EXPANDER (widget), TRUE);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      GtkWidget *found = find_figure (child, id);

      if (found != NULL)
        return found;
    }
  return NULL;
}

static void
end_highlight (GfDocumentView *self)
{
  if (self->highlighted != NULL)
    gtk_widget_remove_css_class (self->highlighted, "found");
  g_clear_weak_pointer (&self->highlighted);
  g_clear_handle_id (&self->highlight_timer, g_source_remove);
}

static void
on_highlight_ended (gpointer data)
{
  GfDocumentView *self = data;

  self->highlight_timer = 0;
  end_highlight (self);
}

static void
seek_plot (GfDocumentView *self, const Slot *slot)
{
  GtkWidget *figure;

  if (self->wanted_plot == NULL || slot->block == NULL
      || !holds_plot (slot->block, self->wanted_plot)
      || (figure = find_figure (slot->box, self->wanted_plot)) == NULL)
    return;

  end_highlight (self);
  g_clear_pointer (&self->wanted_plot, g_free);
  g_set_weak_pointer (&self->highlighted, figure);
  gtk_widget_add_css_class (figure, "found");
  self->highlight_timer = g_timeout_add_once (HIGHLIGHT_TIME, on_highlight_ended, self);
  self->must_scroll = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
gf_document_view_show_plot (GfDocumentView *self, const char *plot_id)
{
  g_free (self->wanted_plot);
  self->wanted_plot = g_strdup (plot_id);
  for (guint i = 0; i < self->slots->len; i++)
    seek_plot (self, self->slots->pdata[i]);
}

static void on_turn (gpointer data);

/* What is on show is replaced at once, so that it is never taken for current. A page that is built
 * from nothing is spread over several frames. */
static void
show_slot (GfDocumentView *self, Slot *slot)
{
  g_autoptr (GfNode) holder = gf_node_new (NULL, NULL);
  gint64 start = g_get_monotonic_time ();

  if (self->turn_timer == 0)
    self->turn_timer = g_timeout_add_once (TURN, on_turn, self);
  slot->queued = slot->block != NULL && !gtk_widget_get_visible (slot->box)
                 && self->spent > BUDGET * G_TIME_SPAN_MILLISECOND;
  if (slot->queued)
    return;

  gf_node_append (holder, slot->block);
  gf_present_children (slot->box, &self->stage, holder, GF_SHOW_ALL);
  if (slot->block != NULL)
    self->spent += g_get_monotonic_time () - start;
  g_signal_emit_by_name (self, "blocks-changed");
}

static void
on_turn (gpointer data)
{
  GfDocumentView *self = data;

  self->turn_timer = 0;
  self->spent = 0;
  for (guint i = 0; i < self->slots->len; i++)
    if (((Slot *) self->slots->pdata[i])->queued)
      {
        show_slot (self, self->slots->pdata[i]);
        seek_plot (self, self->slots->pdata[i]);
        update_waiting (self);
      }
}

void
gf_document_view_set_pending (GfDocumentView *self, const char *id)
{
  get_slot (self, id)->pending = TRUE;
  update_waiting (self);
}

void
gf_document_view_set_block (GfDocumentView *self, const char *id, GfNode *block)
{
  Slot *slot = get_slot (self, id);

  slot->pending = FALSE;
  if (block != slot->block)
    {
      g_clear_pointer (&slot->block, gf_node_unref);
      slot->block = block != NULL ? gf_node_ref (block) : NULL;
      show_slot (self, slot);
    }
  seek_plot (self, slot);
  update_waiting (self);
}

void
gf_document_view_set_error (GfDocumentView *self, const char *id, const char *message)
{
  g_autoptr (GfNode) block = gf_node_new (NULL, NULL);

  gf_node_add_verdict (block, GF_TONE_PROBLEM, "%s", message);
  gf_document_view_set_block (self, id, block);
}

void
gf_document_view_clear (GfDocumentView *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    gf_document_view_set_block (self, ((Slot *) self->slots->pdata[i])->id, NULL);
}

void
gf_document_view_set_options (GfDocumentView *self, const GfOptions *options)
{
  int digits = (int) gf_options_get_number (options, &gf_param_digits);

  if (digits == self->stage.digits)
    return;
  self->stage.digits = digits;
  for (guint i = 0; i < self->slots->len; i++)
    show_slot (self, self->slots->pdata[i]);
}

void
gf_document_view_set_embedded (GfDocumentView *self, gboolean embedded)
{
  g_autoptr (GtkWidget) column = g_object_ref (self->column);
  GtkWidget *parent = gtk_widget_get_parent (column);

  if (ADW_IS_CLAMP (parent))
    adw_clamp_set_child (ADW_CLAMP (parent), NULL);
  g_clear_pointer (&self->child, gtk_widget_unparent);
  gf_style_set (column, "doc-page", !embedded);
  self->child = column;
  self->adjustment = NULL;

  if (!embedded)
    {
      GtkWidget *clamp = g_object_new (ADW_TYPE_CLAMP, "child", column, "maximum-size", WIDEST_PAGE,
                                       "tightening-threshold", WIDEST_PAGE, NULL);
      GtkWidget *viewport =
          g_object_new (GTK_TYPE_VIEWPORT, "child", clamp, "scroll-to-focus", TRUE, NULL);

      self->child = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy",
                                  GTK_POLICY_NEVER, "hexpand", TRUE, "vexpand", TRUE, NULL);
      self->adjustment = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (self->child));
    }
  gtk_widget_set_parent (self->child, GTK_WIDGET (self));
}

static double
get_top (GfDocumentView *self, GtkWidget *widget)
{
  double x, y = 0;

  gtk_widget_translate_coordinates (widget, self->column, 0, 0, &x, &y);
  return y;
}

/* The block at the top of the screen, which should stay put when those above it change. */
static GtkWidget *
find_anchor (GfDocumentView *self)
{
  double top = self->adjustment != NULL ? gtk_adjustment_get_value (self->adjustment) : 0;

  for (guint i = 0; top > 0 && i < self->slots->len; i++)
    {
      GtkWidget *box = ((Slot *) self->slots->pdata[i])->box;

      if (gtk_widget_get_visible (box) && gtk_widget_get_height (box) > 0
          && get_top (self, box) + gtk_widget_get_height (box) > top)
        return box;
    }
  return NULL;
}

/* That of the block, or of the first thing in it. */
static const char *
find_title (const GfNode *node)
{
  if (node->plot != NULL)
    return gf_plot_get_title (node->plot);
  if (node->kind == GF_NODE_TABLE || (node->kind == GF_NODE_SECTION && node->text != NULL))
    return node->text;
  for (guint i = 0; node->kind <= GF_NODE_GRID && i < node->children->len; i++)
    if (gf_node_is_shown (gf_node_get_child (node, i), FALSE))
      return find_title (gf_node_get_child (node, i));
  return NULL;
}

GArray *
gf_document_view_list_headings (GfDocumentView *self)
{
  GArray *headings = g_array_new (FALSE, FALSE, sizeof (GfHeading));
  GtkWidget *anchor = find_anchor (self);

  for (guint i = 0; i < self->slots->len; i++)
    {
      const Slot *slot = self->slots->pdata[i];
      GfHeading heading = { slot->id };

      if (slot->block == NULL || !gtk_widget_get_visible (slot->box))
        continue;
      heading.title = headings->len == 0 ? _ ("Summary") : find_title (slot->block);
      if (heading.title != NULL)
        g_array_append_val (headings, heading);
      if (slot->box == anchor || (anchor == NULL && headings->len == 1))
        g_array_index (headings, GfHeading, headings->len - 1).is_current = TRUE;
    }
  return headings;
}

void
gf_document_view_jump (GfDocumentView *self, const char *id)
{
  gtk_adjustment_set_value (self->adjustment, get_top (self, get_slot (self, id)->box));
}

static GtkWidget *
find_canvas (GtkWidget *widget)
{
  GtkWidget *found = GF_IS_PLOT_CANVAS (widget) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = gtk_widget_get_visible (child) ? find_canvas (child) : NULL;
  return found;
}

/* A plot that begins on the first screen ends on it, whatever stands above. */
static void
fit_first_plot (gpointer data)
{
  GfDocumentView *self = data;
  GtkWidget *canvas = find_canvas (self->column);

  self->fitting = 0;
  if (canvas != NULL && gtk_widget_get_height (canvas) > 0)
    gf_plot_canvas_set_room (
        GF_PLOT_CANVAS (canvas),
        (int) MAX (gtk_widget_get_height (GTK_WIDGET (self)) - get_top (self, canvas) - MARGIN, 0));
}

static void
gf_document_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GfDocumentView *self = GF_DOCUMENT_VIEW (widget);
  GtkWidget *anchor = find_anchor (self);
  double offset =
      anchor != NULL ? gtk_adjustment_get_value (self->adjustment) - get_top (self, anchor) : 0;

  gtk_widget_allocate (self->child, width, height, baseline, NULL);
  if (self->must_scroll && self->highlighted != NULL && self->adjustment != NULL)
    {
      anchor = self->highlighted;
      offset = -MAX ((height - gtk_widget_get_height (anchor)) / 2, 0) + MARGIN;
    }
  self->must_scroll = FALSE;
  if (self->fitting == 0 && self->adjustment != NULL)
    self->fitting = g_idle_add_once (fit_first_plot, self);

  if (anchor != NULL
      && get_top (self, anchor) + offset != gtk_adjustment_get_value (self->adjustment))
    {
      gtk_adjustment_set_value (self->adjustment, get_top (self, anchor) + offset);
      gtk_widget_allocate (self->child, width, height, baseline, NULL);
    }
}

static void
gf_document_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (GF_DOCUMENT_VIEW (widget)->child, orientation,
                      orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1, minimum, natural,
                      NULL, NULL);
}

static void
gf_document_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  gf_snapshot_visible_part (widget, GF_DOCUMENT_VIEW (widget)->child, snapshot);
}

static GtkSizeRequestMode
gf_document_view_get_request_mode (GtkWidget *widget)
{
  return gtk_widget_get_request_mode (GF_DOCUMENT_VIEW (widget)->child);
}

static void
gf_document_view_compute_expand (GtkWidget *widget, gboolean *horizontal, gboolean *vertical)
{
  *horizontal = TRUE;
  *vertical = GF_DOCUMENT_VIEW (widget)->adjustment != NULL;
}

static void
on_option_changed (const GfParam *param, const char *value, gpointer self)
{
  g_signal_emit_by_name (self, "option-changed", param->id, value);
}

static void
gf_document_view_dispose (GObject *object)
{
  GfDocumentView *self = GF_DOCUMENT_VIEW (object);

  end_highlight (self);
  g_clear_handle_id (&self->patience_timer, g_source_remove);
  g_clear_handle_id (&self->turn_timer, g_source_remove);
  g_clear_handle_id (&self->fitting, g_source_remove);
  g_clear_pointer (&self->child, gtk_widget_unparent);
  g_clear_pointer (&self->slots, g_ptr_array_unref);
  g_clear_pointer (&self->wanted_plot, g_free);
  g_clear_object (&self->stage.engine);
  g_clear_object (&self->stage.selection);
  G_OBJECT_CLASS (gf_document_view_parent_class)->dispose (object);
}

static void
gf_document_view_class_init (GfDocumentViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_document_view_dispose;
  widget_class->measure = gf_document_view_measure;
  widget_class->size_allocate = gf_document_view_size_allocate;
  widget_class->snapshot = gf_document_view_snapshot;
  widget_class->get_request_mode = gf_document_view_get_request_mode;
  widget_class->compute_expand = gf_document_view_compute_expand;
  gtk_widget_class_set_css_name (widget_class, "document");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_signal_new ("option-changed", GF_TYPE_DOCUMENT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  g_signal_new ("blocks-changed", GF_TYPE_DOCUMENT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
gf_document_view_init (GfDocumentView *self)
{
  GtkWidget *spinner = gtk_spinner_new ();

  self->stage = (GfStage){ .option_changed = on_option_changed, .data = self };
  self->slots = g_ptr_array_new_with_free_func (free_slot);
  self->column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  self->waiting = g_object_new (GTK_TYPE_BOX, "spacing", 10, "halign", GTK_ALIGN_CENTER, "visible",
                                FALSE, NULL);
  gtk_widget_add_css_class (self->waiting, "doc-waiting");
  g_object_bind_property (self->waiting, "visible", spinner, "spinning", G_BINDING_DEFAULT);
  gtk_box_append (GTK_BOX (self->waiting), spinner);
  gtk_box_append (GTK_BOX (self->waiting), gtk_label_new (_ ("Working…")));
  gtk_box_append (GTK_BOX (self->column), self->waiting);

  self->child = self->column;
  gtk_widget_set_parent (self->column, GTK_WIDGET (self));
  gf_document_view_set_embedded (self, FALSE);
  gf_document_view_set_options (self, NULL);
}

GtkWidget *
gf_document_view_new (GfEngine *engine, GfSelection *selection)
{
  GfDocumentView *self = g_object_new (GF_TYPE_DOCUMENT_VIEW, NULL);

  g_set_object (&self->stage.engine, engine);
  g_set_object (&self->stage.selection, selection);
  return GTK_WIDGET (self);
}
