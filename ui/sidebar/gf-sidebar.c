#include "ui/sidebar/gf-sidebar.h"
#include "ui/sidebar/gf-censoring-rows.h"

#include "model/fit/gf-coefficients.h"
#include "model/fit/gf-distribution.h"
#include "ui/sidebar/gf-curve-section.h"
#include "ui/sidebar/gf-grouping-list.h"
#include "ui/sidebar/gf-hold-list.h"
#include "ui/sidebar/gf-model-list.h"
#include "ui/sidebar/gf-model-text.h"
#include "ui/sidebar/gf-predictor-list.h"
#include "ui/sidebar/gf-response-section.h"
#include "ui/sidebar/gf-role-row.h"
#include "ui/sidebar/gf-term-list.h"
#include "ui/sidebar/gf-weight-kind.h"

#include <glib/gi18n.h>

/* A part that stays folded until it is asked for, and says how many things are set in it. */
typedef struct
{
  GtkWidget *expander;
  GtkBox *content;
  GtkLabel *count;
} Fold;

struct _GfSidebar
{
  AdwBin parent_instance;

  GfDraft *draft;
  GtkBox *column;
  GtkScrolledWindow *models;
  GtkBox *settings;
  GtkWidget *response, *predictors, *curve, *text;

  Fold terms[GF_N_WRITTEN_PARTS];
  Fold held;
  Fold options;
  GtkWidget *trials;
  GtkCheckButton *intercept, *robust;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfSidebar, gf_sidebar, ADW_TYPE_BIN)

static const struct
{
  const char *title;
  const char *help;
  GfTrait needs;
} parts[GF_N_WRITTEN_PARTS] = {
  [GF_PART_MEAN] = { N_ ("Interactions"),
                     N_ ("Let the effect of one predictor depend on another.") },
  [GF_PART_DISPERSION] = { N_ ("Dispersion"),
                           N_ ("Let the spread of the response change with these columns."),
                           GF_TRAIT_DISPERSION_MODEL },
  [GF_PART_ZERO] = { N_ ("Extra zeros"),
                     N_ ("Let the chance of an extra zero change with these columns."),
                     GF_TRAIT_ZERO_INFLATED },
  [GF_PART_THRESHOLD] = { N_ ("Uneven effects"),
                          N_ ("Let these predictors have their own effect at each step of the "
                              "scale, instead of proportional odds."),
                          GF_TRAIT_ORDERED },
};

static Fold
add_fold (GfSidebar *self, const char *title)
{
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "css-classes", (const char *[]){ "heading", NULL }, NULL);
  Fold fold = { .content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 4)),
                .count = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, "css-classes",
                                       (const char *[]){ "count", NULL }, NULL) };

  gtk_box_append (GTK_BOX (heading), label);
  gtk_box_append (GTK_BOX (heading), GTK_WIDGET (fold.count));
  gtk_widget_set_margin_top (GTK_WIDGET (fold.content), 4);
  fold.expander =
      g_object_new (GTK_TYPE_EXPANDER, "label-widget", heading, "child", fold.content, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (fold.expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);
  gtk_box_append (self->settings, fold.expander);
  return fold;
}

static void
show_count (const Fold *fold, guint count)
{
  char text[16];

  g_snprintf (text, sizeof text, "%u", count);
  gtk_label_set_text (fold->count, text);
  gtk_widget_set_visible (GTK_WIDGET (fold->count), count > 0);
}

/* It opens by itself when the page holds a first parameter, so that the value can be typed. */
static void
update_held (GfSidebar *self, const GfSpec *spec)
{
  const GArray *held = spec->clauses[GF_CLAUSE_HOLD];

  if (held != NULL && !gtk_widget_get_visible (GTK_WIDGET (self->held.count)))
    gtk_expander_set_expanded (GTK_EXPANDER (self->held.expander), TRUE);
  show_count (&self->held, held != NULL ? held->len : 0);
  gtk_widget_set_visible (self->held.expander,
                          spec->response != NULL && gf_spec_is_distribution (spec));
}

static void
update (GfSidebar *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfOptions *options = gf_engine_get_recipe (gf_draft_get_engine (self->draft))->options;
  gboolean robust = g_str_equal (gf_options_get_text (options, &gf_param_standard_errors), "hc3");
  gboolean intercept = spec->parts[GF_PART_MEAN]->intercept;
  guint n_options = robust + !intercept + spec->random->len + (spec->serial && spec->time == NULL);

  for (GfPart part = 0; part < GF_N_WRITTEN_PARTS; part++)
    {
      guint count = gf_term_list_count (spec, part);

      show_count (&self->terms[part], count);
      gtk_widget_set_visible (self->terms[part].expander,
                              count > 0
                                  || (gf_family_has (spec->family, parts[part].needs)
                                      && (part != GF_PART_MEAN || spec->curve == NULL)));
    }
  for (GfRole role = 0; role < GF_N_ROLES; role++)
    n_options += role != GF_ROLE_TRIALS && gf_role_get_expr (role, spec) != NULL;
  update_held (self, spec);
  show_count (&self->options, n_options);
  gtk_widget_set_visible (self->trials, !gf_response_section_shows_trials (self->draft));

  self->updating = TRUE;
  gtk_check_button_set_active (self->intercept, intercept);
  gtk_widget_set_visible (GTK_WIDGET (self->intercept), spec->curve == NULL || !intercept);
  gtk_check_button_set_active (self->robust, robust);
  self->updating = FALSE;
}

