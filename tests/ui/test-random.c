/* Throws seeded random actions at the real window. GLib warnings are fatal, every window must be
 * freed once it is closed, and the Fit page is checked against a fit made afresh. */
#include "assess/fit/gf-measure.h"
#include "doc/gf-tabular.h"
#include "export/gf-writer.h"
#include "gf-test.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-examples.h"
#include "ui/window/gf-window.h"
#include "view/gf-model-title.h"

#include <math.h>

#define N_ACTIONS 2000
#define PATIENCE (30 * G_TIME_SPAN_SECOND)
#define SEED 20270102
#define LARGE_ROWS 30000

typedef struct
{
  GRand *rand;
  GtkApplication *application;
  GfWindow *window; /* NULL once it has been destroyed. */
  guint n_windows;  /* Those not yet freed. */
  char *large;      /* A table that is still being fitted when the next action comes. */
  char *saved;
  guint n_checks;
} Monkey;

static guint
draw (Monkey *self, guint n)
{
  return (guint) g_rand_int_range (self->rand, 0, (gint32) n);
}

#define PICK(self, array) ((array)[draw ((self), G_N_ELEMENTS (array))])

static GfEngine *
get_engine (Monkey *self)
{
  return gf_window_get_engine (self->window);
}

static void
activate (Monkey *self, const char *action, const char *target)
{
  g_test_message ("%s %s", action, target != NULL ? target : "");
  g_action_group_activate_action (G_ACTION_GROUP (self->window), action,
                                  target != NULL ? g_variant_new_string (target) : NULL);
}

static void
settle (Monkey *self)
{
  while (self->window != NULL && gf_engine_is_busy (get_engine (self)))
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < 200 && g_main_context_iteration (NULL, FALSE); i++)
    continue;
}

/* Widgets */

static void
collect (GtkWidget *widget, gboolean (*wanted) (GtkWidget *), GPtrArray *found)
{
  if (!gtk_widget_get_visible (widget) || !gtk_widget_get_child_visible (widget)
      || !gtk_widget_get_sensitive (widget) || GTK_IS_WINDOW_CONTROLS (widget))
    return;
  if (wanted (widget))
    g_ptr_array_add (found, g_object_ref (widget));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect (child, wanted, found);
}

static GPtrArray *
list_widgets (gpointer top, gboolean (*wanted) (GtkWidget *))
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_object_unref);

  collect (top, wanted, found);
  return found;
}

/* GTK's file chooser leaks, and so does its reading of the clipboard. */
static gboolean
leaks_within_gtk (GtkWidget *widget)
{
  const char *label = GTK_IS_BUTTON (widget) ? gtk_button_get_label (GTK_BUTTON (widget)) : NULL;
  gboolean in_dialog = !GF_IS_WINDOW (gtk_widget_get_root (widget));

  return gtk_widget_get_ancestor (widget, ADW_TYPE_SPLIT_BUTTON) != NULL
         || g_strcmp0 (label, "Paste a Table") == 0
         || (label != NULL && g_str_has_suffix (label, "…")
             && (in_dialog || g_str_has_prefix (label, "Open")));
}

static gboolean
default_leaks (GtkWidget *text)
{
  GtkRoot *window = gtk_widget_get_root (text);
  GtkWidget *button = window != NULL ? gtk_window_get_default_widget (GTK_WINDOW (window)) : NULL;

  return button != NULL && leaks_within_gtk (button);
}

/* Menus are left shut: their actions are run directly, but for printing and quitting. */
static gboolean
is_control (GtkWidget *widget)
{
  GtkWidget *parent = gtk_widget_get_parent (widget);

  if (parent == NULL || !gtk_widget_get_mapped (widget) || leaks_within_gtk (widget)
      || gtk_widget_get_ancestor (parent, GTK_TYPE_MENU_BUTTON) != NULL
      || gtk_widget_get_ancestor (parent, GTK_TYPE_DROP_DOWN) != NULL)
    return FALSE;
  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_EXPANDER (widget)
         || GTK_IS_DROP_DOWN (widget) || GTK_IS_RANGE (widget) || GTK_IS_TEXT (widget)
         || GTK_IS_LIST_BOX_ROW (widget) || GTK_IS_TEXT_VIEW (widget);
}

