#include "ui/sidebar/gf-predictor-list.h"

#include "base/gf-format.h"
#include "ui/sidebar/gf-predictor-row.h"
#include "ui/sidebar/gf-role-row.h"
#include "ui/sidebar/gf-search.h"
#include "ui/window/gf-dialogs.h"

#include <glib/gi18n.h>

#define FIRST_BATCH 24
#define NEXT_BATCH 50

struct _GfPredictorList
{
  GtkBox parent_instance;

  GfDraft *draft;
  GtkWidget *search;
  GtkBox *box;
  GtkButton *more;
  GtkWidget *nothing;

  GPtrArray *rows; /* Reused for whichever columns are shown. */
  guint n_shown;
  guint limit;
};

G_DEFINE_FINAL_TYPE (GfPredictorList, gf_predictor_list, GTK_TYPE_BOX)

/* From each column's name to the first variable of the mean that reads it alone. */
static GHashTable *
map_variables (const GfSpec *spec)
{
  GHashTable *variables = g_hash_table_new (g_str_hash, g_str_equal);
  const GPtrArray *terms = spec->parts[GF_PART_MEAN]->terms;

  for (guint i = 0; i < terms->len; i++)
    {
      const GPtrArray *factors = ((const GfTerm *) terms->pdata[i])->variables;

      for (guint j = 0; j < factors->len; j++)
        {
          const char *column = gf_variable_get_column (factors->pdata[j]);

          if (column != NULL && !g_hash_table_contains (variables, column))
            g_hash_table_insert (variables, (gpointer) column, factors->pdata[j]);
        }
    }
  return variables;
}

static gboolean
has_other_role (GfPredictorList *self, const GfColumn *column)
{
  for (GfRole role = 0; role < GF_N_ROLES; role++)
    {
      const GfExpr *expr = gf_role_get_expr (role, gf_draft_get_spec (self->draft));

      if (expr != NULL && role != GF_ROLE_OFFSET
          && g_strcmp0 (gf_expr_get_column (expr), gf_column_get_name (column)) == 0)
        return TRUE;
    }
  return FALSE;
}

/* The columns that match the search, in the table's order but for one that is named in full. */
static GPtrArray *
list_matches (GfPredictorList *self, GHashTable *variables)
{
  const GfTable *table = gf_draft_get_table (self->draft);
  const GfColumn *response = gf_draft_get_response (self->draft);
  const char *query = gtk_editable_get_text (GTK_EDITABLE (self->search));
  GPtrArray *matches = g_ptr_array_new ();

  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      GfColumn *column = gf_table_get_column (table, i);
      const char *name = gf_column_get_name (column);

      if ((column == response || has_other_role (self, column))
          && !g_hash_table_contains (variables, name))
        continue;
      if (gf_search_matches (query, name))
        g_ptr_array_insert (matches, g_ascii_strcasecmp (query, name) == 0 ? 0 : -1, column);
    }
  return matches;
}

static void
show_next (GfPredictorList *self, GfColumn *column, const GfVariable *variable)
{
  if (self->n_shown == self->rows->len)
    {
      g_ptr_array_add (self->rows, gf_predictor_row_new (self->draft));
      gtk_box_append (self->box, self->rows->pdata[self->n_shown]);
    }
  gf_predictor_row_show (self->rows->pdata[self->n_shown], column, variable);
  gtk_widget_show (self->rows->pdata[self->n_shown++]);
}

static void
update (GfPredictorList *self)
{
  g_autoptr (GHashTable) variables = map_variables (gf_draft_get_spec (self->draft));
  g_autoptr (GPtrArray) matches = list_matches (self, variables);
  g_autofree char *label = NULL;
  guint n_hidden;

  /* Past the limit come only those that are ticked, so that the model stays in sight. */
  self->n_shown = 0;
  for (guint i = 0; i < matches->len && self->n_shown < 2 * self->limit; i++)
    {
      const GfVariable *variable =
          g_hash_table_lookup (variables, gf_column_get_name (matches->pdata[i]));

      if (i < self->limit || variable != NULL)
        show_next (self, matches->pdata[i], variable);
    }
  for (guint i = self->n_shown; i < self->rows->len; i++)
    gtk_widget_hide (self->rows->pdata[i]);

  n_hidden = matches->len - self->n_shown;
  label = g_strdup_printf (
      ngettext ("Show More (%s other column)", "Show More (%s other columns)", n_hidden),
      gf_format_count (n_hidden).text);
  gtk_button_set_label (self->more, label);
  gtk_widget_set_visible (GTK_WIDGET (self->more), n_hidden > 0);
  gtk_widget_set_visible (self->nothing,
                          matches->len == 0
                              && *gtk_editable_get_text (GTK_EDITABLE (self->search)) != '\0');
}

