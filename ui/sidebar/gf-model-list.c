#include "ui/sidebar/gf-model-list.h"

#include "model/spec/gf-random-term.h"
#include "ui/data/gf-editor.h"
#include "ui/document/gf-badge.h"
#include "ui/sidebar/gf-draft.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

/* One for each slot, made when the slot is first used. */
typedef struct
{
  GtkListBoxRow *row;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkWidget *rename;
  char *text;
  char *terms;
  char *response;
  char *kind;
} Entry;

struct _GfModelList
{
  AdwBin parent_instance;

  GfEngine *engine;
  GtkListBox *box;
  Entry entries[GF_MAX_MODELS];
  guint n_entries;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfModelList, gf_model_list, ADW_TYPE_BIN)

static GtkLabel *
line_new (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                       "single-line-mode", TRUE, NULL);
}

static void
add_entry (GfModelList *self)
{
  guint slot = self->n_entries++;
  Entry *entry = &self->entries[slot];
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *lines = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                   TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  /* Translators: the placeholder is the model's letter. */
  g_autofree char *name = g_strdup_printf (_ ("Remove Model %s"), gf_model_get_letter (slot));
  GtkWidget *remove =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                    "tooltip-text", name, "valign", GTK_ALIGN_CENTER, NULL);

  entry->title = line_new ();
  entry->subtitle = line_new ();
  gtk_widget_set_css_classes (GTK_WIDGET (entry->subtitle),
                              (const char *[]){ "caption", "dim-label", NULL });
  gtk_box_append (GTK_BOX (lines), GTK_WIDGET (entry->title));
  gtk_box_append (GTK_BOX (lines), GTK_WIDGET (entry->subtitle));

  gtk_accessible_update_property (GTK_ACCESSIBLE (remove), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (remove), "s", gf_model_get_letter (slot));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (remove), "win.remove-model");

  gtk_box_append (GTK_BOX (box), gf_badge_new (slot));
  gtk_box_append (GTK_BOX (box), lines);
  entry->rename = gf_icon_button_new ("document-edit-symbolic", _ ("Name This Model"));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (entry->rename), "win.name-model");
  gtk_box_append (GTK_BOX (box), entry->rename);
  gtk_box_append (GTK_BOX (box), remove);
  entry->row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", FALSE, NULL);
  gtk_list_box_append (self->box, GTK_WIDGET (entry->row));
}

/* What can tell two models with the same response and terms apart. */
static char *
dup_kind (const GfSpec *spec)
{
  GString *kind = g_string_new (_ (spec->family->title));

  if (spec->link != spec->family->links[0])
    g_string_append_printf (kind, " (%s)", spec->link->id);
  if (spec->random->len > 0)
    {
      g_autofree char *groupings = gf_spec_dup_groupings (spec);
      guint n_slopes = 0;

      for (guint t = 0; t < spec->random->len; t++)
        n_slopes += ((const GfRandomTerm *) spec->random->pdata[t])->effects->terms->len;
      g_string_append (kind, " · ");
      /* Translators: the placeholder is a column's name. */
      g_string_append_printf (kind, n_slopes > 0 ? _ ("slopes by %s") : _ ("grouped by %s"),
                              groupings);
    }
  if (spec->parts[GF_PART_DISPERSION] != NULL)
    g_string_append_printf (kind, " · %s", _ ("dispersion terms"));
  if (spec->parts[GF_PART_ZERO] != NULL)
    g_string_append_printf (kind, " · %s", _ ("zero terms"));
  if (spec->parts[GF_PART_MEAN]->offsets->len > 0)
    g_string_append_printf (kind, " · %s", _ ("offset"));
  if (spec->weights != NULL || spec->freq != NULL)
    g_string_append_printf (kind, " · %s", _ ("weighted"));
  return g_string_free (kind, FALSE);
}

static void
show_model (GfModelList *self, const GfRecipeModel *model)
{
  Entry *entry = &self->entries[model->slot];
  g_autoptr (GfSpec) spec = NULL;

  if (g_strcmp0 (entry->text, model->text) == 0)
    return;

  spec = gf_draft_parse (model->text, gf_engine_get_table (self->engine));
  g_free (entry->terms);
  g_free (entry->text);
  g_free (entry->response);
  g_free (entry->kind);
  entry->text = g_strdup (model->text);
  entry->terms = gf_spec_dup_label (spec);
  entry->response = g_strdup (spec->response != NULL ? spec->response->label : _ ("No response"));
  entry->kind = dup_kind (spec);
}

static void
show_title (const Entry *entry, const GfRecipeModel *model)
{
  const char *label = model->name != NULL ? model->name : entry->terms;
  g_autofree char *name = NULL;

  gtk_label_set_text (entry->title, label);
  gtk_widget_set_tooltip_text (GTK_WIDGET (entry->title), model->text);
  /* Translators: a model's letter, and its predictors. */
  name = g_strdup_printf (_ ("Model %s: %s"), gf_model_get_letter (model->slot), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry->row), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, entry->kind, -1);
}

