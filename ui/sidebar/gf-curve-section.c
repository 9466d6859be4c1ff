#include "ui/sidebar/gf-curve-section.h"

#include "import/gf-import.h"
#include "model/curve/gf-curve-edit.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>
#include <math.h>

#define POSITION_KEY "gf-parameter"

enum
{
  COLUMN_NAME,
  COLUMN_SEPARATE,
  COLUMN_HOLD,
  COLUMN_VALUE,
};

struct _GfCurveSection
{
  GtkBox parent_instance;

  GfDraft *draft;
  GtkLabel *title, *problem;
  GtkWidget *formula, *hint, *logarithms;
  GfPicker *groups;
  GtkGrid *grid; /* A row of headings, and one for each parameter. */

  GfSpec *shown;  /* The model that the widgets are in step with. */
  GfCurve *curve; /* The one that the rows were made for. */

  /* Stays on offer when its last parameter is unticked, and it has left the model. */
  GfVariable *group;
  gboolean updating, applying;
};

G_DEFINE_FINAL_TYPE (GfCurveSection, gf_curve_section, GTK_TYPE_BOX)

static GtkWidget *
get_cell (GfCurveSection *self, int column, guint parameter)
{
  return gtk_grid_get_child_at (self->grid, column, (int) parameter + 1);
}

static guint
get_parameter (GtkWidget *cell)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (cell), POSITION_KEY));
}

static double
read_value (GtkWidget *entry)
{
  return gf_import_parse_cell (gtk_editable_get_text (GTK_EDITABLE (entry)), GF_COLUMN_NUMBER);
}

static void
apply (GfCurveSection *self, const GfSpec *spec)
{
  self->applying = TRUE;
  gf_draft_apply (self->draft, spec);
  self->applying = FALSE;
}

static void
on_separate_toggled (GfCurveSection *self, GtkWidget *check)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  if (self->updating || gf_draft_has_left (check))
    return;
  gf_spec_separate_parameter (spec, get_parameter (check),
                              gtk_check_button_get_active (GTK_CHECK_BUTTON (check)) ? self->group
                                                                                     : NULL);
  gf_spec_hold_parameter (spec, get_parameter (check), NAN);
  apply (self, spec);
}

static void
on_hold_toggled (GfCurveSection *self, GtkWidget *check)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  gboolean holds = gtk_check_button_get_active (GTK_CHECK_BUTTON (check));
  guint k = get_parameter (check);

  if (self->updating || gf_draft_has_left (check))
    return;
  gf_spec_hold_parameter (
      spec, k,
      holds ? gf_spec_suggest_held_value (spec, k, gf_draft_get_table (self->draft))
            : (double) NAN);
  apply (self, spec);
  if (holds)
    gtk_widget_grab_focus (get_cell (self, COLUMN_VALUE, k));
}

/* What is not yet a value that the parameter can take, such as the 0 of 0.5, changes nothing. */
static void
on_value_changed (GfCurveSection *self, GtkWidget *entry)
{
  const GfCurveParameter *parameter = gf_curve_describe (self->curve, get_parameter (entry));
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  double value = read_value (entry);

  gtk_widget_remove_css_class (entry, "error");
  if (self->updating || gf_draft_has_left (entry))
    return;
  if (!isfinite (value) || (parameter != NULL && parameter->positive && value <= 0))
    {
      gtk_widget_add_css_class (entry, "error");
      return;
    }
  gf_spec_hold_parameter (spec, get_parameter (entry), value);
  apply (self, spec);
}

/* Takes @name, which is for assistive technology. */
static void
attach_control (GfCurveSection *self, GtkWidget *control, int column, guint k, char *name,
                GCallback changed)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  g_object_set (control, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set_data (G_OBJECT (control), POSITION_KEY, GUINT_TO_POINTER (k));
  g_signal_connect_object (control, column == COLUMN_VALUE ? "changed" : "toggled", changed, self,
                           G_CONNECT_SWAPPED);
  gtk_grid_attach (self->grid, control, column, (int) k + 1, 1, 1);
  g_free (name);
}

static void
add_row (GfCurveSection *self, guint k)
{
  const GfCurveParameter *parameter = gf_curve_describe (self->curve, k);
  const char *name = self->curve->parameters[k];

  gtk_grid_attach (self->grid,
                   g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE,
                                 "ellipsize", PANGO_ELLIPSIZE_END, "height-request", 30,
                                 "tooltip-text", parameter != NULL ? _ (parameter->title) : NULL,
                                 NULL),
                   COLUMN_NAME, (int) k + 1, 1, 1);
  attach_control (self, gtk_check_button_new (), COLUMN_SEPARATE, k,
                  /* Translators: here and below, %s is a parameter of a curve. */
                  g_strdup_printf (_ ("Separate %s for each group"), name),
                  G_CALLBACK (on_separate_toggled));
  attach_control (self, gtk_check_button_new (), COLUMN_HOLD, k,
                  g_strdup_printf (_ ("Hold %s"), name), G_CALLBACK (on_hold_toggled));
  attach_control (self,
                  g_object_new (GTK_TYPE_ENTRY, "width-chars", 5, "max-width-chars", 5,
                                "input-purpose", GTK_INPUT_PURPOSE_NUMBER, NULL),
                  COLUMN_VALUE, k, g_strdup_printf (_ ("Held value of %s"), name),
                  G_CALLBACK (on_value_changed));
}

