#include "ui/sidebar/gf-predictor-row.h"

#include "model/curve/gf-curve-edit.h"
#include "ui/sidebar/gf-curve-gallery.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

/* A choice's id is this and a level, or a curve's, or else a form and a degree. */
#define LEVEL_PREFIX '='

struct _GfPredictorRow
{
  GtkBox parent_instance;

  GfDraft *draft;
  GfColumn *column;
  GtkCheckButton *check;
  GtkLabel *name;
  GtkLabel *type;
  GfPicker *form; /* Made when the column is first ticked. */
  GCancellable *cancellable;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfPredictorRow, gf_predictor_row, GTK_TYPE_BOX)

static const struct
{
  GfForm form;
  guint degree;
  const char *detail;
} forms[] = {
  { GF_FORM_AS_IS, 0, N_ ("Each unit adds the same") },
  { GF_FORM_LOG, 0, N_ ("Each doubling adds the same") },
  { GF_FORM_SQRT, 0, N_ ("A gentler curve, which allows zeros") },
  { GF_FORM_CATEGORY, 0, N_ ("Each value is a group of its own") },
  { GF_FORM_POLY, 2, N_ ("A polynomial with one bend") },
  { GF_FORM_POLY, 3 },
  { GF_FORM_POLY, 4 },
  { GF_FORM_POLY, 5 },
  { GF_FORM_SPLINE, 2, N_ ("A smooth curve; more degrees of freedom bend more") },
  { GF_FORM_SPLINE, 3 },
  { GF_FORM_SPLINE, 4 },
  { GF_FORM_SPLINE, 5 },
  { GF_FORM_SPLINE, 7 },
};

char *
gf_form_dup_title (GfForm form, guint degree)
{
  switch (form)
    {
    case GF_FORM_AS_IS:
      return g_strdup (_ ("as is"));
    case GF_FORM_LOG:
      return g_strdup (_ ("log"));
    case GF_FORM_SQRT:
      return g_strdup (_ ("square root"));
    case GF_FORM_POLY:
      /* Translators: a polynomial of this degree. Keep it short. */
      return g_strdup_printf (_ ("polynomial %u"), degree);
    case GF_FORM_SPLINE:
      /* Translators: a spline with this many degrees of freedom. Keep it short. */
      return g_strdup_printf (_ ("spline, %u df"), degree);
    case GF_FORM_CATEGORY:
      return g_strdup (_ ("category"));
    default:
      /* Translators: the column is used in a way that was typed into the model text. */
      return g_strdup (_ ("as typed"));
    }
}

static char *
dup_form_id (GfForm form, guint degree)
{
  return g_strdup_printf ("%d %u", form,
                          form == GF_FORM_POLY || form == GF_FORM_SPLINE ? degree : 0);
}

static gboolean
is_categorical (const GfColumn *column, const GfVariable *variable)
{
  return variable->kind == GF_VARIABLE_FACTOR
         || (gf_column_get_type (column) == GF_COLUMN_CATEGORY
             && gf_variable_get_form (variable) == GF_FORM_AS_IS);
}

static void
add_levels (GfPicker *picker, const GfColumn *column)
{
  gf_picker_add_heading (picker, _ ("Reference level, which the others are compared with"));
  for (guint code = 0; code < MIN (gf_column_get_n_levels (column), GF_MAX_COEFFICIENTS); code++)
    {
      const char *level = gf_column_get_level (column, code);
      g_autofree char *id = g_strdup_printf ("%c%s", LEVEL_PREFIX, level);

      gf_picker_add (picker, id, level, NULL, NULL);
    }
}

static gpointer
find_levels (GfRun *run, gpointer column, GError **error)
{
  return gf_column_new_as_categories (column, error);
}

static void
on_levels_found (GObject *engine, GAsyncResult *result, gpointer data)
{
  g_autoptr (GfPicker) picker = data;
  g_autoptr (GfColumn) column = gf_engine_run_finish (GF_ENGINE (engine), result, NULL);

  if (column != NULL)
    add_levels (picker, column);
}

static void
cancel (GfPredictorRow *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
fill (GfPredictorRow *self, GfPicker *picker)
{
  const GfVariable *variable = gf_spec_find_predictor (
      gf_draft_get_spec (self->draft), GF_PART_MEAN, gf_column_get_name (self->column));
  gboolean is_factor = variable != NULL && variable->kind == GF_VARIABLE_FACTOR;

  cancel (self);
  if (gf_column_get_type (self->column) == GF_COLUMN_CATEGORY)
    {
      add_levels (picker, self->column);
      return;
    }

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *id = dup_form_id (forms[i].form, forms[i].degree);
      g_autofree char *title = gf_form_dup_title (forms[i].form, forms[i].degree);

      /* The levels of a category would be out of sight below all the curves. */
      if (!is_factor || forms[i].degree == 0)
        gf_picker_add (picker, id, title, forms[i].detail != NULL ? _ (forms[i].detail) : NULL,
                       NULL);
    }
  if (!is_factor && gf_column_get_type (self->column) == GF_COLUMN_NUMBER)
    gf_picker_add_aside (picker, gf_curve_gallery_new (picker));
  if (!is_factor)
    return;

  self->cancellable = g_cancellable_new ();
  gf_engine_run_async (gf_draft_get_engine (self->draft), NULL, find_levels,
                       gf_column_ref (self->column), (GDestroyNotify) gf_column_unref,
                       (GDestroyNotify) gf_column_unref, self->cancellable, on_levels_found,
                       g_object_ref (picker));
}

