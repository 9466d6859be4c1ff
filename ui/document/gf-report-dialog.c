#include "ui/document/gf-report-dialog.h"

#include "export/gf-writer.h"
#include "ui/document/gf-param-control.h"
#include "ui/document/gf-write-notice.h"
#include "ui/window/gf-dialogs.h"
#include "view/gf-model-title.h"
#include "view/report/gf-pins.h"
#include "view/report/gf-report.h"

#include <glib/gi18n.h>

#define GF_TYPE_REPORT_DIALOG (gf_report_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GfReportDialog, gf_report_dialog, GF, REPORT_DIALOG, AdwWindow)

/* On the window, so that the next report is offered in the same format. */
#define FORMAT_KEY "gf-report-format"

struct _GfReportDialog
{
  AdwWindow parent_instance;
  GfEngine *engine;
  GfOptions *chosen; /* In the rows that are made from options. */
  GPtrArray *checks; /* Each is named by the id of its section. */

  GtkEditable *title;
  GtkTextView *notes;
  AdwPreferencesGroup *file_group, *length_group, *sections;
  GtkToggleButton *brief;
  GtkWidget *model_row, *pins_row;
};

G_DEFINE_FINAL_TYPE (GfReportDialog, gf_report_dialog, ADW_TYPE_WINDOW)

static const GfParam format_param = {
  .id = "format",
  .title = N_ ("Format"),
  .type = GF_PARAM_TEXT,
};

static const GfParam *const row_params[] = { &gf_param_paper, &gf_param_row_labels };

static void
set_text_option (GfRecipe *recipe, const GfParam *param, const char *text)
{
  gboolean is_default = text == NULL || *text == '\0' || g_strcmp0 (text, param->fallback) == 0;

  gf_recipe_set_option (recipe, param->id, is_default ? NULL : text);
}

/* What was typed is kept however the dialog closes, as one step of undo. */
static gboolean
gf_report_dialog_close_request (GtkWindow *window)
{
  GfReportDialog *self = GF_REPORT_DIALOG (window);
  g_autoptr (GfRecipe) recipe = gf_recipe_copy (gf_engine_get_recipe (self->engine));
  g_autoptr (GString) omit = g_string_new (NULL);
  gboolean is_brief = gtk_toggle_button_get_active (self->brief);
  g_autofree char *notes = NULL;

  for (guint i = 0; i < self->checks->len; i++)
    if (!gtk_check_button_get_active (self->checks->pdata[i]))
      g_string_append_printf (omit, "%s%s", omit->len > 0 ? "," : "",
                              gtk_widget_get_name (self->checks->pdata[i]));
  g_object_get (gtk_text_view_get_buffer (self->notes), "text", &notes, NULL);

  set_text_option (recipe, &gf_param_report_title, gtk_editable_get_text (self->title));
  set_text_option (recipe, &gf_param_report_notes, notes);
  set_text_option (recipe, &gf_param_report_omit, omit->str);
  /* Sections to omit imply a full report, unless its length is given. */
  set_text_option (recipe, &gf_param_report_length,
                   is_brief == (omit->len == 0) ? NULL
                   : is_brief                   ? "brief"
                                                : "full");
  set_text_option (recipe, &gf_param_report_model,
                   gf_options_get_text (self->chosen, &gf_param_report_model));
  gf_recipe_set_option (recipe, GF_REPORT_PINS, gf_options_lookup (self->chosen, GF_REPORT_PINS));
  for (gsize i = 0; i < G_N_ELEMENTS (row_params); i++)
    set_text_option (recipe, row_params[i], gf_options_get_text (self->chosen, row_params[i]));
  if (!gf_recipe_equal (recipe, gf_engine_get_recipe (self->engine)))
    gf_engine_edit (self->engine, recipe);
  return GTK_WINDOW_CLASS (gf_report_dialog_parent_class)->close_request (window);
}

static void
on_path_chosen (GtkWidget *window, const char *path, gpointer engine)
{
  gf_engine_export_report_async (
      engine, path, gf_write_notice_show,
      gf_write_notice_new (window, _ ("Report saved"), _ ("The Report Was Not Saved")));
}

static char *
suggest_name (const GfRecipe *recipe)
{
  g_autofree char *stem = g_strdup (gf_source_get_name (recipe->source));

  stem[strcspn (stem, "./")] = '\0';
  /* Translators: the name of a file; %s is the name of the data. */
  return g_strdup_printf (_ ("%s report"), stem);
}

