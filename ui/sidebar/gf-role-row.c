#include "ui/sidebar/gf-role-row.h"

#include "doc/gf-node.h"
#include "model/spec/gf-spec-serial.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>

struct _GfRoleRow
{
  AdwBin parent_instance;

  GfDraft *draft;
  GfRole role;
  GfPicker *picker;
  GfPicker *scale; /* For the offset alone. */
};

G_DEFINE_FINAL_TYPE (GfRoleRow, gf_role_row, ADW_TYPE_BIN)

/* The id of a choice that is no column. */
#define ROW_ORDER "\n"

static const char *
get_column (const GfExpr *expr)
{
  return expr != NULL ? gf_expr_get_column (expr) : NULL;
}

static void
set_time (GfSpec *spec, const char *column)
{
  if (column == NULL)
    gf_spec_clear_serial (spec);
  else
    gf_spec_set_serial (spec, g_str_equal (column, ROW_ORDER) ? NULL : column,
                        get_column (spec->series));
}

static void
set_series (GfSpec *spec, const char *column)
{
  gf_spec_set_serial (spec, get_column (spec->time), column);
}

/* Until the user says, they are survey weights, whose standard errors hold for either kind. */
static void
set_weights (GfSpec *spec, const char *column)
{
  if (spec->weights == NULL || spec->sampling != NULL)
    {
      gf_spec_set_sampling (spec, column);
      if (gf_spec_check_sampling (spec, NULL) && spec->curve == NULL)
        return;
      gf_spec_set_sampling (spec, NULL);
    }
  gf_spec_set_weights (spec, column);
}

static const struct
{
  const char *title;
  const char *help;
  GfTrait needs;
  gboolean numbers_only;
  void (*set) (GfSpec *spec, const char *column);
} roles[GF_N_ROLES] = {
  [GF_ROLE_TRIALS] = { N_ ("Trials"), N_ ("How many attempts each count of successes comes from"),
                       GF_TRAIT_BINOMIAL, TRUE, gf_spec_set_trials },
  [GF_ROLE_TIME] = { N_ ("Rows follow in time"),
                     N_ ("Allow for each row being like the one before it (serial correlation)"),
                     GF_TRAIT_NORMAL, TRUE, set_time },
  [GF_ROLE_SERIES] = { N_ ("One series for each"),
                       N_ ("The subject or place, if each was followed through time"), 0, FALSE,
                       set_series },
  [GF_ROLE_OFFSET] = { N_ ("Exposure or offset"),
                       N_ ("An exposure, such as time at risk, that makes a count a rate"), 0,
                       TRUE },
  [GF_ROLE_FREQUENCIES] = { N_ ("Frequencies"), N_ ("How many times each row occurred"), 0, TRUE,
                            gf_spec_set_freq },
  [GF_ROLE_WEIGHTS] = { N_ ("Weights"),
                        N_ ("A column by which some rows count for more than others"), 0, TRUE,
                        set_weights },
};

const GfExpr *
gf_role_get_expr (GfRole role, const GfSpec *spec)
{
  const GPtrArray *offsets = spec->parts[GF_PART_MEAN]->offsets;
  const GfExpr *exprs[GF_N_ROLES] = {
    [GF_ROLE_TRIALS] = spec->trials != NULL ? spec->trials : spec->failures,
    [GF_ROLE_OFFSET] = offsets->len > 0 ? offsets->pdata[0] : NULL,
    [GF_ROLE_FREQUENCIES] = spec->freq,
    [GF_ROLE_WEIGHTS] = spec->sampling != NULL ? spec->sampling : spec->weights,
    [GF_ROLE_TIME] = spec->time,
    [GF_ROLE_SERIES] = spec->series,
  };

  return exprs[role];
}

static void
fill (GfRoleRow *self, GfPicker *picker)
{
  gf_picker_add (picker, "", self->role == GF_ROLE_TIME ? _ ("No") : _ ("None"), NULL, NULL);
  if (self->role == GF_ROLE_TIME)
    gf_picker_add (picker, ROW_ORDER, _ ("In row order"), _ ("Each row is one step after the last"),
                   NULL);
  gf_picker_add_columns (picker, gf_draft_get_table (self->draft), roles[self->role].numbers_only);
}

/* The file's own weights belong to the table, so taking them from one model takes them from all. */
static gboolean
stop_weighting (GfRoleRow *self, const GfSpec *spec)
{
  const GfExpr *weight = gf_spec_get_case_weight (spec);
  const GfFinding *finding = gf_findings_find (
      gf_table_get_findings (gf_draft_get_table (self->draft)), GF_FINDING_CASE_WEIGHT);

  return weight != NULL && weight == gf_role_get_expr (self->role, spec) && finding != NULL
         && gtk_widget_activate_action (GTK_WIDGET (self), GF_ACTION_ADD_STEP, "s", finding->fix);
}

