/* A table or a field list as a card, with its title, its pages and the ways to take it elsewhere.
 */
#include "base/gf-format.h"
#include "engine/gf-engine.h"
#include "export/gf-clip.h"
#include "export/gf-writer.h"
#include "ui/document/gf-pin.h"
#include "ui/document/gf-table-body.h"
#include "ui/document/gf-tools.h"
#include "ui/document/gf-write-notice.h"
#include "ui/plot/gf-popup.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>

/* A long table is shown a page at a time, which bounds the cost of every update. */
#define MOST_LINES 48
#define PAGE_LINES 25
#define SCREEN_LINES 16
#define MOST_SENTENCES 20

#define GF_TYPE_TABLE_CARD (gf_table_card_get_type ())
G_DECLARE_FINAL_TYPE (GfTableCard, gf_table_card, GF, TABLE_CARD, GtkWidget)

struct _GfTableCard
{
  GtkWidget parent_instance;
  const GfStage *stage;
  GfNode *node;
  GfTabular *table;
  guint page;

  GtkWidget *heading, *tools, *pin, *controls, *body, *scrollbar, *footnotes, *foot;
  GtkWidget *pager, *range, *context_menu; /* NULL until needed. */
};

G_DEFINE_FINAL_TYPE (GfTableCard, gf_table_card, GTK_TYPE_WIDGET)

static GtkWidget *
make_page_button (const char *icon, const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label,
                                    "action-name", action, "has-frame", FALSE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  return button;
}

static void
make_pager (GfTableCard *self)
{
  self->pager = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  self->range = gtk_label_new (NULL);
  gtk_widget_add_css_class (self->pager, "doc-pager");
  gtk_widget_set_halign (self->pager, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (self->pager),
                  make_page_button ("go-previous-symbolic", _ ("Previous Rows"), "table.previous"));
  gtk_box_append (GTK_BOX (self->pager), self->range);
  gtk_box_append (GTK_BOX (self->pager),
                  make_page_button ("go-next-symbolic", _ ("Next Rows"), "table.next"));
  gtk_widget_insert_before (self->pager, GTK_WIDGET (self), self->footnotes);
}

static void
show_page (GfTableCard *self)
{
  guint n_header = gf_tabular_has_header (self->table);
  guint total = self->table->n_lines - n_header;
  guint size = total > MOST_LINES ? PAGE_LINES : MOST_LINES;
  guint first, count;
  g_autofree char *range = NULL;

  self->page = MIN (self->page, total > 0 ? (total - 1) / size : 0);
  first = self->page * size;
  count = MIN (size, total - first);
  gf_table_body_show (GF_TABLE_BODY (self->body), self->table, n_header + first, count);

  if (self->pager == NULL && count < total)
    make_pager (self);
  if (self->pager == NULL)
    return;
  /* Translators: the rows of a table that are on show, as in "26 to 50 of 500". */
  range = g_strdup_printf (_ ("%s to %s of %s"), gf_format_count (first + 1).text,
                           gf_format_count (first + count).text, gf_format_count (total).text);
  gf_prose_set (self->range, range);
  gtk_widget_set_visible (self->pager, count < total);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.previous", first > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.next", first + count < total);
}

static void
turn_page (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfTableCard *self = GF_TABLE_CARD (widget);

  self->page += g_str_equal (action, "table.next") ? 1 : -1;
  show_page (self);
}

/* Takes over @text. */
static GdkContentProvider *
offer_as (const char *mime_type, char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

  return gdk_content_provider_new_for_bytes (mime_type, bytes);
}

static void
copy_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfTableCard *self = GF_TABLE_CARD (widget);
  g_autoptr (GfTabular) table = gf_tabular_new (self->node, self->stage->digits);
  g_autofree char *text = gf_clip_table_as_text (table);
  GdkContentProvider *forms[] = {
    offer_as ("text/html", gf_clip_table_as_html (table)),
    gdk_content_provider_new_typed (G_TYPE_STRING, text),
  };
  g_autoptr (GdkContentProvider) both = gdk_content_provider_new_union (forms, 2);

  gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), both);
  gf_dialogs_toast (widget, "%s", _ ("Table copied"));
}

static void
copy_sentence (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_copy_sentence (widget, g_variant_get_string (parameter, NULL));
}

static void
toggle_pin (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gf_pin_toggle (widget, GF_TABLE_CARD (widget)->stage->engine);
}

static gpointer
make_csv (GfRun *run, gpointer document, GError **error)
{
  char *text = gf_writer_to_text (&gf_writer_csv, document, NULL);

  return g_bytes_new_take (text, strlen (text));
}

