/* File choosers, questions and messages: the only code that touches GTK's and libadwaita's dialogs,
 * which later versions replace. All text is plain, never markup.
 *
 * @parent is any widget inside a window. Each function returns at once. A callback runs only if the
 * user went ahead and @parent is still in a window; @destroy, which may be NULL, always runs. */
#pragma once

#include <gtk/gtk.h>

#define GF_TABLE_EXTENSIONS "csv tsv tab txt dat gz xlsx xlsm xls ods sav zsav por dta sas7bdat xpt"

/* Lists of these end with a NULL title. */
typedef struct
{
  const char *title;      /* Translated. */
  const char *extensions; /* Without dots, separated by spaces: "html htm". */
} GfFileKind;

typedef void (*GfPathFunc) (GtkWidget *parent, const char *path, gpointer data);

/* With NULL for @kinds, offers every kind of table that Goodfit reads. */
void gf_dialogs_open (GtkWidget *parent, const char *title, const GfFileKind *kinds,
                      GfPathFunc callback, gpointer data, GDestroyNotify destroy);

/* Suggests @name with the first kind's extension. The path that comes back always ends in an
 * extension of one of @kinds, the user has agreed to replace it, and it is not the protected file.
 */
void gf_dialogs_save (GtkWidget *parent, const char *title, const char *name,
                      const GfFileKind *kinds, GfPathFunc callback, gpointer data,
                      GDestroyNotify destroy);

void gf_dialogs_choose_folder (GtkWidget *parent, const char *title, GfPathFunc callback,
                               gpointer data, GDestroyNotify destroy);

/* The window that @widget's window, if it is a dialog, finally belongs to. */
GtkWindow *gf_dialogs_get_main_window (GtkWidget *widget);

/* The data file, or NULL, that no save from @window or from its dialogs may replace. */
void gf_dialogs_protect (GtkWindow *window, const char *path);

typedef enum
{
  GF_ANSWER_PLAIN,
  GF_ANSWER_SUGGESTED, /* Also what Enter chooses. */
  GF_ANSWER_DESTRUCTIVE,
} GfAnswerStyle;

/* Lists of these end with a NULL id. The first is what Escape chooses. */
typedef struct
{
  const char *id;
  const char *label; /* Translated; an underscore marks the mnemonic. */
  GfAnswerStyle style;
} GfAnswer;

typedef void (*GfAnswerFunc) (GtkWidget *parent, const char *id, gpointer data);

/* The callback runs for every answer, the first included. */
void gf_dialogs_ask (GtkWidget *parent, const char *heading, const char *body,
                     const GfAnswer *answers, GfAnswerFunc callback, gpointer data,
                     GDestroyNotify destroy);

/* For a failure with no place of its own on a page. Says nothing of a cancellation. */
void gf_dialogs_show_error (GtkWidget *parent, const char *heading, const GError *error);

/* A passing note, in the nearest AdwToastOverlay round @parent or in the window that owns it. */
void gf_dialogs_toast (GtkWidget *parent, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A toast if @text is short enough to be read in one; else a message that waits to be closed. */
void gf_dialogs_tell (GtkWidget *parent, const char *text);

void gf_dialogs_show_about (GtkWidget *parent);
