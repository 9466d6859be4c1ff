#include "ui/sidebar/gf-response-section.h"

#include "base/gf-format.h"
#include "ui/sidebar/gf-censoring-rows.h"
#include "ui/sidebar/gf-level-list.h"
#include "ui/sidebar/gf-picker.h"
#include "ui/sidebar/gf-predictor-row.h"
#include "ui/sidebar/gf-role-row.h"

#include <glib/gi18n.h>

struct _GfResponseSection
{
  GtkBox parent_instance;

  GfDraft *draft;
  GfPicker *response, *transform, *event, *family, *link;
  GtkWidget *event_row, *link_row, *trials;
  GtkLabel *suits;
};

G_DEFINE_FINAL_TYPE (GfResponseSection, gf_response_section, GTK_TYPE_BOX)

static const struct
{
  const char *id;
  GfForm form;
} transforms[] = { { "as-is", GF_FORM_AS_IS }, { "log", GF_FORM_LOG }, { "sqrt", GF_FORM_SQRT } };

static void
fill_response (GfResponseSection *self, GfPicker *picker)
{
  gf_picker_add_columns (picker, gf_draft_get_table (self->draft), FALSE);
}

static void
pick_response (GfResponseSection *self, const char *column)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  GfEngine *engine = gf_draft_get_engine (self->draft);
  gboolean first = spec->response == NULL;

  gf_spec_set_response (spec, column, GF_FORM_AS_IS);
  gf_draft_apply (self->draft, spec);
  if (first && gf_engine_get_page (engine) == GF_PAGE_DATA)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s", "fit");
}

static void
fill_transform (GfResponseSection *self, GfPicker *picker)
{
  for (guint i = 0; i < G_N_ELEMENTS (transforms); i++)
    {
      g_autofree char *title = gf_form_dup_title (transforms[i].form, 0);

      gf_picker_add (picker, transforms[i].id, title, NULL, NULL);
    }
}

static void
pick_transform (GfResponseSection *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  const GfColumn *column = gf_draft_get_response (self->draft);

  for (guint i = 0; i < G_N_ELEMENTS (transforms) && column != NULL; i++)
    if (g_str_equal (id, transforms[i].id))
      gf_spec_set_response (spec, gf_column_get_name (column), transforms[i].form);
  gf_draft_apply (self->draft, spec);
}

/* Where a binomial response has more than two values, those that could be set against the rest. */
static GPtrArray *
list_rival_events (GfResponseSection *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfColumn *column = gf_draft_get_response (self->draft);
  const GfColumnSummary *summary = column != NULL ? gf_column_peek_summary (column) : NULL;
  GPtrArray *values = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *chosen = column != NULL ? gf_variable_dup_event (spec->response) : NULL;

  if (column == NULL || !gf_family_has (spec->family, GF_TRAIT_BINOMIAL) || spec->trials != NULL
      || spec->failures != NULL
      || (chosen == NULL && gf_draft_get_objection (self->draft, spec->family) == NULL))
    return values;
  if (gf_column_get_type (column) == GF_COLUMN_CATEGORY)
    for (guint i = 0; i < MIN (gf_column_get_n_levels (column), GF_MANY_DISTINCT); i++)
      g_ptr_array_add (values, g_strdup (gf_column_get_level (column, i)));
  else if (gf_column_get_type (column) == GF_COLUMN_NUMBER && summary != NULL && summary->whole
           && summary->max - summary->min + 1 == summary->n_bins)
    for (guint i = 0; i < summary->n_bins; i++)
      if (summary->bins[i] > 0)
        g_ptr_array_add (values, g_strdup (gf_format_exact (summary->min + i).text));
  return values;
}

/* Of two values, a choice is known by the one that it leaves as the non-event. */
static void
fill_event (GfResponseSection *self, GfPicker *picker)
{
  g_autoptr (GPtrArray) rivals = list_rival_events (self);
  const char *event = gf_draft_get_event (self->draft);
  const char *non_event = gf_draft_get_non_event (self->draft);

  if (rivals->len > 0)
    gf_picker_add_heading (picker, _ ("Against all the others, model the chance of"));
  for (guint i = 0; i < rivals->len; i++)
    gf_picker_add (picker, rivals->pdata[i], rivals->pdata[i], NULL, NULL);
  if (rivals->len > 0 || event == NULL)
    return;
  gf_picker_add_heading (picker, _ ("Model the chance of"));
  gf_picker_add (picker, non_event, event, NULL, NULL);
  gf_picker_add (picker, event, non_event, NULL, NULL);
}