static void
on_path_chosen (GtkWidget *widget, const char *path, gpointer document)
{
  gf_engine_export_async (
      GF_TABLE_CARD (widget)->stage->engine, path, make_csv, gf_node_ref (document),
      (GDestroyNotify) gf_node_unref, gf_write_notice_show,
      gf_write_notice_new (widget, _ ("Table saved"), _ ("The Table Was Not Saved")));
}

static void
save_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfNode *node = GF_TABLE_CARD (widget)->node;
  const GfFileKind kinds[] = { { _ (gf_writer_csv.title), gf_writer_csv.id }, { NULL } };
  g_autofree char *name = g_strdup (node->text != NULL ? node->text : _ ("Table"));
  GfNode *document = gf_node_new (NULL, NULL);

  gf_node_append (document, node);
  gf_dialogs_save (widget, _ ("Save Table"), g_strdelimit (name, "/.", '-'), kinds, on_path_chosen,
                   document, (GDestroyNotify) gf_node_unref);
}

static void
add_sentence_item (GMenu *menu, const char *label, const char *sentence)
{
  g_autoptr (GString) plain = g_string_new (label);
  g_autoptr (GMenuItem) item = NULL;

  g_string_replace (plain, "_", "__", 0);
  item = g_menu_item_new (plain->str, NULL);
  g_menu_item_set_action_and_target (item, "table.copy-sentence", "s", sentence);
  g_menu_append_item (menu, item);
}

static const char *
get_sentence (const GfLine *line)
{
  return line != NULL && line->node != NULL ? line->node->sentence : NULL;
}

/* @line, if it has a sentence, is the one that the menu is for. */
static GMenuModel *
make_menu (GfTableCard *self, const GfLine *line)
{
  const char *sentence = get_sentence (line) != NULL ? get_sentence (line) : self->node->sentence;
  g_autoptr (GMenu) rows = g_menu_new ();
  const char *pin = gf_pin_get_label (GTK_WIDGET (self), self->stage->engine);
  GMenu *menu = g_menu_new ();
  guint n_rows = 0;

  g_menu_append (menu, _ ("_Copy Table"), "table.copy");
  if (sentence != NULL)
    add_sentence_item (menu, _ ("Copy as Sentence"), sentence);

  for (guint l = 0; get_sentence (line) == NULL && l < self->table->n_lines; l++)
    if (get_sentence (&self->table->lines[l]) != NULL && n_rows++ < MOST_SENTENCES)
      {
        const GfEntry *name = &self->table->lines[l].entries[0];
        g_autofree char *label = gf_text_with_model (name->text, name->cell.model);

        add_sentence_item (rows, label, get_sentence (&self->table->lines[l]));
      }
  if (n_rows > 0)
    g_menu_append_submenu (menu, _ ("Copy a _Row as Sentence"), G_MENU_MODEL (rows));

  if (self->stage->engine != NULL)
    g_menu_append (menu, _ ("_Save as CSV…"), "table.save");
  if (pin != NULL)
    g_menu_append (menu, pin, "table.pin");
  return G_MENU_MODEL (menu);
}

static void
create_menu (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenuModel) menu = make_menu (self, NULL);

  gtk_menu_button_set_menu_model (button, menu);
}

static void
open_context_menu (GfTableCard *self, double x, double y)
{
  g_autoptr (GMenuModel) menu =
      make_menu (self, gf_table_body_get_current (GF_TABLE_BODY (self->body)));

  gf_popup_show (&self->context_menu, GTK_WIDGET (self), menu, x, y);
}

static void
on_secondary_click (GfTableCard *self, int n_presses, double x, double y)
{
  open_context_menu (self, x, y);
}

static void
pop_up_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  open_context_menu (GF_TABLE_CARD (widget), gtk_widget_get_width (widget) / 2.0, 0);
}

static void
on_line_activated (GfTableCard *self, guint line)
{
  const GfNode *row = self->table->lines[line].node;
  char number[16];

  if (row == NULL || row->data_row == 0)
    return;
  g_snprintf (number, sizeof number, "%u", row->data_row);
  gtk_widget_activate_action (GTK_WIDGET (self), GF_ACTION_SELECT_ROWS, "s", number);
}

/* The scrollbar keeps its room, so that the card's height does not depend on its own layout. */
static void
on_extent_changed (GfTableCard *self, GtkAdjustment *adjustment)
{
  gboolean scrolls =
      gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  gtk_widget_set_opacity (self->scrollbar, scrolls);
  gtk_widget_set_can_target (self->scrollbar, scrolls);
}

