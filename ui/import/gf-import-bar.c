#include "ui/import/gf-import-bar.h"

#include "base/gf-format.h"
#include "doc/gf-node.h"
#include "import/gf-choices.h"
#include "ui/document/gf-flow.h"

#include <glib/gi18n.h>

#define FIRST_SHOWN 2
#define MOST_SHOWN 60

struct _GfImportBar
{
  AdwBin parent_instance;

  GPtrArray *findings;
  GHashTable *dismissed; /* The texts that were on show when the bar was closed. */

  GtkWidget *frame;
  GtkBox *list, *more_list;
  GtkMenuButton *more_button;
  GtkWidget *close_button;
};

G_DEFINE_FINAL_TYPE (GfImportBar, gf_import_bar, ADW_TYPE_BIN)

static GtkWidget *
make_button (const GfImportFix *fix, const GfFinding *finding)
{
  GtkWidget *button = gtk_button_new_with_label (fix->label);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", fix->step);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), GF_ACTION_ADD_STEP);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  finding->text, -1);
  return button;
}

/* One remedy goes beside the sentence, and a choice between several goes beneath it. */
static GtkWidget *
make_row (const GfFinding *finding)
{
  g_autoptr (GPtrArray) fixes = gf_import_list_fixes (finding);
  const char *severity = gf_severity_get_id (finding->severity);
  g_autofree char *icon = g_strdup_printf ("gf-%s-symbolic", severity);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *body =
      gtk_box_new (fixes->len > 1 ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *buttons = gf_flow_new (0, 6);

  gtk_widget_set_css_classes (row, (const char *[]){ "import-finding", severity, NULL });
  gtk_box_append (GTK_BOX (row),
                  g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "valign", GTK_ALIGN_START,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (GTK_BOX (row), body);
  gtk_box_append (GTK_BOX (body),
                  g_object_new (GTK_TYPE_LABEL, "label", finding->text, "xalign", 0.0, "hexpand",
                                TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                "width-chars", 9, "max-width-chars", 50, "margin-top",
                                fixes->len > 1 ? 5 : 0, NULL));
  for (guint i = 0; i < fixes->len; i++)
    gtk_widget_set_parent (make_button (fixes->pdata[i], finding), buttons);
  if (finding->severity == GF_SEVERITY_PROBLEM && g_str_equal (finding->code, GF_FINDING_CENSORED)
      && fixes->len > 0)
    gtk_widget_add_css_class (gtk_widget_get_first_child (buttons), "suggested-action");
  gtk_widget_set_valign (buttons, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (body), buttons);
  return row;
}

static gboolean
has_news (const GfImportBar *self)
{
  for (guint i = 0; i < self->findings->len; i++)
    {
      const GfFinding *finding = self->findings->pdata[i];

      if (finding->severity == GF_SEVERITY_PROBLEM
          || !g_hash_table_contains (self->dismissed, finding->text))
        return TRUE;
    }
  return FALSE;
}

static char *
count_more (guint count)
{
  /* Translators: further notes; %s is how many. */
  return g_strdup_printf (ngettext ("%s More", "%s More", count), gf_format_count (count).text);
}

static void
fill_list (GtkBox *list, const GPtrArray *findings, guint first, guint end)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (list))) != NULL)
    gtk_box_remove (list, child);
  for (guint i = first; i < MIN (end, findings->len); i++)
    gtk_box_append (list, make_row (findings->pdata[i]));
}

static void
refresh (GfImportBar *self)
{
  guint n_findings = self->findings->len;
  g_autofree char *more = count_more (n_findings - MIN (n_findings, FIRST_SHOWN));
  g_autofree char *unlisted = count_more (n_findings - MIN (n_findings, MOST_SHOWN));
  GfSeverity worst;

  gtk_menu_button_popdown (self->more_button);
  fill_list (self->list, self->findings, 0, FIRST_SHOWN);
  fill_list (self->more_list, self->findings, FIRST_SHOWN, MOST_SHOWN);
  if (n_findings > MOST_SHOWN)
    gtk_box_append (self->more_list, gtk_label_new (unlisted));
  gtk_menu_button_set_label (self->more_button, more);
  gtk_widget_set_visible (GTK_WIDGET (self->more_button), n_findings > FIRST_SHOWN);
  gtk_widget_set_visible (GTK_WIDGET (self), has_news (self));
  if (n_findings == 0)
    return;

  /* A question stays until it is answered, since there is nowhere else to answer it. */
  worst = ((const GfFinding *) self->findings->pdata[0])->severity;
  gtk_widget_set_visible (self->close_button, worst != GF_SEVERITY_PROBLEM);
  gtk_widget_set_css_classes (self->frame,
                              (const char *[]){ "import-bar", gf_severity_get_id (worst), NULL });
}

static void
dismiss (GfImportBar *self)
{
  for (guint i = 0; i < self->findings->len; i++)
    g_hash_table_add (self->dismissed, g_strdup (((GfFinding *) self->findings->pdata[i])->text));
  refresh (self);
}

void
gf_import_bar_set_table (GfImportBar *self, GfTable *table)
{
  g_ptr_array_set_size (self->findings, 0);
  if (table != NULL)
    gf_findings_extend (self->findings, gf_table_get_findings (table));
  if (has_news (self) || self->findings->len == 0)
    g_hash_table_remove_all (self->dismissed);
  refresh (self);
}

GtkWidget *
gf_import_bar_new (void)
{
  return g_object_new (GF_TYPE_IMPORT_BAR, NULL);
}

static void
gf_import_bar_finalize (GObject *object)
{
  GfImportBar *self = GF_IMPORT_BAR (object);

  g_ptr_array_unref (self->findings);
  g_hash_table_unref (self->dismissed);
  G_OBJECT_CLASS (gf_import_bar_parent_class)->finalize (object);
}

static void
gf_import_bar_class_init (GfImportBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = gf_import_bar_finalize;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/import/gf-import-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, GfImportBar, frame);
  gtk_widget_class_bind_template_child (widget_class, GfImportBar, list);
  gtk_widget_class_bind_template_child (widget_class, GfImportBar, more_list);
  gtk_widget_class_bind_template_child (widget_class, GfImportBar, more_button);
  gtk_widget_class_bind_template_child (widget_class, GfImportBar, close_button);

  gtk_widget_class_bind_template_callback (widget_class, dismiss);
}

static void
gf_import_bar_init (GfImportBar *self)
{
  self->findings = gf_findings_new ();
  self->dismissed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