static void
make_rows (GfCurveSection *self, const GfCurve *curve)
{
  if (self->curve != NULL && self->curve->named == curve->named
      && g_strv_equal ((const char *const *) self->curve->parameters,
                       (const char *const *) curve->parameters))
    return;
  while (get_cell (self, COLUMN_NAME, 0) != NULL)
    gtk_grid_remove_row (self->grid, 1);
  g_clear_pointer (&self->curve, gf_curve_free);
  self->curve = gf_curve_copy (curve);
  for (guint k = 0; k < curve->n_parameters; k++)
    add_row (self, k);
}

static void
show_row (GfCurveSection *self, const GfSpec *spec, guint k)
{
  double held = gf_spec_lookup_number (spec, GF_CLAUSE_HOLD, spec->curve->parameters[k]);
  g_autofree char *text = isnan (held) ? g_strdup ("") : g_strdup_printf ("%.15g", held);
  GtkWidget *entry = get_cell (self, COLUMN_VALUE, k);

  g_object_set (get_cell (self, COLUMN_SEPARATE, k), "active", spec->curve->groups[k] != NULL,
                "visible", self->group != NULL, NULL);
  g_object_set (get_cell (self, COLUMN_HOLD, k), "active", !isnan (held), NULL);
  if (read_value (entry) != held)
    gtk_editable_set_text (GTK_EDITABLE (entry), text);

  /* It keeps its room, so that no tick moves from under the pointer. */
  g_object_set (entry, "sensitive", !isnan (held), "opacity", isnan (held) ? 0.0 : 1.0, NULL);
}

static void
show_groups (GfCurveSection *self, const GfSpec *spec)
{
  GfVariable *group = NULL;
  const char *column;

  for (guint k = 0; k < spec->curve->n_parameters && group == NULL; k++)
    group = gf_spec_get_parameter_group (spec, k);
  if (group != NULL || !self->applying)
    {
      g_clear_pointer (&self->group, gf_variable_unref);
      self->group = group != NULL ? gf_variable_ref (group) : NULL;
    }
  column = self->group != NULL ? gf_variable_get_column (self->group) : NULL;
  gf_picker_set_current (self->groups, column != NULL ? column : "",
                         column != NULL ? column : _ ("None"));
  gtk_widget_set_visible (gtk_grid_get_child_at (self->grid, COLUMN_SEPARATE, 0), column != NULL);
}

static void
show_problem (GfCurveSection *self, const char *message)
{
  g_object_set (self->problem, "label", message != NULL ? message : "", "visible", message != NULL,
                NULL);
}

/* The column that a named curve runs along, or NULL if its input is more than that or its log. */
static const char *
get_dose (const GfCurve *curve, gboolean *as_logarithms)
{
  const GfExpr *input = curve->inputs->pdata[0];
  const char *column = gf_expr_get_columns (input)[0];
  g_autoptr (GfExpr) raised = column != NULL ? gf_curve_input_new (column, TRUE) : NULL;

  *as_logarithms =
      raised != NULL && g_str_equal (gf_expr_get_text (raised), gf_expr_get_text (input));
  return *as_logarithms ? column : gf_expr_get_column (input);
}

static void
update (GfCurveSection *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfNamedCurve *named = spec->curve != NULL ? spec->curve->named : NULL;
  gboolean as_logarithms = FALSE;

  if (spec == self->shown && !self->applying)
    return;
  g_clear_pointer (&self->shown, gf_spec_unref);
  self->shown = gf_spec_ref ((GfSpec *) spec);
  self->updating = TRUE;
  gtk_widget_set_visible (GTK_WIDGET (self), spec->curve != NULL);
  if (spec->curve != NULL)
    {
      gtk_label_set_text (self->title, named != NULL ? _ (named->title) : _ ("Formula"));
      gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), named != NULL ? named->formula : NULL);
      g_object_set (self->formula, "visible", named == NULL, "text",
                    gf_expr_get_text (spec->curve->formula), NULL);
      gtk_widget_set_visible (self->hint, named == NULL);
      gtk_widget_set_visible (self->logarithms, named != NULL && named->from_zero
                                                    && get_dose (spec->curve, &as_logarithms)
                                                    && (named->log_axis || as_logarithms));
      gtk_check_button_set_active (GTK_CHECK_BUTTON (self->logarithms), as_logarithms);
      show_problem (self, NULL);
      show_groups (self, spec);
      make_rows (self, spec->curve);
      for (guint k = 0; k < spec->curve->n_parameters; k++)
        show_row (self, spec, k);
    }
  self->updating = FALSE;
}