static void
gf_table_card_dispose (GObject *object)
{
  GfTableCard *self = GF_TABLE_CARD (object);
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (child);
  g_clear_pointer (&self->table, gf_tabular_free);
  g_clear_pointer (&self->node, gf_node_unref);
  G_OBJECT_CLASS (gf_table_card_parent_class)->dispose (object);
}

static void
gf_table_card_class_init (GfTableCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gf_table_card_dispose;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, copy_table);
  gtk_widget_class_install_action (widget_class, "table.copy-sentence", "s", copy_sentence);
  gtk_widget_class_install_action (widget_class, "table.save", NULL, save_table);
  gtk_widget_class_install_action (widget_class, "table.pin", NULL, toggle_pin);
  gtk_widget_class_install_action (widget_class, "table.previous", NULL, turn_page);
  gtk_widget_class_install_action (widget_class, "table.next", NULL, turn_page);
  gtk_widget_class_install_action (widget_class, "table.menu", NULL, pop_up_menu);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu",
                                       NULL);
}

static void
gf_table_card_init (GfTableCard *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkWidget *menu = gf_tool_menu_new ("view-more-symbolic", _ ("Copy or Save the Table"));
  GtkGesture *click = gtk_gesture_click_new ();
  GtkAdjustment *adjustment;

  gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_layout_manager (widget)),
                                  GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (widget, "card");
  gtk_widget_add_css_class (widget, "doc-table");

  self->tools = gf_tools_new ();
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (menu), create_menu, self, NULL);
  gtk_box_append (GTK_BOX (self->tools), menu);
  self->controls = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  gtk_widget_add_css_class (self->controls, "doc-foot");
  self->foot = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  gtk_widget_add_css_class (self->foot, "doc-foot");
  self->footnotes = gf_prose_new ("doc-note");

  self->body = gf_table_body_new ();
  adjustment = gf_table_body_get_adjustment (GF_TABLE_BODY (self->body));
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_HORIZONTAL, adjustment);
  on_extent_changed (self, adjustment);
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (on_extent_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->body, "line-activated", G_CALLBACK (on_line_activated), self);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_secondary_click), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
}

/* Without a title, the buttons stand beside the table and not on a line of their own. */
static GtkWidget *
create_table (const GfStage *stage, const GfNode *node)
{
  GfTableCard *self = g_object_new (GF_TYPE_TABLE_CARD, NULL);
  GtkWidget *middle = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gboolean titled = node->text != NULL;

  self->stage = stage;
  gtk_box_prepend (GTK_BOX (self->tools), self->pin = gf_pin_new (stage->engine, titled));
  self->heading = gf_heading_new ("heading", titled ? self->tools : NULL);
  gtk_box_append (GTK_BOX (middle), self->body);
  if (!titled)
    {
      gtk_orientable_set_orientation (GTK_ORIENTABLE (self->tools), GTK_ORIENTATION_VERTICAL);
      gtk_box_append (GTK_BOX (middle), self->tools);
    }

  gtk_widget_set_parent (self->heading, GTK_WIDGET (self));
  gtk_widget_set_parent (middle, GTK_WIDGET (self));
  gtk_widget_set_parent (self->scrollbar, GTK_WIDGET (self));
  gtk_widget_set_parent (self->footnotes, GTK_WIDGET (self));
  gtk_widget_set_parent (self->foot, GTK_WIDGET (self));
  gtk_widget_set_parent (self->controls, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

static void
update_table (GtkWidget *widget, const GfStage *stage, const GfNode *node)
{
  GfTableCard *self = GF_TABLE_CARD (widget);
  g_autoptr (GString) footnotes = g_string_new (NULL);

  g_clear_pointer (&self->table, gf_tabular_free);
  g_clear_pointer (&self->node, gf_node_unref);
  self->node = gf_node_ref (gf_presenter_get_node (widget));
  self->table = gf_tabular_new (node, stage->digits);
  if (self->table->n_lines > SCREEN_LINES)
    gf_tabular_repeat_badges (self->table);
  show_page (self);

  for (guint i = 0; i < self->table->footnotes->len; i++)
    g_string_append_printf (footnotes, "%s%s", i > 0 ? "\n" : "",
                            (const char *) self->table->footnotes->pdata[i]);
  gf_prose_set (self->footnotes, footnotes->len > 0 ? footnotes->str : NULL);
  gf_heading_update (self->heading, node);
  gf_tools_update (self->tools, node, FALSE);
  gf_pin_update (self->pin);
  gf_present_children (self->foot, stage, node, GF_SHOW_CONTENT);
  gf_present_children (self->controls, stage, node, GF_SHOW_CONTROLS);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->body), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  node->text != NULL ? node->text : _ ("Table"),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("The Up and Down keys read its rows."), -1);
}

const GfPresenter gf_presenter_table = { create_table, update_table };