static void
on_search_changed (GfPredictorList *self)
{
  self->limit = FIRST_BATCH;
  update (self);
}

static void
clear_search (GfPredictorList *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
}

/* Enter ticks the best match and makes way for the next name. */
static void
on_search_activated (GfPredictorList *self)
{
  if (self->n_shown == 0 || *gtk_editable_get_text (GTK_EDITABLE (self->search)) == '\0')
    return;
  gf_predictor_row_toggle (self->rows->pdata[0]);
  clear_search (self);
}

static void
show_more (GfPredictorList *self)
{
  self->limit += NEXT_BATCH;
  update (self);
}

static void
tick_matches (GtkWidget *widget, const char *action, GVariant *tick)
{
  GfPredictorList *self = GF_PREDICTOR_LIST (widget);
  g_autoptr (GHashTable) variables = map_variables (gf_draft_get_spec (self->draft));
  g_autoptr (GPtrArray) matches = list_matches (self, variables);
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  const GfColumn *labels = gf_table_get_label_column (gf_draft_get_table (self->draft));

  if (g_variant_get_boolean (tick) && matches->len >= GF_MAX_COEFFICIENTS)
    {
      gf_dialogs_toast (widget,
                        _ ("A model has room for %s coefficients. Search for fewer columns."),
                        gf_format_count (GF_MAX_COEFFICIENTS).text);
      return;
    }

  for (guint i = 0; i < matches->len; i++)
    {
      const char *name = gf_column_get_name (matches->pdata[i]);
      gboolean ticked = g_hash_table_contains (variables, name);

      if (!g_variant_get_boolean (tick) && ticked)
        gf_spec_remove_predictor (spec, GF_PART_MEAN, name);
      else if (g_variant_get_boolean (tick) && !ticked && matches->pdata[i] != labels)
        gf_spec_add_predictor (spec, GF_PART_MEAN, name);
    }
  gf_draft_apply (self->draft, spec);
}

void
gf_predictor_list_focus_search (GfPredictorList *self)
{
  gtk_widget_grab_focus (self->search);
}

static void
gf_predictor_list_finalize (GObject *object)
{
  GfPredictorList *self = GF_PREDICTOR_LIST (object);

  g_ptr_array_unref (self->rows);
  g_object_unref (self->draft);
  G_OBJECT_CLASS (gf_predictor_list_parent_class)->finalize (object);
}

static void
gf_predictor_list_class_init (GfPredictorListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_predictor_list_finalize;
  gtk_widget_class_install_action (widget_class, "predictors.tick", "b", tick_matches);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/sidebar/gf-predictor-list.ui");
  gtk_widget_class_bind_template_child (widget_class, GfPredictorList, search);
  gtk_widget_class_bind_template_child (widget_class, GfPredictorList, box);
  gtk_widget_class_bind_template_child (widget_class, GfPredictorList, more);
  gtk_widget_class_bind_template_child (widget_class, GfPredictorList, nothing);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, clear_search);
  gtk_widget_class_bind_template_callback (widget_class, show_more);
}

static void
gf_predictor_list_init (GfPredictorList *self)
{
  self->rows = g_ptr_array_new ();
  self->limit = FIRST_BATCH;
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
gf_predictor_list_new (GfDraft *draft)
{
  GfPredictorList *self = g_object_new (GF_TYPE_PREDICTOR_LIST, NULL);

  self->draft = g_object_ref (draft);
  g_signal_connect_object (gf_draft_get_engine (draft), "opened", G_CALLBACK (clear_search), self,
                           G_CONNECT_SWAPPED);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