static void
pick_event (GfResponseSection *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  g_autoptr (GPtrArray) rivals = list_rival_events (self);

  if (g_ptr_array_find_with_equal_func (rivals, id, g_str_equal, NULL))
    gf_spec_set_event (spec, gf_draft_get_table (self->draft), gf_draft_get_response (self->draft),
                       id);
  else if (spec->response != NULL && g_strcmp0 (id, gf_draft_get_non_event (self->draft)) != 0)
    gf_spec_set_non_event (spec, id);
  else
    return;
  gf_draft_apply (self->draft, spec);
}

/* That the order of the levels is not known is none: the list of levels asks for it. */
static const char *
get_objection (GfResponseSection *self, const GfFamily *family)
{
  return gf_level_list_asks (self->draft, family) ? NULL
                                                  : gf_draft_get_objection (self->draft, family);
}

/* Adds those of one kind of data that can take the response. */
static void
add_family_group (GfResponseSection *self, GfPicker *picker, GfFamilyGroup group)
{
  gboolean headed = FALSE;

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    if ((*family)->group == group && get_objection (self, *family) == NULL)
      {
        if (!headed)
          gf_picker_add_heading (picker, _ (gf_family_group_titles[group]));
        headed = TRUE;
        gf_picker_add (picker, (*family)->id, _ ((*family)->title), _ ((*family)->suits), NULL);
      }
}

/* The kind of data that the model is for comes first, and the families that refuse it last. */
static void
fill_family (GfResponseSection *self, GfPicker *picker)
{
  GfFamilyGroup own = gf_draft_get_spec (self->draft)->family->group;
  gboolean headed = FALSE;

  add_family_group (self, picker, own);
  for (GfFamilyGroup group = 0; group < GF_N_GROUPS; group++)
    if (group != own)
      add_family_group (self, picker, group);

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      const char *objection = get_objection (self, *family);

      if (objection == NULL)
        continue;
      if (!headed)
        gf_picker_add_heading (picker, _ ("Not for this response as it stands"));
      headed = TRUE;
      gf_picker_add (picker, (*family)->id, _ ((*family)->title), NULL, objection);
    }
}

static void
pick_family (GfResponseSection *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  gf_spec_set_family (spec, gf_family_lookup (id));
  gf_draft_apply_with_family (self->draft, spec);
}

static void
fill_link (GfResponseSection *self, GfPicker *picker)
{
  const GfLink *const *links = gf_draft_get_spec (self->draft)->family->links;

  for (guint i = 0; links[i] != NULL; i++)
    gf_picker_add (picker, links[i]->id, _ (links[i]->title),
                   i == 0 ? _ ("The usual choice") : NULL, NULL);
}

static void
pick_link (GfResponseSection *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  const GfLink *link = gf_family_lookup_link (spec->family, id);

  if (link == NULL)
    return;
  gf_spec_set_link (spec, link);
  gf_draft_apply_with_family (self->draft, spec);
}

static void
update_response (GfResponseSection *self, const GfSpec *spec)
{
  const GfColumn *column = gf_draft_get_response (self->draft);
  GfForm form = column != NULL ? gf_variable_get_form (spec->response) : GF_FORM_OTHER;
  g_autofree char *title = gf_form_dup_title (form, 0);
  const char *id = "other";

  if (column != NULL)
    gf_picker_set_current (self->response, gf_column_get_name (column),
                           gf_column_get_name (column));
  else if (spec->response != NULL)
    gf_picker_set_current (self->response, spec->response->text, spec->response->label);
  else
    gf_picker_set_current (self->response, NULL, _ ("Choose…"));
  gtk_widget_set_css_classes (GTK_WIDGET (self->response),
                              (const char *[]){ spec->response == NULL ? "wanted" : NULL, NULL });

  for (guint i = 0; i < G_N_ELEMENTS (transforms); i++)
    if (form == transforms[i].form)
      id = transforms[i].id;
  gf_picker_set_current (self->transform, id, title);
  gtk_widget_set_visible (
      GTK_WIDGET (self->transform),
      column != NULL && gf_column_get_type (column) != GF_COLUMN_CATEGORY
          && form != GF_FORM_CATEGORY
          && (form != GF_FORM_AS_IS
              || !(spec->family->traits & (GF_TRAIT_BINOMIAL | GF_TRAIT_CATEGORIES))));
}

static void
update_event (GfResponseSection *self, const GfSpec *spec)
{
  g_autoptr (GPtrArray) rivals = list_rival_events (self);
  g_autofree char *chosen = rivals->len > 0 ? gf_variable_dup_event (spec->response) : NULL;
  const char *event = gf_draft_get_event (self->draft);

  gtk_widget_set_visible (self->event_row, rivals->len > 0 || event != NULL);
  if (rivals->len > 0)
    gf_picker_set_current (self->event, chosen, chosen != NULL ? chosen : _ ("Choose…"));
  else if (event != NULL)
    gf_picker_set_current (self->event, gf_draft_get_non_event (self->draft), event);
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->event),
      (const char *[]){ rivals->len > 0 && chosen == NULL ? "wanted" : NULL, NULL });
  if (chosen != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->transform), FALSE);
}

