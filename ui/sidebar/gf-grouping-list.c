#include "ui/sidebar/gf-grouping-list.h"

#include "model/spec/gf-random-term.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

#define MOST_SLOPES 24

/* Shows the random term at its position. Widgets are hidden and never destroyed, so that the
 * keyboard stays where it is. */
typedef struct
{
  GfGroupingList *list;
  guint position;
  GtkWidget *box, *details;
  GfPicker *picker;
  GtkLabel *layout;
  GtkWidget *nested, *intercept, *correlated;
  GtkBox *slopes;
} Section;

struct _GfGroupingList
{
  GtkBox parent_instance;

  GfDraft *draft;
  GtkSizeGroup *labels;
  GPtrArray *sections;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (GfGroupingList, gf_grouping_list, GTK_TYPE_BOX)

/* The terms of the mean, then any others that vary already. All are lent. */
static GPtrArray *
list_slopes (const GfSpec *spec, const GfRandomTerm *term)
{
  const GfFormula *mean = spec->parts[GF_PART_MEAN];
  GPtrArray *slopes = g_ptr_array_new ();

  for (guint t = 0; t < mean->terms->len; t++)
    if (gf_formula_find_term (term->effects, mean->terms->pdata[t]) >= 0
        || (t < MOST_SLOPES && gf_random_term_can_vary (term, mean->terms->pdata[t])))
      g_ptr_array_add (slopes, mean->terms->pdata[t]);
  for (guint t = 0; t < term->effects->terms->len; t++)
    if (gf_formula_find_term (mean, term->effects->terms->pdata[t]) < 0)
      g_ptr_array_add (slopes, term->effects->terms->pdata[t]);
  return slopes;
}

static void
toggle_slope (const Section *section, GtkWidget *check, GfSpec *spec, gboolean active)
{
  const GfSpec *old = gf_draft_get_spec (section->list->draft);
  g_autoptr (GPtrArray) slopes = list_slopes (old, old->random->pdata[section->position]);
  guint k = 0;

  while ((check = gtk_widget_get_prev_sibling (check)) != NULL)
    k++;
  gf_random_term_set_slope (spec->random->pdata[section->position], slopes->pdata[k], active);
}

static void
on_toggled (Section *section, GtkWidget *check)
{
  g_autoptr (GfSpec) spec = NULL;
  gboolean active = gtk_check_button_get_active (GTK_CHECK_BUTTON (check));
  GfRandomTerm *term;

  if (section->list->updating || gf_draft_has_left (check))
    return;
  spec = gf_draft_edit (section->list->draft);
  term = spec->random->pdata[section->position];
  if (check == section->nested)
    gf_spec_set_grouping (spec, section->position, gf_random_term_get_column (term), active);
  else if (check == section->correlated)
    term->correlated = active;
  else if (check == section->intercept)
    term->effects->intercept = active;
  else
    toggle_slope (section, check, spec, active);
  gf_draft_apply (section->list->draft, spec);
}

static GtkWidget *
add_check (Section *section, GtkWidget *box, const char *help)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0, NULL);
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, "tooltip-text", help, NULL);

  g_signal_connect_swapped (check, "toggled", G_CALLBACK (on_toggled), section);
  gtk_box_append (GTK_BOX (box), check);
  return check;
}

/* Its accessible name says which grouping it belongs to. */
static void
show_check (GtkWidget *check, const char *grouping, const char *title, gboolean active)
{
  g_autofree char *name = g_strdup_printf ("%s: %s", grouping, title);

  gtk_label_set_text (GTK_LABEL (gtk_check_button_get_child (GTK_CHECK_BUTTON (check))), title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (check), active);
  gtk_widget_set_visible (check, TRUE);
}

static void
show_slopes (Section *section, const GfSpec *spec, const GfRandomTerm *term, const char *grouping)
{
  g_autoptr (GPtrArray) slopes = list_slopes (spec, term);
  GtkWidget *check = gtk_widget_get_first_child (GTK_WIDGET (section->slopes));

  for (guint k = 0; k < slopes->len; k++, check = gtk_widget_get_next_sibling (check))
    {
      /* Translators: a term of the model. */
      g_autofree char *title =
          g_strdup_printf (_ ("The effect of %s"), ((GfTerm *) slopes->pdata[k])->label);

      if (check == NULL)
        check = add_check (section, GTK_WIDGET (section->slopes),
                           _ ("A random slope, for a predictor that changes within the groups"));
      show_check (check, grouping, title,
                  gf_formula_find_term (term->effects, slopes->pdata[k]) >= 0);
    }
  for (; check != NULL; check = gtk_widget_get_next_sibling (check))
    gtk_widget_set_visible (check, FALSE);
}

/* The data settle whether groupings are nested, unless the same names recur in every outer group:
 * only the user knows whether class 1 of one school is class 1 of the next. */
static void
show_layout (Section *section, const GfSpec *spec, const GfRandomTerm *term, const char *grouping)
{
  const GfDraftGrouping *known = gf_draft_get_grouping (section->list->draft, grouping);
  const GfRandomTerm *outer = gf_spec_get_outer_grouping (spec, section->position);
  g_autofree char *around = outer != NULL ? gf_random_term_dup_grouping (outer) : NULL;
  g_autofree char *title = NULL;

  gtk_label_set_text (section->layout, known != NULL ? known->layout : "");
  if (outer == NULL || (term->factors->len == 1 && known != NULL && !known->is_crossed))
    {
      gtk_widget_set_visible (section->nested, FALSE);
      return;
    }
  /* Translators: a column. */
  title = g_strdup_printf (_ ("Each “%s” has its own"), around);
  show_check (section->nested, grouping, title, term->factors->len > 1);
}