static void
apply_formula (GfCurveSection *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->formula));
  const GfTable *table = gf_draft_get_table (self->draft);
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfSyntax) formula = NULL;
  GfCurve *curve = NULL;

  if (self->updating || !gtk_widget_get_mapped (self->formula) || spec->curve == NULL
      || spec->curve->named != NULL)
    return;
  show_problem (self, NULL);
  if (g_str_equal (text, gf_expr_get_text (spec->curve->formula)))
    return;
  if (!(formula = gf_syntax_parse (text, &error))
      || !(curve = gf_curve_new_typed (formula, table, &error)))
    {
      show_problem (self, error->message);
      return;
    }
  gf_spec_choose_curve (spec, curve, table);
  apply (self, spec);
  gtk_editable_set_position (GTK_EDITABLE (self->formula), -1);
}

static void
on_logarithms_toggled (GfCurveSection *self)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  g_autoptr (GfExpr) input = NULL;
  gboolean as_logarithms;
  const char *column;

  if (self->updating || gf_draft_has_left (self->logarithms))
    return;
  column = get_dose (spec->curve, &as_logarithms);
  input = gf_curve_input_new (column, !as_logarithms);
  gf_spec_take_curve (spec, gf_curve_new_named (spec->curve->named, input));
  apply (self, spec);
}

static void
fill_groups (GfCurveSection *self, GfPicker *picker)
{
  const GfTable *table = gf_draft_get_table (self->draft);
  const GfSpec *spec = gf_draft_get_spec (self->draft);

  gf_picker_add (picker, "", _ ("None"), _ ("One curve for all the rows"), NULL);
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      const char *name = gf_column_get_name (column);
      const GfVariable *used = gf_spec_find_predictor (spec, GF_PART_MEAN, name);

      if (column != gf_draft_get_response (self->draft)
          && (used == NULL || !gf_curve_has_input (spec->curve, used)))
        gf_picker_add (picker, name, name, NULL, NULL);
    }
}

static void
pick_groups (GfCurveSection *self, const char *column)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  if (spec->curve == NULL)
    return;
  gf_spec_set_curve_groups (spec, gf_table_lookup (gf_draft_get_table (self->draft), column));
  g_clear_pointer (&self->group, gf_variable_unref);
  apply (self, spec);
}

static gboolean
scroll_into_sight (GtkWidget *self, GdkFrameClock *clock, gpointer unused)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (self, GTK_TYPE_VIEWPORT);
  graphene_rect_t box;

  if (gtk_widget_get_visible (self) && gtk_widget_get_height (self) == 0)
    return G_SOURCE_CONTINUE;
  if (gtk_widget_compute_bounds (self, gtk_widget_get_parent (self), &box))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)),
                               (double) box.origin.y,
                               (double) (box.origin.y + box.size.height) + 16);
  return G_SOURCE_REMOVE;
}

void
gf_curve_section_present (GfCurveSection *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_into_sight, NULL, NULL);
  if (gtk_widget_is_visible (self->formula))
    gtk_widget_grab_focus (self->formula);
}

static void
gf_curve_section_finalize (GObject *object)
{
  GfCurveSection *self = GF_CURVE_SECTION (object);

  g_clear_pointer (&self->group, gf_variable_unref);
  g_clear_pointer (&self->curve, gf_curve_free);
  g_clear_pointer (&self->shown, gf_spec_unref);
  g_object_unref (self->draft);
  G_OBJECT_CLASS (gf_curve_section_parent_class)->finalize (object);
}

static void
gf_curve_section_class_init (GfCurveSectionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_curve_section_finalize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/sidebar/gf-curve-section.ui");
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, title);
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, formula);
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, problem);
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, hint);
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, logarithms);
  gtk_widget_class_bind_template_child (widget_class, GfCurveSection, grid);
  gtk_widget_class_bind_template_callback (widget_class, apply_formula);
  gtk_widget_class_bind_template_callback (widget_class, on_logarithms_toggled);
}

static void
gf_curve_section_init (GfCurveSection *self)
{
  g_autoptr (GtkSizeGroup) labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->groups = gf_picker_new (_ ("A curve for each"));
  gf_picker_connect (self->groups, G_CALLBACK (fill_groups), G_CALLBACK (pick_groups), self);
  gtk_box_insert_child_after (GTK_BOX (self), gf_picker_row_new (self->groups, NULL, labels),
                              self->logarithms);
}

GtkWidget *
gf_curve_section_new (GfDraft *draft)
{
  GfCurveSection *self = g_object_new (GF_TYPE_CURVE_SECTION, NULL);

  self->draft = g_object_ref (draft);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