static gboolean
is_popover (GtkWidget *widget)
{
  return GTK_IS_POPOVER (widget);
}

static gboolean
is_label (GtkWidget *widget)
{
  return GTK_IS_LABEL (widget);
}

static const char *
pick_column (Monkey *self)
{
  GfTable *table = gf_engine_get_table (get_engine (self));

  return table != NULL ? gf_column_get_name (
             gf_table_get_column (table, draw (self, gf_table_get_n_columns (table))))
                       : "x";
}

static char *
make_model (Monkey *self)
{
  static const char *const wrappers[][2] = { { "", "" },         { "", "" },
                                             { "", "" },         { "log(", ")" },
                                             { "ns(", ", 3)" },  { "poly(", ", 2)" },
                                             { "factor(", ")" }, { "(1 | ", ")" } };
  const GfFamily *const *families = gf_family_list ();
  guint n_families = g_strv_length ((GStrv) families);
  GString *text = g_string_new (families[draw (self, 2) ? 0 : draw (self, n_families)]->id);

  g_string_append_printf (text, ": %s ~ 1", pick_column (self));
  for (guint n_terms = draw (self, 4); n_terms > 0; n_terms--)
    {
      const char *const *wrapper = PICK (self, wrappers);

      g_string_append_printf (text, " + %s%s%s", wrapper[0], pick_column (self), wrapper[1]);
    }
  return g_string_free (text, FALSE);
}

/* Nobody can click what is scrolled away, and GTK cannot place a popover beside it. */
static gboolean
is_in_sight (GtkWidget *widget)
{
  GtkWidget *top = GTK_WIDGET (gtk_widget_get_native (widget));
  graphene_rect_t bounds;

  return top != NULL && gtk_widget_compute_bounds (widget, top, &bounds)
         && graphene_rect_intersection (
             &bounds,
             &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (top), gtk_widget_get_height (top)),
             NULL);
}

static void
operate (Monkey *self, GtkWidget *widget)
{
  static const char *const texts[] = { "", "a", "3", "0.5", "-1", "<b>&", "é", "1e400" };
  g_autofree char *model = make_model (self);

  g_test_message ("%s in %s", G_OBJECT_TYPE_NAME (widget),
                  G_OBJECT_TYPE_NAME (gtk_widget_get_parent (widget)));
  gtk_widget_grab_focus (widget);
  if (GTK_IS_BUTTON (widget) && !is_in_sight (widget))
    return;
  if (GTK_IS_BUTTON (widget))
    g_signal_emit_by_name (widget, "clicked");
  else if (GTK_IS_DROP_DOWN (widget))
    gtk_drop_down_set_selected (
        GTK_DROP_DOWN (widget),
        draw (self, MAX (1, g_list_model_get_n_items (
                                gtk_drop_down_get_model (GTK_DROP_DOWN (widget))))));
  else if (GTK_IS_RANGE (widget))
    gtk_range_set_value (GTK_RANGE (widget), g_rand_double (self->rand));
  else if (GTK_IS_TEXT_VIEW (widget))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), model, -1);
  else if (GTK_IS_TEXT (widget))
    {
      gtk_editable_set_text (GTK_EDITABLE (widget), PICK (self, texts));
      if (!default_leaks (widget))
        g_signal_emit_by_name (widget, "activate");
    }
  else
    gtk_widget_activate (widget);
}

static void
operate_within (Monkey *self, gpointer top)
{
  g_autoptr (GPtrArray) popovers = list_widgets (top, is_popover);
  g_autoptr (GPtrArray) controls =
      list_widgets (popovers->len > 0 ? popovers->pdata[0] : top, is_control);

  if (controls->len > 0)
    operate (self, controls->pdata[draw (self, controls->len)]);
  else if (popovers->len > 0)
    gtk_popover_popdown (popovers->pdata[0]);
}

static GtkWindow *
find_dialog (Monkey *self)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i > 0; i--)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i - 1);

      if (!GF_IS_WINDOW (window) && gtk_widget_get_visible (GTK_WIDGET (window)))
        return window;
    }
  return NULL;
}

/* A click on the close button shuts any popover first; GTK would otherwise keep its grab. */
static void
close_window (gpointer window)
{
  g_autoptr (GPtrArray) popovers = list_widgets (window, is_popover);

  for (guint i = 0; i < popovers->len; i++)
    gtk_popover_popdown (popovers->pdata[i]);
  gtk_window_close (window);
}

