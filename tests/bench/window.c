/* Times the real window, from an input to the frame that answers it. bench.py runs each scene in a
 * process of its own, on a table from make-data with a yes-or-no response. */
#include "base/gf-init.h"
#include "ui/grid/gf-grid-private.h"
#include "ui/plot/gf-plot-canvas-private.h"
#include "ui/sidebar/gf-predictor-row.h"
#include "ui/window/gf-application.h"
#include "ui/window/gf-window.h"
#include "watch.h"

#include <stdio.h>

#define N_NUMBERS 20
#define N_TICKS 5
#define N_FRAMES 60
#define N_EDITS 3000
#define QUIET_MS 60

typedef struct _Stage Stage;
typedef gboolean (*Condition) (Stage *self);

struct _Stage
{
  const char *path;
  GtkWidget *window;
  GfEngine *engine;
  GfPlotCanvas *canvas; /* The plot that is being watched. */
  Condition awaited;    /* Cleared by the first frame that meets it. */
  Times last_frame;
};

/* Widgets */

static gpointer
find (GtkWidget *widget, gboolean (*wanted) (GtkWidget *, gconstpointer), gconstpointer data)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (wanted (widget, data))
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, wanted, data);
  return found;
}

static gboolean
is_of_type (GtkWidget *widget, gconstpointer name)
{
  return g_str_equal (G_OBJECT_TYPE_NAME (widget), name);
}

static gboolean
is_painting (GtkWidget *widget, gconstpointer unused)
{
  return GF_IS_PLOT_CANVAS (widget) && GF_PLOT_CANVAS (widget)->painting != NULL;
}

static gboolean
names_predictor (GtkWidget *widget, gconstpointer name)
{
  return GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), name)
         && gtk_widget_get_ancestor (widget, GF_TYPE_PREDICTOR_ROW) != NULL;
}

static gpointer
find_controller (gpointer widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
  g_assert_not_reached ();
}

/* Waiting */

static void
on_frame (Stage *self)
{
  self->last_frame = watch_now ();
  if (self->awaited != NULL && self->awaited (self))
    self->awaited = NULL;
}

static gboolean
at_once (Stage *self)
{
  return TRUE;
}

static gboolean
shows_plot (Stage *self)
{
  return self->canvas->layout != NULL && !self->canvas->outdated && self->canvas->painting == NULL;
}

static gboolean
shows_coefficients_and_plot (Stage *self)
{
  const GfResult *result;

  for (guint i = 0; (result = gf_engine_get_result (self->engine, GF_PAGE_FIT, i)) != NULL; i++)
    if (result->pending
        && (g_str_equal (result->view->id, "coefficients")
            || g_str_equal (result->view->id, "fitted")))
      return FALSE;
  self->canvas = find (self->window, is_of_type, "GfPlotCanvas");
  return shows_plot (self);
}

/* Returns the time of the first frame that meets @condition. */
static Times
await_frame (Stage *self, Condition condition)
{
  self->awaited = condition;
  gdk_frame_clock_request_phase (gtk_widget_get_frame_clock (self->window),
                                 GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (self->awaited != NULL)
    g_main_context_iteration (NULL, TRUE);
  return self->last_frame;
}

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
pass_time (guint ms)
{
  gboolean over = FALSE;

  g_timeout_add_once (ms, set_flag, &over);
  while (!over)
    g_main_context_iteration (NULL, TRUE);
}

static Times
await_engine (Stage *self)
{
  while (gf_engine_is_busy (self->engine))
    g_main_context_iteration (NULL, TRUE);
  return watch_now ();
}

/* Waits until nothing more happens, and returns the time of the last frame. */
static Times
settle (Stage *self)
{
  double seen;

  do
    {
      await_engine (self);
      seen = self->last_frame.ms[CLOCK_WALL];
      pass_time (QUIET_MS);
    }
  while (seen != self->last_frame.ms[CLOCK_WALL] || gf_engine_is_busy (self->engine)
         || find (self->window, is_painting, NULL) != NULL);
  return self->last_frame;
}

/* Commands */

static void
activate (Stage *self, const char *action, const char *target)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->window), action,
                                  target != NULL ? g_variant_new_string (target) : NULL);
}

