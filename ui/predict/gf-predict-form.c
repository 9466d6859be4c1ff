#include "ui/predict/gf-predict-form.h"

#include "base/gf-format.h"
#include "import/gf-import.h"

#include <glib/gi18n.h>
#include <math.h>

/* Nobody types more than this, and each row takes time to build. */
#define MOST_ROWS 30

struct _GfPredictForm
{
  AdwPreferencesGroup parent_instance;

  GfPredictionForm *fields;
  GtkWidget *inputs[MOST_ROWS];
  guint n_inputs;
};

G_DEFINE_FINAL_TYPE (GfPredictForm, gf_predict_form, ADW_TYPE_PREFERENCES_GROUP)

static void
announce_change (GfPredictForm *self)
{
  g_signal_emit_by_name (self, "changed");
}

static GtkWidget *
new_input (GfPredictForm *self, const GfFormField *field)
{
  GtkWidget *input;

  if (field->choices == NULL)
    {
      input = g_object_new (GTK_TYPE_ENTRY, "text", field->typical, "width-chars", 10,
                            "max-width-chars", 10, "xalign", 1.0, NULL);
      g_signal_connect_swapped (input, "changed", G_CALLBACK (announce_change), self);
      return input;
    }

  input = gtk_drop_down_new_from_strings ((const char *const *) field->choices);
  /* Newer GTKs would name it after the choice that it shows. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (input), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  for (guint k = 0; field->choices[k] != NULL; k++)
    if (g_strcmp0 (field->choices[k], field->typical) == 0)
      gtk_drop_down_set_selected (GTK_DROP_DOWN (input), k);
  g_signal_connect_swapped (input, "notify::selected", G_CALLBACK (announce_change), self);
  return input;
}

static void
add_row (GfPredictForm *self, const GfFormField *field)
{
  GtkWidget *input = new_input (self, field);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), field->name);
  if (field->range != NULL)
    adw_action_row_set_subtitle (ADW_ACTION_ROW (row), field->range);
  gtk_widget_set_valign (input, GTK_ALIGN_CENTER);
  gtk_accessible_update_property (GTK_ACCESSIBLE (input), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  field->name, -1);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), input);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), row);
  self->inputs[self->n_inputs++] = input;
}

static char *
describe (guint n_fields)
{
  if (n_fields == 0)
    return g_strdup (_ ("This model has no predictors, so it expects the same of every row."));
  if (n_fields <= MOST_ROWS)
    return g_strdup (_ ("Each starts at a typical value."));
  return g_strdup_printf (_ ("These are the first %s; the others stay at typical values. To set "
                             "them all, load a file."),
                          gf_format_count (MOST_ROWS).text);
}

GfPredictForm *
gf_predict_form_new (GfPredictionForm *fields)
{
  guint n_fields = gf_prediction_form_get_n_fields (fields);
  g_autofree char *description = describe (n_fields);
  GfPredictForm *self = g_object_new (GF_TYPE_PREDICT_FORM, "title", _ ("Predictors"),
                                      "description", description, "margin-start", 18, "margin-end",
                                      2, "margin-top", 12, "margin-bottom", 18, NULL);

  self->fields = fields;
  for (guint k = 0; k < MIN (n_fields, MOST_ROWS); k++)
    add_row (self, gf_prediction_form_get_field (fields, k));
  return self;
}

GfTable *
gf_predict_form_read (GfPredictForm *self, GError **error)
{
  double answers[MOST_ROWS];
  const GfFormField *unread = NULL;

  for (guint k = 0; k < self->n_inputs; k++)
    {
      const GfFormField *field = gf_prediction_form_get_field (self->fields, k);
      GtkWidget *input = self->inputs[k];

      answers[k] =
          GTK_IS_DROP_DOWN (input)
              ? gtk_drop_down_get_selected (GTK_DROP_DOWN (input))
              : gf_import_parse_cell (gtk_editable_get_text (GTK_EDITABLE (input)), field->type);
      gtk_widget_remove_css_class (input, "error");
      if (isnan (answers[k]))
        {
          gtk_widget_add_css_class (input, "error");
          unread = field;
        }
    }
  if (unread == NULL)
    return gf_prediction_form_fill (self->fields, answers, self->n_inputs);
  /* Translators: a column, and an example. */
  g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("Give “%s” a value such as %s."), unread->name,
               unread->typical);
  return NULL;
}

static void
gf_predict_form_finalize (GObject *object)
{
  gf_prediction_form_free (GF_PREDICT_FORM (object)->fields);

  G_OBJECT_CLASS (gf_predict_form_parent_class)->finalize (object);
}

static void
gf_predict_form_class_init (GfPredictFormClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_predict_form_finalize;
  g_signal_new ("changed", GF_TYPE_PREDICT_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
gf_predict_form_init (GfPredictForm *self)
{
}