static void
export_report (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfEngine *engine = g_object_ref (GF_REPORT_DIALOG (widget)->engine);
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (widget));
  const char *format = g_object_get_data (G_OBJECT (window), FORMAT_KEY);
  g_autoptr (GArray) kinds = g_array_new (TRUE, TRUE, sizeof (GfFileKind));
  g_autofree char *name = suggest_name (gf_engine_get_recipe (engine));

  for (const GfWriter *const *writer = gf_report_writers; *writer != NULL; writer++)
    {
      GfFileKind kind = { _ ((*writer)->title), (*writer)->id };

      g_array_insert_val (kinds, g_strcmp0 ((*writer)->id, format) == 0 ? 0 : kinds->len, kind);
    }
  gtk_window_close (GTK_WINDOW (widget));
  gf_dialogs_save (GTK_WIDGET (window), _ ("Save Report"), name, (GfFileKind *) kinds->data,
                   on_path_chosen, engine, g_object_unref);
}

static void
on_format_changed (const GfParam *param, const char *value, gpointer window)
{
  g_object_set_data_full (window, FORMAT_KEY, g_strdup (value), g_free);
}

static void
on_option_changed (const GfParam *param, const char *value, gpointer data)
{
  GfReportDialog *self = data;
  g_autoptr (GfOptions) before = self->chosen;

  self->chosen = gf_options_with (before, param->id, value);
}

static void
add_file_rows (GfReportDialog *self, GObject *window)
{
  g_autoptr (GArray) formats = g_array_new (TRUE, TRUE, sizeof (GfChoice));

  for (const GfWriter *const *writer = gf_report_writers; *writer != NULL; writer++)
    {
      GfChoice choice = { (*writer)->id, _ ((*writer)->title) };

      g_array_append_val (formats, choice);
    }
  adw_preferences_group_add (
      self->file_group, gf_param_row_new (&format_param, g_object_get_data (window, FORMAT_KEY),
                                          (GfChoice *) formats->data, on_format_changed, window));
  for (gsize i = 0; i < G_N_ELEMENTS (row_params); i++)
    adw_preferences_group_add (self->file_group,
                               gf_param_row_new (row_params[i],
                                                 gf_options_get_text (self->chosen, row_params[i]),
                                                 NULL, on_option_changed, self));
}

static void
add_model_row (GfReportDialog *self, const GfRecipe *recipe)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  GfChoice choices[GF_MAX_MODELS + 2] = { { "", _ ("The best") } };

  for (guint i = 0; i < recipe->n_models; i++)
    {
      const char *letter = gf_model_get_letter (recipe->models[i].slot);

      g_ptr_array_add (titles, g_strjoin (": ", letter, recipe->models[i].name, NULL));
      choices[i + 1] = (GfChoice){ letter, titles->pdata[i] };
    }
  self->model_row = gf_param_row_new (&gf_param_report_model,
                                      gf_options_get_text (self->chosen, &gf_param_report_model),
                                      choices, on_option_changed, self);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->model_row), "");
  adw_preferences_group_add (self->length_group, self->model_row);
}

static void
show_pins (GfReportDialog *self)
{
  g_auto (GStrv) pins = gf_pins_list (self->chosen);
  guint n = g_strv_length (pins);
  g_autofree char *title = g_strdup_printf (ngettext ("%u pinned card", "%u pinned cards", n), n);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->pins_row), title);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "report.unpin", n > 0);
}

static void
unpin (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GfReportDialog *self = GF_REPORT_DIALOG (widget);
  g_autoptr (GfOptions) before = self->chosen;

  self->chosen = gf_options_with (before, GF_REPORT_PINS, NULL);
  show_pins (self);
}

static gboolean
is_in_brief (const char *id)
{
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      if (g_str_equal ((*view)->id, id))
        return gf_report_is_brief_section (*view);
  return FALSE;
}

/* Only the sections that a report of this length has can be ticked off. */
static void
show_length (GfReportDialog *self)
{
  gboolean is_brief = gtk_toggle_button_get_active (self->brief);

  adw_preferences_group_set_description (
      self->length_group, is_brief ? _ ("The conclusion, the data, the comparison, and the chosen "
                                        "model’s effects and fit.")
                                   : _ ("Every table and plot of every model."));
  gtk_widget_set_visible (self->model_row,
                          is_brief && gf_engine_get_recipe (self->engine)->n_models > 1);
  for (guint i = 0; i < self->checks->len; i++)
    gtk_widget_set_visible (gtk_widget_get_ancestor (self->checks->pdata[i], ADW_TYPE_ACTION_ROW),
                            !is_brief
                                || is_in_brief (gtk_widget_get_name (self->checks->pdata[i])));
}

static GtkWidget *
make_section_row (GfReportDialog *self, const char *id, const char *title)
{
  gboolean active = gf_report_includes_section (gf_engine_get_recipe (self->engine)->options, id);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "name", id, "active", active, "valign",
                                   GTK_ALIGN_CENTER, NULL);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable-widget", check, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), check);
  g_ptr_array_add (self->checks, check);
  return row;
}