static void
open_table (Stage *self)
{
  gf_engine_open_file_async (self->engine, self->path, NULL, GF_OPEN_AFRESH, NULL, NULL);
}

/* With the predictors whose bits are not set in @omitted. */
static void
append_model (GString *text, guint omitted)
{
  g_string_append (text, "binomial: y ~ 1");
  for (guint i = 0; i < N_NUMBERS; i++)
    if (!(omitted >> i & 1))
      g_string_append_printf (text, " + x%u", i);
}

static void
set_model (Stage *self, guint omitted)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_model (text, omitted);
  activate (self, "set-model", text->str);
}

/* Prints how long the command that was given at @start takes, and its longest stall. */
static void
finish (Stage *self, const char *what, Times start)
{
  g_autofree char *title = g_strconcat ("Time taken: ", what, NULL);
  Times done = await_engine (self), drawn = settle (self);

  watch_add (start, drawn.ms[CLOCK_WALL] > done.ms[CLOCK_WALL] ? drawn : done);
  watch_print (title, 0);
  watch_print_stall (what);
}

static Times
begin (void)
{
  watch_print_stall (NULL);
  return watch_now ();
}

static void
show_fit (Stage *self, guint omitted)
{
  open_table (self);
  settle (self);
  set_model (self, omitted);
  activate (self, "show-page", "fit");
  settle (self);
  g_assert_cmpint (gf_engine_get_page_state (self->engine, GF_PAGE_FIT), ==, GF_PAGE_READY);
}

static void
print_memory (const char *what, gboolean peak)
{
  printf ("| Memory: %s | | | %.0f MB |\n", what, watch_get_memory (peak));
}

/* Scenes */

static void
tick_predictors (Stage *self, Condition condition, const char *what, int target)
{
  show_fit (self, (1 << N_TICKS) - 1);
  watch_print_stall (NULL);
  for (guint i = 0; i < N_TICKS; i++)
    {
      g_autofree char *name = g_strdup_printf ("x%u", i);
      GtkWidget *label = find (self->window, names_predictor, name);
      Times start = watch_now ();

      gf_predictor_row_toggle (
          GF_PREDICTOR_ROW (gtk_widget_get_ancestor (label, GF_TYPE_PREDICTOR_ROW)));
      watch_add (start, condition != NULL ? await_frame (self, condition) : settle (self));
      settle (self);
    }
  watch_print (what, target);
}

static void
play_tick (Stage *self)
{
  tick_predictors (self, shows_coefficients_and_plot,
                   "Tick a predictor, 10,000 x 20: coefficients and plot", 50);
  tick_predictors (self, NULL, "Tick a predictor, 10,000 x 20: the whole page", 50);
}

static void
play_tick_large (Stage *self)
{
  tick_predictors (self, shows_coefficients_and_plot,
                   "Tick a predictor, 1,000,000 x 20: coefficients and plot", 300);
  watch_print_stall ("ticking");
  print_memory ("peak after ticking, 1,000,000 x 20", TRUE);
}

static void
play_work (Stage *self)
{
  Times start = begin ();

  open_table (self);
  finish (self, "opening 1,000,000 x 20", start);

  start = begin ();
  activate (self, "show-page", "fit");
  set_model (self, 0);
  finish (self, "its Fit page", start);

  start = begin ();
  activate (self, "show-page", "effects");
  finish (self, "its Effects page", start);

  start = begin ();
  activate (self, "show-page", "diagnostics");
  finish (self, "its Diagnostics page", start);

  start = begin ();
  gf_engine_save_async (self->engine, "saved.goodfit", NULL, NULL);
  finish (self, "saving it", start);

  start = begin ();
  gf_engine_export_report_async (self->engine, "report.pdf", NULL, NULL);
  finish (self, "its PDF report", start);
  print_memory ("peak after all these", TRUE);
}