static void
pick (GfRoleRow *self, const char *column)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  if (*column == '\0' && stop_weighting (self, spec))
    return;
  if (self->role == GF_ROLE_OFFSET)
    gf_spec_set_offset (spec, *column != '\0' ? column : NULL,
                        gf_draft_choose_offset_form (self->draft));
  else
    roles[self->role].set (spec, *column != '\0' ? column : NULL);
  if ((roles[self->role].needs != 0 || (self->role == GF_ROLE_WEIGHTS && spec->weights != NULL))
      && *column != '\0')
    gf_draft_apply_with_family (self->draft, spec);
  else
    gf_draft_apply (self->draft, spec);
}

static void
fill_scale (GfRoleRow *self, GfPicker *picker)
{
  gf_picker_add (picker, "log", _ ("log"), _ ("For an exposure, under the log link"), NULL);
  gf_picker_add (picker, "as-is", _ ("as is"), _ ("For a column already on the link’s scale"),
                 NULL);
}

static void
pick_scale (GfRoleRow *self, const char *id)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);
  const GfExpr *offset = gf_role_get_expr (GF_ROLE_OFFSET, gf_draft_get_spec (self->draft));

  if (offset == NULL)
    return;
  gf_spec_set_offset (spec, gf_expr_get_columns (offset)[0],
                      g_str_equal (id, "log") ? GF_FORM_LOG : GF_FORM_AS_IS);
  gf_draft_apply (self->draft, spec);
}

/* The column of an offset that the two pickers can show between them, or NULL. */
static const char *
update_scale (GfRoleRow *self, const GfExpr *offset)
{
  const char *column = offset != NULL ? gf_expr_get_columns (offset)[0] : NULL;
  gboolean as_is = column != NULL && gf_expr_get_column (offset) != NULL;
  g_autoptr (GfVariable) logged =
      column != NULL ? gf_variable_new_column (column, GF_FORM_LOG, 0) : NULL;

  if (column != NULL && !as_is
      && !g_str_equal (gf_expr_get_text (logged->expr), gf_expr_get_text (offset)))
    column = NULL;
  gf_picker_set_current (self->scale, as_is ? "as-is" : "log", as_is ? _ ("as is") : _ ("log"));
  gtk_widget_set_visible (GTK_WIDGET (self->scale), column != NULL);
  return column;
}

static void
update (GfRoleRow *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfExpr *expr = gf_role_get_expr (self->role, spec);
  const char *column = expr != NULL ? gf_expr_get_column (expr) : NULL;

  if (self->scale != NULL)
    column = update_scale (self, expr);

  if (expr == NULL && self->role == GF_ROLE_TIME)
    gf_picker_set_current (self->picker, spec->serial ? ROW_ORDER : "",
                           spec->serial ? _ ("In row order") : _ ("No"));
  else if (expr == NULL)
    gf_picker_set_current (self->picker, "", _ ("None"));
  else if (expr == spec->failures)
    gf_picker_set_current (self->picker, "\n", _ ("successes + failures"));
  else
    gf_picker_set_current (self->picker, column != NULL ? column : gf_expr_get_text (expr),
                           column != NULL ? column : gf_expr_get_text (expr));
  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->role == GF_ROLE_SERIES
                              ? spec->serial
                              : expr != NULL || (self->role == GF_ROLE_TIME && spec->serial)
                                    || gf_family_has (spec->family, roles[self->role].needs));
}

static void
gf_role_row_finalize (GObject *object)
{
  g_object_unref (GF_ROLE_ROW (object)->draft);
  G_OBJECT_CLASS (gf_role_row_parent_class)->finalize (object);
}

static void
gf_role_row_class_init (GfRoleRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_role_row_finalize;
}

static void
gf_role_row_init (GfRoleRow *self)
{
}

GtkWidget *
gf_role_row_new (GfDraft *draft, GfRole role, GtkSizeGroup *labels)
{
  GfRoleRow *self = g_object_new (GF_TYPE_ROLE_ROW, NULL);

  self->draft = g_object_ref (draft);
  self->role = role;
  self->picker = gf_picker_new (_ (roles[role].title));
  gf_picker_set_help (self->picker, _ (roles[role].help));
  gf_picker_connect (self->picker, G_CALLBACK (fill), G_CALLBACK (pick), self);
  if (role == GF_ROLE_OFFSET)
    {
      self->scale = gf_picker_new (_ ("Transform of the offset"));
      gf_picker_connect (self->scale, G_CALLBACK (fill_scale), G_CALLBACK (pick_scale), self);
    }

  adw_bin_set_child (ADW_BIN (self), gf_picker_row_new (self->picker, self->scale, labels));
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
