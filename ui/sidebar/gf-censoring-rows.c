#include "ui/sidebar/gf-censoring-rows.h"

#include "base/gf-format.h"
#include "ui/sidebar/gf-picker.h"

#include <glib/gi18n.h>
#include <math.h>

/* A column of codes has few values, which show in its first rows. */
#define MOST_CODES 4
#define ROWS_READ 50000

typedef enum
{
  KIND_NONE,
  KIND_RUNNING,
  KIND_BELOW,
  KIND_INTERVAL,
  N_KINDS,
} Kind;

static const struct
{
  const char *id, *title, *detail, *question;
} kinds[N_KINDS] = {
  { "none", N_ ("None"), N_ ("Every value is exact"), "" },
  { "running", N_ ("Some still running"),
    N_ ("The event had not happened yet, so the true time is longer"), N_ ("Event if") },
  { "below", N_ ("Some below a limit"), N_ ("The true value is at most the one given"),
    N_ ("Below if") },
  { "interval", N_ ("Within intervals"),
    N_ ("The true value lies between the response and another column"), N_ ("Up to") },
};

struct _GfCensoringRows
{
  GtkBox parent_instance;

  GfDraft *draft;
  gboolean is_prominent;
  GfPicker *kind, *column;
  GtkWidget *column_row;
  Kind wanted; /* Chosen, but still without its column. */
};

G_DEFINE_FINAL_TYPE (GfCensoringRows, gf_censoring_rows, GTK_TYPE_BOX)

static Kind
get_kind (GfCensoringRows *self, const GfExpr **expr)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfExpr *given[N_KINDS] = { NULL, spec->event, spec->at_most, spec->up_to };
  Kind kind = self->wanted;

  for (Kind each = KIND_RUNNING; kind == KIND_NONE && each < N_KINDS; each++)
    kind = given[each] != NULL ? each : KIND_NONE;
  *expr = given[kind];
  return kind;
}

/* The condition as people would write it. */
static char *
dup_title (const char *condition)
{
  GString *title = g_string_new (condition);

  g_string_replace (title, " == ", " = ", 1);
  g_string_replace (title, " <= ", " ≤ ", 1);
  g_string_replace (title, "`", "", 0);
  g_string_replace (title, "\"", "", 0);
  return g_string_free (title, FALSE);
}

static void
update (GfCensoringRows *self)
{
  const GfSpec *spec = gf_draft_get_spec (self->draft);
  const GfColumn *response = gf_draft_get_response (self->draft);
  gboolean is_prominent = gf_spec_has_bounds (spec) || spec->family->group == GF_GROUP_LIFETIMES;
  gboolean may_have_bounds = response != NULL && gf_column_get_type (response) == GF_COLUMN_NUMBER
                             && !gf_family_has (spec->family, GF_TRAIT_BINOMIAL);
  const GfExpr *expr;
  Kind kind = get_kind (self, &expr);
  g_autofree char *title = expr != NULL ? dup_title (gf_expr_get_text (expr)) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->is_prominent ? is_prominent : !is_prominent && may_have_bounds);
  gf_picker_set_current (self->kind, kind != KIND_NONE ? kinds[kind].id : "",
                         _ (kinds[kind].title));
  gtk_widget_set_visible (self->column_row, kind != KIND_NONE);
  if (kind == KIND_NONE)
    return;
  gf_picker_set_name (self->column, _ (kinds[kind].question));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (self->column_row)),
                      _ (kinds[kind].question));
  gf_picker_set_current (self->column, expr != NULL ? gf_expr_get_text (expr) : NULL,
                         expr != NULL ? title : _ ("Choose…"));
  gtk_widget_set_css_classes (GTK_WIDGET (self->column),
                              (const char *[]){ expr == NULL ? "wanted" : NULL, NULL });
}

static void
apply (GfCensoringRows *self, Kind kind, GfExpr *expr)
{
  g_autoptr (GfSpec) spec = gf_draft_edit (self->draft);

  self->wanted = KIND_NONE;
  gf_spec_set_bounds (spec, kind == KIND_RUNNING ? expr : NULL, kind == KIND_BELOW ? expr : NULL,
                      kind == KIND_INTERVAL ? expr : NULL);
  gf_draft_apply (self->draft, spec);
  update (self);
}

static void
fill_kind (GfCensoringRows *self, GfPicker *picker)
{
  for (Kind kind = 0; kind < N_KINDS; kind++)
    gf_picker_add (picker, kind != KIND_NONE ? kinds[kind].id : "", _ (kinds[kind].title),
                   _ (kinds[kind].detail), NULL);
}

static void
pick_kind (GfCensoringRows *self, const char *id)
{
  self->wanted = KIND_NONE;
  for (Kind kind = KIND_RUNNING; kind < N_KINDS; kind++)
    self->wanted = g_str_equal (id, kinds[kind].id) ? kind : self->wanted;
  if (self->wanted == KIND_NONE)
    apply (self, KIND_NONE, NULL);
  else
    update (self);
}