static void
answer_dialog (Monkey *self, GtkWindow *dialog, gboolean dismiss)
{
  g_test_message ("dialog %s", G_OBJECT_TYPE_NAME (dialog));
  if (ADW_IS_MESSAGE_DIALOG (dialog) && !dismiss
      && adw_message_dialog_has_response (ADW_MESSAGE_DIALOG (dialog), "discard"))
    {
      g_autoptr (GtkWindow) held = g_object_ref (dialog);

      adw_message_dialog_response (ADW_MESSAGE_DIALOG (held), "discard");
      gtk_window_destroy (held);
    }
  else if (dismiss || GTK_IS_DIALOG (dialog) || draw (self, 4) == 0)
    close_window (dialog);
  else
    operate_within (self, dialog);
}

/* The check */

static gboolean
shows (Monkey *self, const char *text)
{
  g_autoptr (GPtrArray) labels = list_widgets (self->window, is_label);

  for (guint i = 0; i < labels->len; i++)
    if (strstr (gtk_label_get_text (labels->pdata[i]), text) != NULL)
      return TRUE;
  return FALSE;
}

/* A new page is built over several frames. */
static void
expect (Monkey *self, const char *text)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;

  while (!shows (self, text))
    {
      if (g_get_monotonic_time () > deadline)
        {
          g_autoptr (GPtrArray) labels = list_widgets (self->window, is_label);

          for (guint i = 0; i < labels->len; i++)
            g_test_message ("It shows “%s”", gtk_label_get_text (labels->pdata[i]));
          g_error ("The page does not show “%s”", text);
        }
      g_usleep (5000);
      settle (self);
    }
}

static GfFit *
fit_afresh (GfEngine *engine, const char *text)
{
  const GfRecipe *recipe = gf_engine_get_recipe (engine);
  GfTable *table = gf_engine_get_table (engine);
  g_autoptr (GfSpec) spec = gf_spec_parse (text, table, NULL);
  g_autoptr (GfExpr) where =
      recipe->where != NULL ? gf_expr_parse_filter (recipe->where, table, NULL) : NULL;
  g_autoptr (GfSample) sample =
      spec != NULL ? gf_sample_new (table, &spec, 1, where, recipe->excluded, NULL, NULL) : NULL;

  return sample != NULL ? gf_fit_new (spec, sample, NULL, NULL) : NULL;
}

static void
check_fit_page (Monkey *self)
{
  const GfRecipeModel *model;
  g_autoptr (GfFit) fit = NULL;
  g_autofree char *title = NULL;
  double aic;

  /* Text that was typed and has not yet taken effect would change the model under the check. */
  gtk_window_set_focus (GTK_WINDOW (self->window), NULL);
  activate (self, "show-page", "fit");
  settle (self);
  if (self->window == NULL
      || gf_engine_get_page_state (get_engine (self), GF_PAGE_FIT) != GF_PAGE_READY)
    return;

  model = gf_recipe_get_model (gf_engine_get_recipe (get_engine (self)),
                               gf_engine_get_current (get_engine (self)));
  g_test_message ("checking %s", model->text);
  fit = fit_afresh (get_engine (self), model->text);
  g_assert_nonnull (fit);

  title = gf_model_dup_title (fit);
  aic = 2 * (gf_fit_get_summary (fit)->n_parameters - gf_fit_get_summary (fit)->log_likelihood);
  expect (self, title);
  if (isfinite (aic) && gf_fit_has_maximum (fit))
    {
      /* The clicks may have reached the preferences. */
      const GfOptions *options = gf_engine_get_recipe (get_engine (self))->options;
      GfCell cell = gf_cell_fixed (aic, 2);
      g_autofree char *text =
          gf_cell_format (&cell, (int) gf_options_get_number (options, &gf_param_digits));

      expect (self, text);
    }
  self->n_checks++;
}

/* Actions */

static void
click (Monkey *self)
{
  operate_within (self, self->window);
}

static void
edit_model (Monkey *self)
{
  g_autofree char *model = make_model (self);

  activate (self, draw (self, 4) == 0 ? "add-model" : "set-model", model);
}