static void
on_intercept_toggled (GfSidebar *self)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  if (self->updating)
    return;
  gf_spec_set_intercept (spec, GF_PART_MEAN, gtk_check_button_get_active (self->intercept));
  gf_draft_apply (self->draft, spec);
}

static void
on_robust_toggled (GfSidebar *self)
{
  if (!self->updating)
    gf_engine_set_option (gf_draft_get_engine (self->draft), gf_param_standard_errors.id,
                          gtk_check_button_get_active (self->robust) ? "hc3" : NULL);
}

static GtkCheckButton *
add_check (GfSidebar *self, const char *title, const char *help, GCallback toggled)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", title, "wrap", TRUE, "xalign", 0.0, NULL);
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, "tooltip-text", help, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_signal_connect_swapped (check, "toggled", toggled, self);
  gtk_box_append (self->options.content, check);
  return GTK_CHECK_BUTTON (check);
}

static void
add_terms (GfSidebar *self, GfPart part)
{
  self->terms[part] = add_fold (self, _ (parts[part].title));
  gtk_box_append (self->terms[part].content,
                  g_object_new (GTK_TYPE_LABEL, "label", _ (parts[part].help), "xalign", 0.0,
                                "wrap", TRUE, "css-classes",
                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  gtk_box_append (self->terms[part].content, gf_term_list_new (self->draft, part));
}

static void
add_options (GfSidebar *self)
{
  g_autoptr (GtkSizeGroup) labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  self->options = add_fold (self, _ ("Groups, weights and more"));
  gtk_box_append (self->options.content, gf_grouping_list_new (self->draft, labels));
  for (GfRole role = GF_ROLE_TIME; role < GF_N_ROLES; role++)
    gtk_box_append (self->options.content, gf_role_row_new (self->draft, role, labels));
  gtk_box_append (self->options.content, gf_weight_kind_new (self->draft));
  self->trials = g_object_new (ADW_TYPE_BIN, "child",
                               gf_role_row_new (self->draft, GF_ROLE_TRIALS, labels), NULL);
  gtk_box_append (self->options.content, self->trials);
  gtk_box_append (self->options.content, gf_censoring_rows_new (self->draft, FALSE, labels));
  self->intercept =
      add_check (self, _ ("Intercept"), _ ("Without it, the model is forced through zero"),
                 G_CALLBACK (on_intercept_toggled));
  self->robust = add_check (self, _ ("Robust standard errors (HC3)"),
                            _ ("For every model: errors that hold when the variance is unequal"),
                            G_CALLBACK (on_robust_toggled));
}

/* The list of models may take a quarter of the window before it scrolls. */
static void
share_height (GfSidebar *self)
{
  GdkSurface *surface = gtk_native_get_surface (gtk_widget_get_native (GTK_WIDGET (self)));

  gtk_scrolled_window_set_max_content_height (self->models,
                                              MAX (120, gdk_surface_get_height (surface) / 4));
}

static void
gf_sidebar_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (gf_sidebar_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)),
                           "notify::height", G_CALLBACK (share_height), widget, G_CONNECT_SWAPPED);
  share_height (GF_SIDEBAR (widget));
}

void
gf_sidebar_choose_response (GfSidebar *self)
{
  gf_response_section_choose (GF_RESPONSE_SECTION (self->response));
}

void
gf_sidebar_search_predictors (GfSidebar *self)
{
  gf_predictor_list_focus_search (GF_PREDICTOR_LIST (self->predictors));
}

void
gf_sidebar_edit_text (GfSidebar *self)
{
  gf_model_text_focus (GF_MODEL_TEXT (self->text));
}

static void
show_curve (GtkWidget *widget, const char *action, GVariant *unused)
{
  gf_curve_section_present (GF_CURVE_SECTION (GF_SIDEBAR (widget)->curve));
}

static void
gf_sidebar_finalize (GObject *object)
{
  g_object_unref (GF_SIDEBAR (object)->draft);
  G_OBJECT_CLASS (gf_sidebar_parent_class)->finalize (object);
}

static void
gf_sidebar_class_init (GfSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_sidebar_finalize;
  widget_class->realize = gf_sidebar_realize;
  gtk_widget_class_install_action (widget_class, "sidebar.show-curve", NULL, show_curve);
  gtk_widget_class_set_css_name (widget_class, "modelsidebar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/goodfit/Goodfit/sidebar/gf-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, GfSidebar, column);
  gtk_widget_class_bind_template_child (widget_class, GfSidebar, models);
  gtk_widget_class_bind_template_child (widget_class, GfSidebar, settings);
}

static void
gf_sidebar_init (GfSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Sidebar"), -1);
}

GtkWidget *
gf_sidebar_new (GfEngine *engine)
{
  GfSidebar *self = g_object_new (GF_TYPE_SIDEBAR, NULL);

  self->draft = gf_draft_new (engine);
  self->response = gf_response_section_new (self->draft);
  self->predictors = gf_predictor_list_new (self->draft);
  self->curve = gf_curve_section_new (self->draft);
  self->text = gf_model_text_new (self->draft);

  gtk_scrolled_window_set_child (self->models, gf_model_list_new (engine));
  gtk_box_append (self->settings, self->response);
  gtk_box_append (self->settings, self->predictors);
  gtk_box_append (self->settings, self->curve);
  self->held = add_fold (self, _ ("Held parameters"));
  gtk_box_append (self->held.content, gf_hold_list_new (self->draft));
  for (GfPart part = 0; part < GF_N_WRITTEN_PARTS; part++)
    add_terms (self, part);
  add_options (self);
  gtk_box_append (self->column, self->text);

  gf_draft_watch (self->draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