static void
show_section (Section *section, const GfSpec *spec)
{
  const GfRandomTerm *term =
      section->position < spec->random->len ? spec->random->pdata[section->position] : NULL;
  g_autofree char *grouping = term != NULL ? gf_random_term_dup_grouping (term) : NULL;

  gtk_widget_set_visible (section->box, section->position <= spec->random->len);
  gtk_widget_set_visible (section->details, term != NULL);
  gf_picker_set_current (section->picker, term != NULL ? gf_random_term_get_column (term) : "",
                         term != NULL ? grouping : _ ("None"));
  if (term == NULL)
    return;
  show_layout (section, spec, term, grouping);
  show_slopes (section, spec, term, grouping);
  show_check (section->intercept, grouping, _ ("The baseline"), term->effects->intercept);
  show_check (section->correlated, grouping, _ ("Let these be correlated"), term->correlated);
  gtk_widget_set_sensitive (section->intercept, term->effects->terms->len > 0);
  gtk_widget_set_visible (section->correlated, term->effects->terms->len > 0);
}

static void
fill (GfGroupingList *self, GfPicker *picker)
{
  gf_picker_add (picker, "", _ ("None"), NULL, NULL);
  gf_picker_add_columns (picker, gf_draft_get_table (self->draft), FALSE);
}

static void
pick (GfGroupingList *self, const char *column, GfPicker *picker)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  guint position = 0;

  while (((Section *) self->sections->pdata[position])->picker != picker)
    position++;

  /* A predictor that also groups the rows of an outer group is the treatment of a split plot. */
  gf_spec_set_grouping (spec, position, *column != '\0' ? column : NULL,
                        gf_spec_find_predictor (spec, GF_PART_MEAN, column) != NULL);
  gf_draft_apply (self->draft, spec);
}

static GtkLabel *
add_caption (GtkWidget *box, const char *text)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "margin-top", 2, "css-classes",
                                  (const char *[]){ "caption", "dim-label", NULL }, NULL);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));
  return label;
}

static void
add_section (GfGroupingList *self)
{
  Section *section = g_new (Section, 1);
  gboolean is_first = self->sections->len == 0;

  *section = (Section){ self, self->sections->len, gtk_box_new (GTK_ORIENTATION_VERTICAL, 2),
                        gtk_box_new (GTK_ORIENTATION_VERTICAL, 0),
                        gf_picker_new (is_first ? _ ("Rows are grouped by") : _ ("And also by")) };
  g_ptr_array_add (self->sections, section);
  gf_picker_set_help (section->picker,
                      is_first ? _ ("The subject, class or site that was measured more than once")
                               : _ ("Smaller groups within those, such as the classes of a school; "
                                    "or groups that cut across them, such as raters"));
  gf_picker_connect (section->picker, G_CALLBACK (fill), G_CALLBACK (pick), self);

  section->layout = add_caption (section->details, NULL);
  section->nested = add_check (section, section->details,
                               _ ("Tick this if the same name means another group each time, as "
                                  "class 1 does in every school"));
  add_caption (section->details, _ ("What differs between the groups?"));
  section->intercept = add_check (section, section->details,
                                  _ ("A random intercept: some groups lie higher than others"));
  section->slopes = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  gtk_box_append (GTK_BOX (section->details), GTK_WIDGET (section->slopes));
  section->correlated = add_check (section, section->details,
                                   _ ("Groups that start high may also rise faster, or slower"));
  gtk_widget_add_css_class (section->details, "term");

  gtk_box_append (GTK_BOX (section->box), gf_picker_row_new (section->picker, NULL, self->labels));
  gtk_box_append (GTK_BOX (section->box), section->details);
  gtk_box_append (GTK_BOX (self), section->box);
}

static void
update (GfGroupingList *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);

  while (self->sections->len <= spec->random->len)
    add_section (self);
  self->updating = TRUE;
  for (guint k = 0; k < self->sections->len; k++)
    show_section (self->sections->pdata[k], spec);
  self->updating = FALSE;
}

static void
gf_grouping_list_finalize (GObject *object)
{
  GfGroupingList *self = GF_GROUPING_LIST (object);

  g_ptr_array_unref (self->sections);
  g_object_unref (self->labels);
  g_object_unref (self->draft);
  G_OBJECT_CLASS (gf_grouping_list_parent_class)->finalize (object);
}

static void
gf_grouping_list_class_init (GfGroupingListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_grouping_list_finalize;
}

static void
gf_grouping_list_init (GfGroupingList *self)
{
  self->sections = g_ptr_array_new_with_free_func (g_free);
}

GtkWidget *
gf_grouping_list_new (GfDraft *draft, GtkSizeGroup *labels)
{
  GfGroupingList *self = g_object_new (GF_TYPE_GROUPING_LIST, "orientation",
                                       GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);

  self->draft = g_object_ref (draft);
  self->labels = g_object_ref (labels);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