static void
play_compare (Stage *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  Times start;

  show_fit (self, 0);
  print_memory ("one model of 1,000,000 x 20", FALSE);
  start = begin ();
  for (guint i = 1; i < GF_MAX_MODELS; i++)
    append_model (g_string_append (lines, i > 1 ? "\n" : ""), (1 << i) - 1);
  activate (self, "add-model", lines->str);
  g_assert_cmpuint (gf_engine_get_recipe (self->engine)->n_models, ==, GF_MAX_MODELS);
  finish (self, "comparing twelve such models", start);
  print_memory ("those twelve models", FALSE);
}

static void
cancel_after (Stage *self, guint ms)
{
  Times start;

  pass_time (ms);
  if (gf_engine_is_busy (self->engine))
    {
      start = watch_now ();
      gf_engine_cancel (self->engine);
      watch_add (start, await_engine (self));
    }
}

static void
play_cancel (Stage *self)
{
  static const guint delays[] = { 20, 100, 250, 500 };

  for (guint i = 0; i < G_N_ELEMENTS (delays); i++)
    {
      open_table (self);
      cancel_after (self, delays[i]);
    }
  show_fit (self, 0);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (delays); i++)
    {
      set_model (self, i + 1);
      activate (self, "show-page", i % 2 ? "diagnostics" : "fit");
      cancel_after (self, delays[i / 2]);
      gf_engine_export_report_async (self->engine, "report.pdf", NULL, NULL);
      cancel_after (self, delays[i / 2]);
    }
  watch_print ("Cancel a load, fit or report of 1,000,000 x 20, until all work has stopped", 100);
}

static void
play_plot (Stage *self)
{
  GfBox box;
  Times start;

  show_fit (self, 0);
  self->canvas = find (self->window, is_of_type, "GfPlotCanvas");
  box = gf_layout_find_frame (self->canvas->layout, 0, 0)->box;
  for (guint i = 0; i < N_FRAMES; i++)
    {
      start = watch_now ();
      g_signal_emit_by_name (find_controller (self->canvas, GTK_TYPE_EVENT_CONTROLLER_MOTION),
                             "motion", box.x + box.width * i / N_FRAMES,
                             box.y + box.height * (i % 2 ? 0.05 : 0.95));
      watch_add (start, await_frame (self, at_once));
    }
  watch_print ("Hover over a million points", 33);

  for (guint i = 1; i <= N_FRAMES / 3; i++)
    {
      start = watch_now ();
      self->canvas->drag = GF_DRAG_SELECT;
      self->canvas->band = (GfBox){ box.x, box.y, box.width * 3 * i / N_FRAMES, box.height };
      g_signal_emit_by_name (find_controller (self->canvas, GTK_TYPE_GESTURE_DRAG), "drag-end", 0.0,
                             0.0);
      watch_add (start, await_frame (self, shows_plot));
      settle (self);
    }
  watch_print ("Select among them, until the plot is redrawn", 33);

  gf_selection_set_rows (self->canvas->selection, NULL);
  settle (self);
  for (guint i = 0; i < N_FRAMES; i++)
    {
      start = watch_now ();
      gf_plot_canvas_move (self->canvas, box.x + box.width / 2, box.y + 0.95 * box.height,
                           i < N_FRAMES / 2 ? 1.1 : 1 / 1.1, 0, 0);
      watch_add (start, await_frame (self, shows_plot));
    }
  watch_print ("Zoom on them, until the plot is redrawn", 33);
}

/* Half the frames follow the wheel, and half a dragged scroll bar. */
static void
scroll (Stage *self, GtkAdjustment *adjustment, const char *what)
{
  double length = gtk_adjustment_get_upper (adjustment);

  for (guint i = 1; i <= N_FRAMES; i++)
    {
      Times start = watch_now ();

      gtk_adjustment_set_value (adjustment, i < N_FRAMES / 2 ? MIN (60, length / N_FRAMES) * i
                                                             : length * i / (N_FRAMES + 1));
      watch_add (start, await_frame (self, at_once));
    }
  watch_print (what, 33);
}

static GfGrid *
show_grid (Stage *self, const char *what)
{
  Times start = begin ();

  open_table (self);
  finish (self, what, start);
  return find (self->window, is_of_type, "GfGrid");
}