/* Counts of successes need their trials before anything fits, so those are asked for here. */
gboolean
gf_response_section_shows_trials (GfDraft *draft)
{
  const GfSpec *spec = gf_draft_get_spec (draft);

  return gf_role_get_expr (GF_ROLE_TRIALS, spec) != NULL
         || (gf_draft_get_objection (draft, spec->family) != NULL
             && gf_draft_get_response (draft) != NULL
             && gf_column_get_type (gf_draft_get_response (draft)) != GF_COLUMN_CATEGORY);
}

static void
update (GfResponseSection *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const char *objection = get_objection (self, spec->family);

  update_response (self, spec);

  update_event (self, spec);

  gtk_widget_set_visible (self->trials, gf_response_section_shows_trials (self->draft));

  gf_picker_set_current (self->family, spec->family->id, _ (spec->family->title));
  gtk_label_set_text (self->suits, objection != NULL ? objection : _ (spec->family->suits));
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->suits),
      (const char *[]){ "caption", objection != NULL ? "error" : "dim-label", NULL });

  gf_picker_set_current (self->link, spec->link->id, _ (spec->link->title));
  gtk_widget_set_visible (self->link_row, spec->family->links[1] != NULL
                                              && (spec->curve == NULL || !spec->link->is_identity));
}

void
gf_response_section_choose (GfResponseSection *self)
{
  gf_picker_open (self->response);
}

static void
gf_response_section_finalize (GObject *object)
{
  g_object_unref (GF_RESPONSE_SECTION (object)->draft);
  G_OBJECT_CLASS (gf_response_section_parent_class)->finalize (object);
}

static void
gf_response_section_class_init (GfResponseSectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_response_section_finalize;
}

static GfPicker *
picker_new (GfResponseSection *self, const char *name, const char *help, GCallback fill,
            GCallback picked)
{
  GfPicker *picker = gf_picker_new (name);

  gf_picker_set_help (picker, help);
  gf_picker_connect (picker, fill, picked, self);
  return picker;
}

static void
gf_response_section_init (GfResponseSection *self)
{
  self->response = picker_new (self, _ ("Response"), _ ("The column to explain or predict"),
                               G_CALLBACK (fill_response), G_CALLBACK (pick_response));
  self->transform = picker_new (self, _ ("Transform of the response"),
                                _ ("Model the values, their logarithm or their square root"),
                                G_CALLBACK (fill_transform), G_CALLBACK (pick_transform));
  self->event = picker_new (self, _ ("Event"), _ ("The value whose chance is modelled"),
                            G_CALLBACK (fill_event), G_CALLBACK (pick_event));
  self->family = picker_new (self, _ ("Family"), _ ("How the response scatters round the model"),
                             G_CALLBACK (fill_family), G_CALLBACK (pick_family));
  self->link = picker_new (self, _ ("Link"), _ ("The scale on which the predictors add up"),
                           G_CALLBACK (fill_link), G_CALLBACK (pick_link));
  self->suits = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                              PANGO_WRAP_WORD_CHAR, "width-chars", 9, NULL);
}

GtkWidget *
gf_response_section_new (GfDraft *draft)
{
  GfResponseSection *self = g_object_new (GF_TYPE_RESPONSE_SECTION, "orientation",
                                          GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
  g_autoptr (GtkSizeGroup) labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  GtkBox *box = GTK_BOX (self);

  self->draft = g_object_ref (draft);
  self->event_row = gf_picker_row_new (self->event, NULL, labels);
  self->link_row = gf_picker_row_new (self->link, NULL, labels);
  self->trials =
      g_object_new (ADW_TYPE_BIN, "child", gf_role_row_new (draft, GF_ROLE_TRIALS, labels), NULL);

  gtk_box_append (box, gf_picker_row_new (self->response, self->transform, labels));
  gtk_box_append (box, self->event_row);
  gtk_box_append (box, gf_picker_row_new (self->family, NULL, labels));
  gtk_box_append (box, GTK_WIDGET (self->suits));
  gtk_box_append (box, gf_level_list_new (draft, labels));
  gtk_box_append (box, self->trials);
  gtk_box_append (box, gf_censoring_rows_new (draft, TRUE, labels));
  gtk_box_append (box, self->link_row);

  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