static void
run_command (Monkey *self)
{
  static const char *const commands[][2] = {
    { "undo" },
    { "undo" },
    { "redo" },
    { "copy-model" },
    { "remove-model", "" },
    { "remove-model", "A" },
    { "next-model" },
    { "previous-model" },
    { "add-empty-model" },
    { "add-null-model" },
    { "show-page", "data" },
    { "show-page", "fit" },
    { "show-page", "diagnostics" },
    { "show-page", "compare" },
    { "show-plot", "qq" },
    { "select-rows", "2-5,9" },
    { "exclude-rows", "" },
    { "exclude-rows", "1,7" },
    { "restore-rows", "" },
    { "resume" },
    { "reload" },
    { "choose-response" },
    { "search-predictors" },
    { "edit-model-text" },
  };
  const char *const *command = PICK (self, commands);

  activate (self, command[0], command[1]);
}

static void
open_dialog (Monkey *self)
{
  static const char *const commands[][2] = {
    { "filter" },        { "predict", "" },  { "import-settings" }, { "export-report" },
    { "export-figure" }, { "export-plots" }, { "preferences" },     { "search", "families" },
  };
  const char *const *command = PICK (self, commands);

  activate (self, command[0], command[1]);
}

static void
edit_data (Monkey *self)
{
  static const char *const steps[][2] = {
    { "type", "category" }, { "type", "number" },      { "missing", "1" },
    { "rename", "other" },  { "label", "Words unit" },
  };
  const char *const *words = PICK (self, steps);
  g_autofree char *column = g_shell_quote (pick_column (self));
  g_autofree char *step = g_strjoin (" ", words[0], column, words[1], NULL);
  g_autofree char *cut = g_strdup_printf ("cut band %s quantiles 3", column);
  g_autofree char *other = g_shell_quote (pick_column (self));
  g_autofree char *stack = g_strdup_printf ("stack part value %s %s", column, other);
  const char *const edits[] = { step, step, step, step, cut, stack };

  activate (self, "add-step", PICK (self, edits));
}

static void
cancel (Monkey *self)
{
  gf_engine_cancel (get_engine (self));
}

static void
save (Monkey *self)
{
  if (gf_engine_get_recipe (get_engine (self)) != NULL)
    gf_engine_save_async (get_engine (self), self->saved, NULL, NULL);
}

static void
open_something (Monkey *self)
{
  g_autofree char *gappy = g_test_build_filename (G_TEST_DIST, "data", "airquality.csv", NULL);
  const char *paths[] = { self->large, self->saved, gappy, "no such file.csv" };
  g_autoptr (GFile) file = g_file_new_for_path (PICK (self, paths));
  guint n_examples = 0;

  while (gf_examples[n_examples].id != NULL)
    n_examples++;
  if (draw (self, 2) == 0)
    activate (self, "open-example", gf_examples[draw (self, n_examples)].id);
  else
    gf_window_open (self->window, file);
}

static void
close_in_mid_fit (Monkey *self)
{
  edit_model (self);
  close_window (self->window);
}

static const struct
{
  guint weight;
  void (*run) (Monkey *self);
} actions[] = {
  { 110, click },          { 40, edit_model },     { 80, run_command }, { 6, open_dialog },
  { 8, edit_data },        { 6, cancel },          { 2, save },         { 8, open_something },
  { 1, close_in_mid_fit }, { 12, check_fit_page },
};

static void
act (Monkey *self)
{
  guint total = 0, chosen = 0;

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      total += actions[i].weight;
      if (draw (self, total) < actions[i].weight)
        chosen = i;
    }
  actions[chosen].run (self);
}

/* The run */

static void
on_window_freed (gpointer data, GObject *window)
{
  ((Monkey *) data)->n_windows--;
}

static void
on_window_removed (Monkey *self)
{
  self->window = NULL;
}

static void
start_window (Monkey *self, const char *example)
{
  self->window = gf_window_new (self->application);
  self->n_windows++;
  g_object_weak_ref (G_OBJECT (self->window), on_window_freed, self);
  gtk_window_set_default_size (GTK_WINDOW (self->window), 1024, 640);
  gtk_window_present (GTK_WINDOW (self->window));
  activate (self, "open-example", example);
}

