#include "ui/sidebar/gf-hold-list.h"

#include "import/gf-import.h"
#include "model/fit/gf-distribution.h"

#include <glib/gi18n.h>
#include <math.h>

struct _GfHoldList
{
  AdwBin parent_instance;

  GfDraft *draft;
  const GfFamilyParameter *parameters;
  GtkWidget *labels[GF_N_PARTS], *entries[GF_N_PARTS];
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfHoldList, gf_hold_list, ADW_TYPE_BIN)

static double
read_entry (GtkWidget *entry)
{
  return gf_import_parse_cell (gtk_editable_get_text (GTK_EDITABLE (entry)), GF_COLUMN_NUMBER);
}

static gboolean
is_same (double a, double b)
{
  return a == b || (isnan (a) && isnan (b));
}

static void
show_value (GtkWidget *entry, double value)
{
  g_autofree char *text = isnan (value) ? g_strdup ("") : g_strdup_printf ("%.15g", value);

  if (is_same (read_entry (entry), value))
    return;
  gtk_editable_set_text (GTK_EDITABLE (entry), text);
  gtk_widget_remove_css_class (entry, "error");
}

static void
update (GfHoldList *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfFamilyParameter *each = self->parameters = spec->family->parameters;

  for (guint k = 0; k < GF_N_PARTS && !self->updating; k++)
    {
      gboolean exists = each != NULL && each->id != NULL;

      gtk_widget_set_visible (self->labels[k], exists);
      gtk_widget_set_visible (self->entries[k], exists);
      if (!exists)
        continue;
      gtk_label_set_text (GTK_LABEL (self->labels[k]), _ (each->title));
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->entries[k]),
                                      GTK_ACCESSIBLE_PROPERTY_LABEL, _ (each->title), -1);
      self->updating = TRUE;
      show_value (self->entries[k], gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, each->id));
      self->updating = FALSE;
      each++;
    }
}

/* What is not yet a value that the parameter can take, such as the 0 of 0.5, changes nothing. */
static void
on_changed (GfHoldList *self, GtkWidget *entry)
{
  const GfFamilyParameter *parameter = self->parameters;
  g_autoptr (GfSpec) spec = NULL;
  double value = read_entry (entry);

  if (self->updating || gf_draft_has_left (entry))
    return;
  for (guint k = 0; self->entries[k] != entry; k++)
    parameter++;
  if (gtk_entry_get_text_length (GTK_ENTRY (entry)) > 0
      && !(value > parameter->least && value < parameter->most))
    {
      gtk_widget_add_css_class (entry, "error");
      return;
    }
  gtk_widget_remove_css_class (entry, "error");
  spec = gf_draft_edit (self->draft);
  if (is_same (value, gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, parameter->id)))
    return;
  gf_spec_set_number (spec, GF_CLAUSE_HOLD, parameter->id, value);
  self->updating = TRUE;
  gf_draft_apply_with_family (self->draft, spec);
  self->updating = FALSE;
}

static void
gf_hold_list_finalize (GObject *object)
{
  g_object_unref (GF_HOLD_LIST (object)->draft);
  G_OBJECT_CLASS (gf_hold_list_parent_class)->finalize (object);
}

static void
gf_hold_list_class_init (GfHoldListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_hold_list_finalize;
}

static void
gf_hold_list_init (GfHoldList *self)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 8, NULL);

  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label",
                                 _ ("Type values to test the data against a stated distribution."),
                                 "xalign", 0.0, "wrap", TRUE, "css-classes",
                                 (const char *[]){ "caption", "dim-label", NULL }, NULL),
                   0, 0, 2, 1);
  for (int k = 0; k < GF_N_PARTS; k++)
    {
      self->labels[k] =
          g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "hexpand", TRUE, NULL);
      self->entries[k] =
          g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Estimated"), "width-chars", 10,
                        "max-width-chars", 10, "input-purpose", GTK_INPUT_PURPOSE_NUMBER, NULL);
      g_signal_connect_object (self->entries[k], "changed", G_CALLBACK (on_changed), self,
                               G_CONNECT_SWAPPED);
      gtk_grid_attach (grid, self->labels[k], 0, k + 1, 1, 1);
      gtk_grid_attach (grid, self->entries[k], 1, k + 1, 1, 1);
    }
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (grid));
}

GtkWidget *
gf_hold_list_new (GfDraft *draft)
{
  GfHoldList *self = g_object_new (GF_TYPE_HOLD_LIST, NULL);

  self->draft = g_object_ref (draft);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
