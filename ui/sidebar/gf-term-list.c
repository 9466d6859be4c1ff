#include "ui/sidebar/gf-term-list.h"

#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

#define MOST_SHOWN 40
#define LABEL_KEY "gf-term"

struct _GfTermList
{
  GtkBox parent_instance;

  GfDraft *draft;
  GfPart part;
  char *shown; /* The model text that the rows were made for. */
  GtkBox *rows;

  /* An interaction multiplies one term of the model by another; these are their labels. */
  GfPicker *pickers[2];
  char *chosen[2];
};

G_DEFINE_FINAL_TYPE (GfTermList, gf_term_list, GTK_TYPE_BOX)

static guint
count_terms (const GfSpec *spec, GfPart part)
{
  return spec->parts[part] != NULL ? spec->parts[part]->terms->len : 0;
}

static const GfTerm *
get_term (const GfSpec *spec, GfPart part, guint position)
{
  return spec->parts[part]->terms->pdata[position];
}

/* The position of the term with this label, or -1. */
static int
find_term (const GfSpec *spec, GfPart part, const char *label)
{
  for (guint i = 0; i < count_terms (spec, part); i++)
    if (g_strcmp0 (get_term (spec, part, i)->label, label) == 0)
      return (int) i;
  return -1;
}

/* A main effect of the mean has its tick among the predictors, unless it reads several columns. */
static gboolean
is_listed (const GfTerm *term, GfPart part)
{
  return part != GF_PART_MEAN || term->variables->len > 1
         || gf_variable_get_column (term->variables->pdata[0]) == NULL;
}

guint
gf_term_list_count (const GfSpec *spec, GfPart part)
{
  guint count = 0;

  for (guint i = 0; i < count_terms (spec, part); i++)
    count += is_listed (get_term (spec, part, i), part);
  return count;
}

static char *
dup_title (const GfTerm *term)
{
  GString *title = g_string_new (NULL);

  for (guint i = 0; i < term->variables->len; i++)
    g_string_append_printf (title, "%s%s", i > 0 ? " × " : "",
                            ((const GfVariable *) term->variables->pdata[i])->label);
  return g_string_free (title, FALSE);
}

static void
on_remove_clicked (GfTermList *self, GObject *button)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  int position = find_term (spec, self->part, g_object_get_data (button, LABEL_KEY));

  /* The button is about to go, and the keyboard needs somewhere to be. */
  gtk_widget_child_focus (GTK_WIDGET (self->pickers[0]), GTK_DIR_TAB_FORWARD);
  gf_spec_drop_term (spec, self->part, (guint) position);
  gf_draft_apply (self->draft, spec);
}

static GtkWidget *
term_row_new (GfTermList *self, const GfTerm *term)
{
  g_autofree char *title = dup_title (term);
  /* Translators: the placeholder is a term of the model, such as “age × race”. */
  g_autofree char *name = g_strdup_printf (_ ("Remove %s"), title);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *remove = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "tooltip-text", name, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (remove), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data_full (G_OBJECT (remove), LABEL_KEY, g_strdup (term->label), g_free);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (on_remove_clicked), self);

  gtk_widget_add_css_class (row, "term");
  gtk_box_append (GTK_BOX (row),
                  g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (GTK_BOX (row), remove);
  return row;
}

static void
show_chosen (GfTermList *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);

  for (guint i = 0; i < 2 && self->part == GF_PART_MEAN; i++)
    {
      int position = find_term (spec, GF_PART_MEAN, self->chosen[i]);
      g_autofree char *title = position >= 0 ? dup_title (get_term (spec, GF_PART_MEAN, position))
                                             : g_strdup (_ ("Choose…"));

      if (position < 0)
        g_clear_pointer (&self->chosen[i], g_free);
      gf_picker_set_current (self->pickers[i], self->chosen[i], title);
    }
}

static void
update (GfTermList *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  GtkWidget *row;
  guint n_rows = 0;

  if (g_strcmp0 (self->shown, gf_draft_get_text (self->draft)) == 0)
    return;
  g_free (self->shown);
  self->shown = g_strdup (gf_draft_get_text (self->draft));

  while ((row = gtk_widget_get_first_child (GTK_WIDGET (self->rows))) != NULL)
    gtk_box_remove (self->rows, row);
  for (guint i = 0; i < count_terms (spec, self->part); i++)
    if (is_listed (get_term (spec, self->part, i), self->part) && n_rows++ < MOST_SHOWN)
      gtk_box_append (self->rows, term_row_new (self, get_term (spec, self->part, i)));
  if (n_rows > MOST_SHOWN)
    gtk_box_append (self->rows, g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "label",
                                              _ ("The rest are in the model text."), NULL));

  gtk_widget_set_visible (GTK_WIDGET (self->rows), n_rows > 0);
  show_chosen (self);
}