static void
write_large_table (Monkey *self)
{
  g_autoptr (GString) text = g_string_new ("y,n,x,g\n");

  for (guint i = 0; i < LARGE_ROWS; i++)
    g_string_append_printf (text, "%u,%u,%u,%c\n", draw (self, 2), draw (self, 9),
                            1 + draw (self, 500), 'a' + draw (self, 5));
  g_assert_true (g_file_set_contents (self->large, text->str, -1, NULL));
}

static void
finish (Monkey *self)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;

  for (GtkWindow *dialog; (dialog = find_dialog (self)) != NULL; settle (self))
    answer_dialog (self, dialog, TRUE);
  if (self->window != NULL)
    gtk_window_destroy (GTK_WINDOW (self->window));

  /* Cancelled work lets go of its window as it ends. */
  while (self->n_windows > 0 && g_get_monotonic_time () < deadline)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
  g_assert_cmpuint (self->n_windows, ==, 0);
}

/* GTK complains when a page scrolls an open popover off the screen, and does no harm. */
static gboolean
is_fault (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  return !g_str_has_prefix (message, "gdk_monitor_get_geometry:");
}

static void
log_faults (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (is_fault (domain, level, message, data))
    g_log_default_handler (domain, level, message, data);
}

static guint
tick_all (GtkWidget *widget, gboolean is_within)
{
  guint count = is_within && GTK_IS_CHECK_BUTTON (widget) && gtk_widget_activate (widget);

  is_within |= g_strv_contains ((const char *[]){ "GfGroupingList", "GfCurveSection", NULL },
                                G_OBJECT_TYPE_NAME (widget));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += tick_all (child, is_within);
  return count;
}

/* Taking the focus applies a model that was being typed, which may put the control itself away.
 * Chance seldom finds that, so it is always tried. */
static void
tick_what_has_gone (Monkey *self)
{
  g_autoptr (GfRecipe) recipe = NULL;

  start_window (self, "moths");
  settle (self);
  activate (self, "set-model", "killed ~ dose + (1 | sex)");
  activate (self, "set-model", "killed ~ dose");
  settle (self);
  recipe = gf_recipe_ref (gf_engine_get_recipe (get_engine (self)));
  g_assert_cmpuint (tick_all (GTK_WIDGET (self->window), FALSE), >=, 6);
  g_assert_true (gf_engine_get_recipe (get_engine (self)) == recipe);
}

static void
test_random_actions (void)
{
  const char *seed = g_getenv ("GOODFIT_TEST_SEED");
  const char *count = g_getenv ("GOODFIT_TEST_ACTIONS");
  guint n_actions = count != NULL ? (guint) g_ascii_strtoull (count, NULL, 10) : N_ACTIONS;
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed != NULL ? g_str_hash (seed) : SEED);
  g_autoptr (GfApplication) application = gf_application_new ();
  g_autofree char *large = g_build_filename (g_get_home_dir (), "large.csv", NULL);
  g_autofree char *saved = g_build_filename (g_get_home_dir (), "saved.goodfit", NULL);
  Monkey self = { rand, GTK_APPLICATION (application), .large = large, .saved = saved };

  g_test_log_set_fatal_handler (is_fault, NULL);
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_signal_connect_swapped (application, "window-removed", G_CALLBACK (on_window_removed), &self);
  write_large_table (&self);
  tick_what_has_gone (&self);

  for (guint i = 0; i < n_actions; i++)
    {
      GtkWindow *dialog = find_dialog (&self);

      if (dialog != NULL)
        answer_dialog (&self, dialog, self.window == NULL);
      else if (self.window == NULL)
        start_window (&self, "birthwt");
      else
        act (&self);

      /* Mostly the next action comes while the last is still being worked on. */
      if (draw (&self, 25) == 0)
        settle (&self);
      for (guint turns = draw (&self, 3); turns > 0; turns--)
        g_main_context_iteration (NULL, FALSE);
    }

  finish (&self);
  g_assert_cmpuint (self.n_checks, >=, n_actions / 400);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_log_set_handler ("Gdk", G_LOG_LEVEL_CRITICAL | G_LOG_FLAG_FATAL, log_faults, NULL);
  g_test_add_func ("/window/random-actions", test_random_actions);
  return g_test_run ();
}