static void
pick (GfPredictorRow *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  const char *column = gf_column_get_name (self->column);
  const GfNamedCurve *named = gf_named_curve_lookup (id);

  if (named != NULL || g_str_equal (id, GF_CURVE_TYPED_ID))
    {
      gf_spec_choose_curve_along (spec, named, column, gf_draft_get_table (self->draft));
      gf_draft_apply (self->draft, spec);
      gtk_widget_activate_action (GTK_WIDGET (self), "sidebar.show-curve", NULL);
      return;
    }
  gf_spec_drop_curve_along (spec, column);
  if (id[0] == LEVEL_PREFIX)
    gf_spec_set_reference (spec, column, id + 1);
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *form_id = dup_form_id (forms[i].form, forms[i].degree);

      if (g_str_equal (id, form_id))
        gf_spec_set_form (spec, column, forms[i].form, forms[i].degree);
    }
  gf_spec_separate_curves (spec, gf_draft_get_table (self->draft));
  gf_draft_apply (self->draft, spec);
}

static void
show_form (GfPredictorRow *self, const GfVariable *variable)
{
  const char *column = gf_column_get_name (self->column);
  const GfCurve *curve = gf_draft_get_spec (self->draft)->curve;
  gboolean categorical = is_categorical (self->column, variable);
  const char *reference = variable->reference != NULL
                              ? variable->reference
                              : gf_draft_get_reference (self->draft, column);
  GfForm form = categorical ? GF_FORM_CATEGORY : gf_variable_get_form (variable);
  /* Translators: the placeholder is a column's name. */
  g_autofree char *name = g_strdup_printf (_ ("Form of %s"), column);
  g_autofree char *id = NULL;
  g_autofree char *title = NULL;

  if (self->form == NULL)
    {
      self->form = gf_picker_new (name);
      gf_picker_connect (self->form, G_CALLBACK (fill), G_CALLBACK (pick), self);
      gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->form));
    }

  if (curve != NULL && gf_curve_has_input (curve, variable))
    {
      id = g_strdup (curve->named != NULL ? curve->named->id : GF_CURVE_TYPED_ID);
      title = g_strdup (curve->named != NULL ? _ (curve->named->title) : _ ("Formula"));
    }
  else if (categorical && reference != NULL)
    {
      id = g_strdup_printf ("%c%s", LEVEL_PREFIX, reference);
      /* Translators: short for “compared with”, before the reference level of a category. */
      title = g_strdup_printf (_ ("vs %s"), reference);
    }
  else
    {
      id = dup_form_id (form, variable->degree);
      title = gf_form_dup_title (form, variable->degree);
    }
  gf_picker_set_name (self->form, name);
  gf_picker_set_current (self->form, id, title);
}

static void
show_column (GfPredictorRow *self, GfColumn *column)
{
  static const char *const types[] = { [GF_COLUMN_NUMBER] = N_ ("number"),
                                       [GF_COLUMN_DATE] = N_ ("date"),
                                       [GF_COLUMN_CATEGORY] = N_ ("category") };
  const char *name = gf_column_get_name (column);
  const char *type = _ (types[gf_column_get_type (column)]);

  cancel (self);
  if (self->form != NULL)
    gtk_widget_hide (GTK_WIDGET (self->form));
  g_clear_pointer (&self->column, gf_column_unref);
  self->column = gf_column_ref (column);

  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->type, type);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), strlen (name) > 16 ? name : NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->check), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, type, -1);
}

void
gf_predictor_row_show (GfPredictorRow *self, GfColumn *column, const GfVariable *variable)
{
  if (column != self->column)
    show_column (self, column);

  self->updating = TRUE;
  gtk_check_button_set_active (self->check, variable != NULL);
  self->updating = FALSE;

  if (variable != NULL)
    show_form (self, variable);
  if (self->form != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->form), variable != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->type), variable == NULL);
}

static void
on_toggled (GfPredictorRow *self)
{
  g_autoptr (GfSpec) spec = NULL;

  if (self->updating)
    return;

  spec = gf_draft_edit (self->draft);
  if (gtk_check_button_get_active (self->check))
    {
      gf_spec_add_predictor (spec, GF_PART_MEAN, gf_column_get_name (self->column));
      gf_spec_separate_curves (spec, gf_draft_get_table (self->draft));
    }
  else
    gf_spec_remove_predictor (spec, GF_PART_MEAN, gf_column_get_name (self->column));
  gf_draft_apply (self->draft, spec);
}

void
gf_predictor_row_toggle (GfPredictorRow *self)
{
  gtk_check_button_set_active (self->check, !gtk_check_button_get_active (self->check));
}

static void
gf_predictor_row_finalize (GObject *object)
{
  GfPredictorRow *self = GF_PREDICTOR_ROW (object);

  cancel (self);
  g_clear_pointer (&self->column, gf_column_unref);
  g_object_unref (self->draft);
  G_OBJECT_CLASS (gf_predictor_row_parent_class)->finalize (object);
}

static void
gf_predictor_row_class_init (GfPredictorRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_predictor_row_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "predictor");
}

static void
gf_predictor_row_init (GfPredictorRow *self)
{
  self->name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                             "single-line-mode", TRUE, NULL);
  self->check = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", self->name, "hexpand", TRUE, NULL);
  self->type = g_object_new (GTK_TYPE_LABEL, "css-classes",
                             (const char *[]){ "caption", "dim-label", NULL }, NULL);

  g_signal_connect_swapped (self->check, "toggled", G_CALLBACK (on_toggled), self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->check));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->type));
}

GtkWidget *
gf_predictor_row_new (GfDraft *draft)
{
  GfPredictorRow *self = g_object_new (GF_TYPE_PREDICTOR_ROW, "spacing", 6, NULL);

  self->draft = g_object_ref (draft);
  return GTK_WIDGET (self);
}