static void
scroll_to (GfModelList *self, GtkListBoxRow *row)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);
  graphene_rect_t bounds;

  if (scroller != NULL && row != NULL
      && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self), &bounds))
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)),
                               (double) bounds.origin.y,
                               (double) (bounds.origin.y + bounds.size.height));
}

/* A new row has no place until it has been laid out. */
static gboolean
reveal_current (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (GF_MODEL_LIST (widget)->box);

  if (row != NULL && gtk_widget_get_mapped (GTK_WIDGET (row))
      && gtk_widget_get_height (GTK_WIDGET (row)) == 0)
    return G_SOURCE_CONTINUE;
  scroll_to (GF_MODEL_LIST (widget), row);
  return G_SOURCE_REMOVE;
}

/* What sets a model apart from those with the same terms, response and kind; or NULL. */
static char *
dup_difference (GfModelList *self, const GfRecipe *recipe, const Entry *entry)
{
  g_autoptr (GPtrArray) twins = g_ptr_array_new ();

  for (guint i = 0; i < recipe->n_models; i++)
    {
      const Entry *other = &self->entries[recipe->models[i].slot];

      if (g_str_equal (other->terms, entry->terms) && g_str_equal (other->kind, entry->kind)
          && g_str_equal (other->response, entry->response))
        g_ptr_array_add (twins, other->text);
    }
  return gf_model_text_dup_difference (entry->text, twins);
}

/* A second line appears only when the models differ in more than their terms. */
static void
show_subtitles (GfModelList *self, const GfRecipe *recipe)
{
  gboolean one_response = TRUE, one_kind = TRUE;

  for (guint i = 1; i < recipe->n_models; i++)
    {
      const Entry *first = &self->entries[recipe->models[0].slot];
      const Entry *entry = &self->entries[recipe->models[i].slot];

      one_response &= g_str_equal (entry->response, first->response);
      one_kind &= g_str_equal (entry->kind, first->kind);
    }
  for (guint i = 0; i < recipe->n_models; i++)
    {
      const Entry *entry = &self->entries[recipe->models[i].slot];
      g_autofree char *both = g_strconcat (entry->response, " · ", entry->kind, NULL);
      g_autofree char *difference = dup_difference (self, recipe, entry);

      gtk_label_set_text (entry->subtitle, difference != NULL ? difference
                                           : one_response     ? entry->kind
                                                              : both);
      gtk_widget_set_visible (GTK_WIDGET (entry->subtitle),
                              !one_response || !one_kind || difference != NULL);
      show_title (entry, &recipe->models[i]);
    }
}

static void
update (GfModelList *self)
{
  const GfRecipe *recipe = gf_engine_get_recipe (self->engine);
  guint current = gf_engine_get_current (self->engine);
  GtkListBoxRow *selected = NULL;

  for (guint i = 0; i < recipe->n_models; i++)
    {
      while (self->n_entries <= recipe->models[i].slot)
        add_entry (self);
      show_model (self, &recipe->models[i]);
    }
  show_subtitles (self, recipe);

  self->updating = TRUE;
  for (guint slot = 0; slot < self->n_entries; slot++)
    {
      const Entry *entry = &self->entries[slot];

      gtk_widget_set_visible (GTK_WIDGET (entry->row), gf_recipe_get_model (recipe, slot) != NULL);
      gtk_widget_set_visible (entry->rename, slot == current);
      if (slot == current)
        selected = entry->row;
    }
  if (selected != gtk_list_box_get_selected_row (self->box))
    {
      gtk_list_box_select_row (self->box, selected);
      gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_current, NULL, NULL);
    }
  self->updating = FALSE;
}

static void
on_row_selected (GfModelList *self, GtkListBoxRow *row)
{
  if (row != NULL && !self->updating)
    gf_engine_set_current (self->engine, (guint) gtk_list_box_row_get_index (row));
}

static void
gf_model_list_finalize (GObject *object)
{
  GfModelList *self = GF_MODEL_LIST (object);

  for (guint slot = 0; slot < self->n_entries; slot++)
    {
      g_free (self->entries[slot].text);
      g_free (self->entries[slot].terms);
      g_free (self->entries[slot].response);
      g_free (self->entries[slot].kind);
    }
  g_object_unref (self->engine);
  G_OBJECT_CLASS (gf_model_list_parent_class)->finalize (object);
}

static void
gf_model_list_class_init (GfModelListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_model_list_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "modellist");
}

static void
gf_model_list_init (GfModelList *self)
{
  GtkWidget *placeholder =
      g_object_new (GTK_TYPE_LABEL, "label", _ ("Choose a response to start one."), "xalign", 0.0,
                    "wrap", TRUE, "css-classes", (const char *[]){ "dim-label", NULL }, NULL);

  self->box = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->box), "navigation-sidebar");
  gtk_list_box_set_placeholder (self->box, placeholder);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->box), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Models"), -1);
  g_signal_connect_object (self->box, "row-selected", G_CALLBACK (on_row_selected), self,
                           G_CONNECT_SWAPPED);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->box));
}

GtkWidget *
gf_model_list_new (GfEngine *engine)
{
  GfModelList *self = g_object_new (GF_TYPE_MODEL_LIST, NULL);

  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
