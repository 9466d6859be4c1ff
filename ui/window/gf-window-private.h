#pragma once

#include "ui/plot/gf-selection.h"
#include "ui/sidebar/gf-sidebar.h"
#include "ui/window/gf-examples.h"
#include "ui/window/gf-notice.h"
#include "ui/window/gf-window.h"

struct _GfWindow
{
  AdwApplicationWindow parent_instance;

  GfEngine *engine;
  GfSelection *selection;
  GSettings *settings;
  GCancellable *analysis_cancellable; /* For work that means nothing once another is opened. */
  gboolean closed;                    /* Work that ends after this must leave the widgets alone. */
  gboolean may_close;                 /* The user has saved, or declined to. */
  gboolean close_when_written;        /* Closing was asked for during a save or an export. */

  /* From the template. */
  GtkWidget *header_title, *switcher, *edit_buttons, *open_button, *export_button;
  GtkLabel *file_label;
  GMenu *recent_menu, *example_menu;
  GfNotice *recovery_notice, *reload_notice;
  AdwBin *welcome, *sidebar_holder, *rows_holder;
  GtkWidget *workspace;
  AdwViewStack *stack;
  GtkWidget *activity;
  GtkLabel *activity_label;
  GtkProgressBar *activity_bar;

  /* Each is made when it is first shown. */
  GfSidebar *sidebar;
  GtkWidget *pages[GF_N_PAGES];

  GPtrArray *recoveries; /* The first is on offer. */
};

/* What an action needs before it makes sense. */
typedef enum
{
  GF_NEEDS_NOTHING,
  GF_NEEDS_TABLE,
  GF_NEEDS_MODEL,
  GF_NEEDS_UNDO,
  GF_NEEDS_REDO,
  GF_NEEDS_ACTIVITY,
} GfNeeds;

/* Lists of these end with a NULL name. @text is the target, if @type is "s" or "ay". */
typedef struct
{
  const char *name;
  void (*run) (GfWindow *self, const char *text);
  GfNeeds needs;
  const char *type;
} GfWindowAction;

extern const GfWindowAction gf_window_open_actions[];
extern const GfWindowAction gf_window_save_actions[];
extern const GfWindowAction gf_window_model_actions[];

/* gf-window.c */

void gf_window_show_page (GfWindow *self, GfPage page);
void gf_window_show_page_named (GfWindow *self, const char *name);

/* The name of the analysis, without an extension, for the files made from it. */
char *gf_window_dup_stem (GfWindow *self);

/* gf-window-actions.c */

void gf_window_add_actions (GfWindow *self);
void gf_window_update_actions (GfWindow *self);

/* gf-window-open.c */

void gf_window_set_up_opening (GfWindow *self);

/* gf-window-save.c */

/* Runs @then, with a copy of @text, once no unsaved work stands in the way; perhaps never. */
void gf_window_confirm (GfWindow *self, void (*then) (GfWindow *self, const char *text),
                        const char *text);
