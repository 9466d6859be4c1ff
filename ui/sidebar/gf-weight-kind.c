#include "ui/sidebar/gf-weight-kind.h"

#include <glib/gi18n.h>

enum
{
  SURVEY,
  PRECISION,
  FREQUENCY,
  N_KINDS,
};

struct _GfWeightKind
{
  AdwBin parent_instance;

  GfDraft *draft;
  GtkCheckButton *answers[N_KINDS];
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfWeightKind, gf_weight_kind, ADW_TYPE_BIN)

static const struct
{
  const char *answer;
  const char *help;
  void (*set) (GfSpec *spec, const char *column);
} kinds[N_KINDS] = {
  [SURVEY] = { N_ ("How many people it stands for, in a survey"),
               N_ ("Survey weights make a sample look like its population. They add no rows, and "
                   "the model has no AIC"),
               gf_spec_set_sampling },
  [PRECISION] = { N_ ("How precisely it was measured"),
                  N_ ("Precision weights: twice the weight, half the variance, as for a mean of "
                      "twice as many readings"),
                  gf_spec_set_weights },
  [FREQUENCY] = { N_ ("How many times it was observed"),
                  N_ ("Frequencies: a weight of 3 counts as three rows that are alike"),
                  gf_spec_set_freq },
};

static const char *
get_column (const GfSpec *spec)
{
  if (spec->sampling != NULL && spec->weights != NULL)
    return NULL;
  return spec->sampling != NULL  ? gf_expr_get_column (spec->sampling)
         : spec->weights != NULL ? gf_expr_get_column (spec->weights)
                                 : NULL;
}

static void
update (GfWeightKind *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);

  self->updating = TRUE;
  gtk_check_button_set_active (self->answers[spec->weights != NULL ? PRECISION : SURVEY], TRUE);
  self->updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->answers[PRECISION]),
                          spec->weights != NULL || gf_family_has (spec->family, GF_TRAIT_SCALED));
  gtk_widget_set_visible (GTK_WIDGET (self), get_column (spec) != NULL);
}

static void
on_toggled (GfWeightKind *self, GtkCheckButton *answer)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  g_autofree char *column = g_strdup (get_column (spec));

  if (self->updating || !gtk_check_button_get_active (answer) || column == NULL)
    return;
  gf_spec_set_sampling (spec, NULL);
  gf_spec_set_weights (spec, NULL);
  for (int kind = 0; kind < N_KINDS; kind++)
    if (answer == self->answers[kind])
      kinds[kind].set (spec, column);
  if (spec->weights != NULL)
    gf_draft_apply_with_family (self->draft, spec);
  else
    gf_draft_apply (self->draft, spec);
}

static void
gf_weight_kind_finalize (GObject *object)
{
  g_object_unref (GF_WEIGHT_KIND (object)->draft);
  G_OBJECT_CLASS (gf_weight_kind_parent_class)->finalize (object);
}

static void
gf_weight_kind_class_init (GfWeightKindClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_weight_kind_finalize;
}

static void
gf_weight_kind_init (GfWeightKind *self)
{
}

static GtkWidget *
new_label (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "xalign", 0.0, NULL);
}

GtkWidget *
gf_weight_kind_new (GfDraft *draft)
{
  GfWeightKind *self =
      g_object_new (GF_TYPE_WEIGHT_KIND, "margin-start", 12, "margin-bottom", 4, NULL);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *question = new_label (_ ("What does a row’s weight tell?"));

  self->draft = g_object_ref (draft);
  gtk_widget_set_css_classes (question, (const char *[]){ "caption", "dim-label", NULL });
  gtk_box_append (box, question);
  for (int kind = 0; kind < N_KINDS; kind++)
    {
      self->answers[kind] =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "child", new_label (_ (kinds[kind].answer)),
                        "tooltip-text", _ (kinds[kind].help), "group", self->answers[SURVEY], NULL);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->answers[kind]),
                                      GTK_ACCESSIBLE_PROPERTY_LABEL, _ (kinds[kind].answer), -1);
      g_signal_connect_swapped (self->answers[kind], "toggled", G_CALLBACK (on_toggled), self);
      gtk_box_append (box, GTK_WIDGET (self->answers[kind]));
    }
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