/* The ticks of one page, which the tick of the page itself sums up and sets. */
typedef struct
{
  GPtrArray *checks;
  guint first, end;
  gboolean busy;
} Run;

static void
sum_up (GtkCheckButton *whole)
{
  Run *run = g_object_get_data (G_OBJECT (whole), "gf-run");
  guint n_active = 0;

  if (run->busy)
    return;
  for (guint i = run->first; i < run->end; i++)
    n_active += gtk_check_button_get_active (run->checks->pdata[i]);
  run->busy = TRUE;
  gtk_check_button_set_active (whole, n_active > 0);
  gtk_check_button_set_inconsistent (whole, n_active > 0 && n_active < run->end - run->first);
  run->busy = FALSE;
}

static void
on_page_toggled (GtkCheckButton *whole, Run *run)
{
  if (run->busy)
    return;
  run->busy = TRUE;
  for (guint i = run->first; i < run->end; i++)
    gtk_check_button_set_active (run->checks->pdata[i], gtk_check_button_get_active (whole));
  gtk_check_button_set_inconsistent (whole, FALSE);
  run->busy = FALSE;
}

static void
add_page_rows (GfReportDialog *self, GfPage page, const char *title)
{
  GtkWidget *row = adw_expander_row_new ();
  GtkWidget *whole = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  Run *run = g_new0 (Run, 1);

  run->checks = self->checks;
  run->first = self->checks->len;
  for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
    if (gf_report_offers (gf_engine_get_recipe (self->engine)->options, *view))
      {
        adw_expander_row_add_row (ADW_EXPANDER_ROW (row),
                                  make_section_row (self, (*view)->id, _ ((*view)->title)));
        g_signal_connect_swapped (self->checks->pdata[self->checks->len - 1], "toggled",
                                  G_CALLBACK (sum_up), whole);
      }
  run->end = self->checks->len;

  g_object_set_data_full (G_OBJECT (whole), "gf-run", run, g_free);
  g_signal_connect (whole, "toggled", G_CALLBACK (on_page_toggled), run);
  sum_up (GTK_CHECK_BUTTON (whole));
  gtk_accessible_update_property (GTK_ACCESSIBLE (whole), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  adw_expander_row_add_prefix (ADW_EXPANDER_ROW (row), whole);
  adw_preferences_group_add (self->sections, row);
}

static void
gf_report_dialog_finalize (GObject *object)
{
  GfReportDialog *self = GF_REPORT_DIALOG (object);

  g_object_unref (self->engine);
  g_ptr_array_unref (self->checks);
  gf_options_unref (self->chosen);
  G_OBJECT_CLASS (gf_report_dialog_parent_class)->finalize (object);
}

static void
gf_report_dialog_class_init (GfReportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gf_report_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = gf_report_dialog_close_request;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/goodfit/Goodfit/document/gf-report-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, title);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, notes);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, file_group);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, sections);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, length_group);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, brief);
  gtk_widget_class_bind_template_child (widget_class, GfReportDialog, pins_row);
  gtk_widget_class_install_action (widget_class, "report.unpin", NULL, unpin);
  gtk_widget_class_install_action (widget_class, "report.export", NULL, export_report);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gf_report_dialog_init (GfReportDialog *self)
{
  self->checks = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
gf_report_dialog_present (GtkWidget *parent, GfEngine *engine)
{
  const GfRecipe *recipe = gf_engine_get_recipe (engine);
  const char *title = gf_options_get_text (recipe->options, &gf_param_report_title);
  const char *notes = gf_options_get_text (recipe->options, &gf_param_report_notes);
  g_autofree char *fallback = gf_report_dup_default_title (gf_source_get_name (recipe->source));
  GtkRoot *window = gtk_widget_get_root (parent);
  GfReportDialog *self = g_object_new (GF_TYPE_REPORT_DIALOG, "transient-for", window, NULL);

  self->engine = g_object_ref (engine);
  self->chosen = gf_options_ref (recipe->options);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->title), fallback);
  gtk_editable_set_text (self->title, title != NULL ? title : "");
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->notes), notes != NULL ? notes : "", -1);

  add_file_rows (self, G_OBJECT (window));
  for (GfPage page = 0; page < GF_N_PAGES; page++)
    add_page_rows (self, page, _ (gf_page_registry[page].title));
  adw_preferences_group_add (self->sections,
                             make_section_row (self, GF_REPORT_DEFINITIONS, _ ("Definitions")));
  add_model_row (self, recipe);
  gtk_toggle_button_set_active (self->brief, gf_report_is_brief (recipe->options));
  g_signal_connect_object (self->brief, "toggled", G_CALLBACK (show_length), self,
                           G_CONNECT_SWAPPED);
  show_length (self);
  show_pins (self);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->title));
  gtk_window_present (GTK_WINDOW (self));
}