static void
fill_terms (GfTermList *self, GfPicker *picker)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const char *other = self->chosen[picker == self->pickers[0]];

  if (count_terms (spec, GF_PART_MEAN) < 2)
    {
      gf_picker_add_heading (picker, _ ("Tick at least two predictors first."));
      return;
    }

  for (guint i = 0; i < count_terms (spec, GF_PART_MEAN); i++)
    {
      const GfTerm *term = get_term (spec, GF_PART_MEAN, i);
      g_autofree char *title = dup_title (term);

      if (g_strcmp0 (term->label, other) != 0)
        gf_picker_add (picker, term->label, title, NULL, NULL);
    }
}

static void
add_product (GfTermList *self)
{
  const GfSpec *old = gf_draft_get_spec (self->draft);
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  g_autoptr (GPtrArray) variables = g_ptr_array_new ();

  for (guint i = 0; i < 2; i++)
    {
      int position = find_term (old, GF_PART_MEAN, self->chosen[i]);

      g_ptr_array_extend (variables, get_term (old, GF_PART_MEAN, position)->variables, NULL, NULL);
      g_clear_pointer (&self->chosen[i], g_free);
    }
  gf_spec_add_term (spec, GF_PART_MEAN, (GfVariable *const *) variables->pdata, variables->len);
  gf_draft_apply (self->draft, spec);
}

static void
pick_term (GfTermList *self, const char *label, GfPicker *picker)
{
  guint which = picker == self->pickers[1];

  g_free (self->chosen[which]);
  self->chosen[which] = g_strdup (label);
  show_chosen (self);
  if (self->chosen[0] == NULL || self->chosen[1] == NULL)
    return;
  add_product (self);
  show_chosen (self);
}

static void
fill_columns (GfTermList *self, GfPicker *picker)
{
  gf_picker_add_columns (picker, gf_draft_get_table (self->draft), FALSE);
}

static void
pick_column (GfTermList *self, const char *column)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  gf_spec_add_predictor (spec, self->part, column);
  gf_draft_apply_with_family (self->draft, spec);
}

static GtkWidget *
product_row_new (GfTermList *self)
{
  const char *names[] = { _ ("First term of a new interaction"),
                          _ ("Second term of a new interaction") };
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  for (guint i = 0; i < 2; i++)
    {
      self->pickers[i] = gf_picker_new (names[i]);
      gf_picker_connect (self->pickers[i], G_CALLBACK (fill_terms), G_CALLBACK (pick_term), self);
      gtk_widget_set_hexpand (GTK_WIDGET (self->pickers[i]), TRUE);
      if (i > 0)
        gtk_box_append (GTK_BOX (row), gtk_label_new ("×"));
      gtk_box_append (GTK_BOX (row), GTK_WIDGET (self->pickers[i]));
    }
  return row;
}

static GtkWidget *
column_picker_new (GfTermList *self)
{
  self->pickers[0] =
      gf_picker_new (self->part == GF_PART_ZERO ? _ ("Add a predictor of extra zeros")
                                                : _ ("Add a predictor of the dispersion"));
  gf_picker_set_current (self->pickers[0], NULL, _ ("Add a column…"));
  gf_picker_connect (self->pickers[0], G_CALLBACK (fill_columns), G_CALLBACK (pick_column), self);
  return GTK_WIDGET (self->pickers[0]);
}

static void
gf_term_list_finalize (GObject *object)
{
  GfTermList *self = GF_TERM_LIST (object);

  g_free (self->chosen[0]);
  g_free (self->chosen[1]);
  g_free (self->shown);
  g_object_unref (self->draft);
  G_OBJECT_CLASS (gf_term_list_parent_class)->finalize (object);
}

static void
gf_term_list_class_init (GfTermListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_term_list_finalize;
}

static void
gf_term_list_init (GfTermList *self)
{
  self->rows = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->rows));
}

GtkWidget *
gf_term_list_new (GfDraft *draft, GfPart part)
{
  GfTermList *self =
      g_object_new (GF_TYPE_TERM_LIST, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);

  self->draft = g_object_ref (draft);
  self->part = part;
  gtk_box_append (GTK_BOX (self),
                  part == GF_PART_MEAN ? product_row_new (self) : column_picker_new (self));
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