static void
play_rows (Stage *self)
{
  GfGrid *grid = show_grid (self, "opening 10,000,000 rows");

  scroll (self, grid->down, "Scroll through them");
  begin ();
  gtk_widget_activate_action (GTK_WIDGET (grid), "grid.sort", "i", 1);
  while (grid->order == NULL)
    g_main_context_iteration (NULL, TRUE);
  settle (self);
  watch_print_stall ("sorting them");
}

static void
play_columns (Stage *self)
{
  scroll (self, show_grid (self, "opening 2,000 columns")->across, "Scroll across them");
}

/* Nine edits in ten are overtaken by the next. */
static void
play_edits (Stage *self)
{
  static const char *const pages[] = { "fit", "diagnostics", "compare", "data" };

  show_fit (self, 0);
  for (guint i = 1; i <= N_EDITS; i++)
    {
      g_autofree char *text = g_strdup_printf ("%u", i % 100 + 1);

      if (i % 25 == 0)
        activate (self, "show-page", pages[i / 25 % G_N_ELEMENTS (pages)]);
      if (i % 10 == 0)
        activate (self, i % 20 == 0 ? "restore-rows" : "exclude-rows", i % 20 == 0 ? "" : text);
      else
        set_model (self, ~(i * 37 % 4096));
      if (i % 10 == 5)
        await_engine (self);
      g_main_context_iteration (NULL, FALSE);
      if (i % (N_EDITS / 3) == 0)
        {
          g_autofree char *what = g_strdup_printf ("after %u edits", i);

          settle (self);
          print_memory (what, FALSE);
        }
    }
}

/* The first start also wakes the services of the desktop, so it is left out. */
static void
time_starts (void)
{
  for (guint i = 0; i <= N_TICKS; i++)
    {
      g_autofree char *output = NULL;
      Times start = { { [CLOCK_WALL] = watch_now ().ms[CLOCK_WALL] } }, end;
      char *next;

      g_assert_true (g_spawn_command_line_sync ("/proc/self/exe frame", &output, NULL, NULL, NULL));
      next = output;
      for (Clock c = 0; c < N_CLOCKS; c++)
        end.ms[c] = g_ascii_strtod (next, &next);
      if (i > 0)
        watch_add (start, end);
    }
  watch_print ("Start to first frame", 250);
}

static void
play_frame (Stage *self)
{
  for (Clock c = 0; c < N_CLOCKS; c++)
    printf ("%.0f\n", self->last_frame.ms[c]);
}

static void
play (void (*scene) (Stage *self), const char *path)
{
  g_autoptr (GfApplication) application = gf_application_new ();
  Stage self = { path };

  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  self.window = GTK_WIDGET (gf_window_new (GTK_APPLICATION (application)));
  self.engine = gf_window_get_engine (GF_WINDOW (self.window));
  gtk_window_present (GTK_WINDOW (self.window));
  g_signal_connect_swapped (gtk_widget_get_frame_clock (self.window), "after-paint",
                            G_CALLBACK (on_frame), &self);
  await_frame (&self, at_once);
  if (path != NULL)
    settle (&self);
  scene (&self);
  gtk_window_destroy (GTK_WINDOW (self.window));
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*play) (Stage *self);
  } scenes[] = {
    { "frame", play_frame },     { "tick", play_tick }, { "tick-large", play_tick_large },
    { "work", play_work },       { "plot", play_plot }, { "cancel", play_cancel },
    { "compare", play_compare }, { "rows", play_rows }, { "columns", play_columns },
    { "edits", play_edits },
  };
  gboolean processor_time = argc > 1 && g_str_equal (argv[1], "--cpu");
  char **words = argv + 1 + processor_time;

  gf_init ();
  setvbuf (stdout, NULL, _IOLBF, 0);
  watch_start (processor_time);
  if (g_strcmp0 (words[0], "start") == 0)
    {
      time_starts ();
      return 0;
    }
  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++)
    if (g_strcmp0 (words[0], scenes[i].name) == 0)
      {
        play (scenes[i].play, words[1]);
        return 0;
      }
  g_printerr ("Usage: window [--cpu] SCENE [TABLE]\n");
  return 2;
}