static void
add_condition (GfPicker *picker, const GfColumn *column, const char *operation, const char *literal,
               const char *detail)
{
  g_autofree char *name = gf_expr_quote_name (gf_column_get_name (column));
  g_autofree char *text = g_strjoin (" ", name, operation, literal, NULL);
  g_autofree char *title = dup_title (text);

  gf_picker_add (picker, text, title, detail, NULL);
}

static void
add_codes (GfPicker *picker, const GfColumn *column)
{
  const double *numbers = gf_column_get_numbers (column);
  double codes[MOST_CODES + 1];
  guint n = 0;

  for (guint k = 0;
       gf_column_get_n_levels (column) <= MOST_CODES && k < gf_column_get_n_levels (column); k++)
    {
      g_autofree char *level = gf_expr_quote_string (gf_column_get_level (column, k));

      add_condition (picker, column, "==", level, NULL);
    }
  if (gf_column_get_type (column) != GF_COLUMN_NUMBER)
    return;
  for (gsize row = 0; row < MIN (gf_column_get_n_rows (column), ROWS_READ) && n <= MOST_CODES;
       row++)
    {
      guint place = 0;

      while (place < n && codes[place] < numbers[row])
        place++;
      if (isnan (numbers[row]) || (place < n && codes[place] == numbers[row]))
        continue;
      memmove (codes + place + 1, codes + place, (n++ - place) * sizeof *codes);
      codes[place] = numbers[row];
    }
  for (guint k = 0; n <= MOST_CODES && k < n; k++)
    add_condition (picker, column, "==", gf_format_exact (codes[k]).text, NULL);
}

static void
fill_column (GfCensoringRows *self, GfPicker *picker)
{
  const GfTable *table = gf_draft_get_table (self->draft);
  const GfColumn *response = gf_draft_get_response (self->draft);
  const GfColumnSummary *summary = response != NULL ? gf_column_peek_summary (response) : NULL;
  const GfExpr *expr;
  Kind kind = get_kind (self, &expr);

  if (summary != NULL && isfinite (summary->min) && kind == KIND_BELOW)
    add_condition (picker, response, "<=", gf_format_exact (summary->min).text,
                   _ ("Its lowest value is a floor"));
  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);
      g_autofree char *name = gf_expr_quote_name (gf_column_get_name (column));

      if (column != response && kind != KIND_INTERVAL)
        add_codes (picker, column);
      else if (column != response && gf_column_get_type (column) == GF_COLUMN_NUMBER)
        gf_picker_add (picker, name, gf_column_get_name (column), NULL, NULL);
    }
  if (summary != NULL && isfinite (summary->max) && kind == KIND_RUNNING)
    add_condition (picker, response, "<", gf_format_exact (summary->max).text,
                   _ ("Its highest value is a ceiling, or the end of the study"));
}

static void
pick_column (GfCensoringRows *self, const char *text)
{
  g_autoptr (GfExpr) chosen = gf_expr_parse (text, gf_draft_get_table (self->draft), NULL);
  const GfExpr *expr;

  if (chosen != NULL)
    apply (self, get_kind (self, &expr), chosen);
}

static void
gf_censoring_rows_finalize (GObject *object)
{
  g_object_unref (GF_CENSORING_ROWS (object)->draft);
  G_OBJECT_CLASS (gf_censoring_rows_parent_class)->finalize (object);
}

static void
gf_censoring_rows_class_init (GfCensoringRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_censoring_rows_finalize;
}

static void
gf_censoring_rows_init (GfCensoringRows *self)
{
  self->kind = gf_picker_new (_ ("Censoring"));
  gf_picker_set_help (self->kind, _ ("Whether some values of the response are only bounds"));
  gf_picker_connect (self->kind, G_CALLBACK (fill_kind), G_CALLBACK (pick_kind), self);
  self->column = gf_picker_new (_ (kinds[KIND_RUNNING].question));
  gf_picker_connect (self->column, G_CALLBACK (fill_column), G_CALLBACK (pick_column), self);
}

GtkWidget *
gf_censoring_rows_new (GfDraft *draft, gboolean is_prominent, GtkSizeGroup *labels)
{
  GfCensoringRows *self = g_object_new (GF_TYPE_CENSORING_ROWS, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);

  self->draft = g_object_ref (draft);
  self->is_prominent = is_prominent;
  self->column_row = gf_picker_row_new (self->column, NULL, labels);
  gtk_box_append (GTK_BOX (self), gf_picker_row_new (self->kind, NULL, labels));
  gtk_box_append (GTK_BOX (self), self->column_row);
  gf_draft_watch (draft, G_CALLBACK (update), self);
  return GTK_WIDGET (self);
}
