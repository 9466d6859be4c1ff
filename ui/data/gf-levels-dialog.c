/* Renames, merges and reorders levels in a draft, which becomes steps when it is applied. */
#include "base/gf-format.h"
#include "table/steps/gf-step.h"
#include "ui/data/gf-column-dialogs.h"
#include "ui/data/gf-editor.h"

#include <glib/gi18n.h>

#define MOST_SHOWN 40
#define MOST_UNSEARCHED 10

typedef struct _Draft Draft;

typedef struct
{
  Draft *draft;
  guint code;
  gboolean ticked;
  GtkWidget *up, *down; /* While it is shown. */
} Level;

struct _Draft
{
  GfColumn *column;
  guint n_levels;
  Level *levels; /* By code, like the names. */
  char **names;
  guint *order;
  guint n_ticked;

  GtkEditable *search;
  GtkListBox *list;
  GtkLabel *more;
  GtkWidget *merge;
};

static void
free_draft (gpointer data)
{
  Draft *draft = data;

  gf_column_unref (draft->column);
  g_free (draft->levels);
  g_strfreev (draft->names);
  g_free (draft->order);
  g_free (draft);
}

static Draft *
new_draft (GfColumn *column)
{
  Draft *draft = g_new0 (Draft, 1);

  draft->column = gf_column_ref (column);
  draft->n_levels = gf_column_get_n_levels (column);
  draft->levels = g_new0 (Level, draft->n_levels);
  draft->names = g_new0 (char *, draft->n_levels + 1);
  draft->order = g_new (guint, draft->n_levels);
  for (guint code = 0; code < draft->n_levels; code++)
    {
      draft->levels[code] = (Level){ draft, code };
      draft->names[code] = g_strdup (gf_column_get_level (column, code));
      draft->order[code] = code;
    }
  return draft;
}

static void
set_name (Draft *draft, guint code, const char *text)
{
  char *name = g_strstrip (g_utf8_normalize (text, -1, G_NORMALIZE_NFC));

  g_free (draft->names[code]);
  draft->names[code] = name;
}

static gboolean
apply_levels (GfEngine *engine, gpointer data, GError **error)
{
  const Draft *draft = data;
  g_auto (GStrv) steps = NULL;

  for (guint code = 0; code < draft->n_levels; code++)
    if (draft->names[code][0] == '\0')
      {
        g_set_error (error, GF_ERROR, GF_ERROR_USAGE, _ ("The level “%s” needs a name."),
                     gf_column_get_level (draft->column, code));
        return FALSE;
      }

  steps = gf_step_plan_levels (draft->column, (const char *const *) draft->names, draft->order);
  gf_engine_add_steps (engine, (const char *const *) steps);
  return TRUE;
}

static void show_levels (Draft *draft);

static void
on_renamed (GtkEditable *entry, Level *level)
{
  set_name (level->draft, level->code, gtk_editable_get_text (entry));
}

static void
on_ticked (GtkCheckButton *check, Level *level)
{
  level->ticked = gtk_check_button_get_active (check);
  level->draft->n_ticked += level->ticked ? 1 : -1;
  gtk_widget_set_sensitive (level->draft->merge, level->draft->n_ticked >= 2);
}

static void
on_moved (GtkWidget *button, Level *level)
{
  Draft *draft = level->draft;
  gboolean up = button == level->up;
  guint place = 0, other;

  while (draft->order[place] != level->code)
    place++;
  other = up ? place - 1 : place + 1;
  draft->order[place] = draft->order[other];
  draft->order[other] = level->code;

  show_levels (draft);
  if (level->up != NULL && !gtk_widget_grab_focus (up ? level->up : level->down))
    gtk_widget_grab_focus (up ? level->down : level->up);
}

static void
merge_ticked (Draft *draft)
{
  const char *name = NULL;

  for (guint i = 0; i < draft->n_levels; i++)
    {
      Level *level = &draft->levels[draft->order[i]];

      if (level->ticked && name != NULL)
        set_name (draft, level->code, name);
      else if (level->ticked)
        name = draft->names[level->code];
      level->ticked = FALSE;
    }
  draft->n_ticked = 0;
  gtk_widget_set_sensitive (draft->merge, FALSE);
  show_levels (draft);
}

static GtkWidget *
add_mover (GtkWidget *row, Level *level, const char *icon, char *name, gboolean possible)
{
  GtkWidget *button = gf_icon_button_new (icon, name);

  gtk_widget_set_sensitive (button, possible);
  g_signal_connect (button, "clicked", G_CALLBACK (on_moved), level);
  gtk_box_append (GTK_BOX (row), button);
  g_free (name);
  return button;
}

static GtkWidget *
new_row (Draft *draft, guint place)
{
  Level *level = &draft->levels[draft->order[place]];
  const char *old = gf_column_get_level (draft->column, level->code);
  guint32 n_rows = gf_column_get_summary (draft->column)->level_counts[level->code];
  g_autofree char *count =
      g_strdup_printf (ngettext ("%s row", "%s rows", n_rows), gf_format_count (n_rows).text);
  g_autofree char *entry_name = g_strdup_printf (_ ("New name for “%s”"), old);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", level->ticked, NULL);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", old, "tooltip-text", old, "xalign", 0.0,
                                   "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode", TRUE,
                                   "width-chars", 13, "max-width-chars", 13, NULL);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", draft->names[level->code], "hexpand",
                                   TRUE, "width-chars", 10, "activates-default", TRUE, NULL);
  GtkWidget *tally =
      g_object_new (GTK_TYPE_LABEL, "label", count, "xalign", 1.0, "width-chars", 10, NULL);

  gtk_check_button_set_child (GTK_CHECK_BUTTON (check), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, old, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, entry_name,
                                  -1);
  gtk_widget_add_css_class (tally, "dim-label");
  g_signal_connect (check, "toggled", G_CALLBACK (on_ticked), level);
  g_signal_connect (entry, "changed", G_CALLBACK (on_renamed), level);

  gtk_box_append (GTK_BOX (row), check);
  gtk_box_append (GTK_BOX (row), entry);
  gtk_box_append (GTK_BOX (row), tally);
  level->up = add_mover (row, level, "go-up-symbolic", g_strdup_printf (_ ("Move “%s” Up"), old),
                         place > 0);
  level->down =
      add_mover (row, level, "go-down-symbolic", g_strdup_printf (_ ("Move “%s” Down"), old),
                 place + 1 < draft->n_levels);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", row, "activatable", FALSE, "focusable",
                       FALSE, NULL);
}

static void
show_levels (Draft *draft)
{
  const char *query = gtk_editable_get_text (draft->search);
  g_autofree char *more = NULL;
  guint n_matches = 0;

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (draft->list, 0)) != NULL;)
    gtk_list_box_remove (draft->list, GTK_WIDGET (row));

  for (guint place = 0; place < draft->n_levels; place++)
    {
      guint code = draft->order[place];

      draft->levels[code].up = draft->levels[code].down = NULL;
      if (strcasestr (gf_column_get_level (draft->column, code), query) != NULL
          && n_matches++ < MOST_SHOWN)
        gtk_list_box_append (draft->list, new_row (draft, place));
    }

  if (n_matches > MOST_SHOWN)
    more =
        g_strdup_printf (ngettext ("%s more level: search to find it.",
                                   "%s more levels: search to find them.", n_matches - MOST_SHOWN),
                         gf_format_count (n_matches - MOST_SHOWN).text);
  gtk_label_set_text (draft->more, more != NULL ? more : _ ("No level matches."));
  gtk_widget_set_visible (GTK_WIDGET (draft->more), more != NULL || n_matches == 0);
}

void
gf_levels_dialog_present (GtkWidget *parent, GfEngine *engine, GfColumn *column)
{
  g_autofree char *title = g_strdup_printf (_ ("Levels of “%s”"), gf_column_get_name (column));
  Draft *draft = new_draft (column);
  GfEditor *editor =
      gf_editor_new (parent, engine, title, _ ("_Apply"), apply_levels, draft, free_draft);

  gf_editor_add_hint (editor, _ ("Type a new name beside a level; levels with the same name are "
                                 "merged. Models compare the other levels with the first."));

  draft->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search levels"),
                                "visible", draft->n_levels > MOST_UNSEARCHED, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (draft->search), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Search levels"), -1);
  g_signal_connect_swapped (draft->search, "search-changed", G_CALLBACK (show_levels), draft);
  gf_editor_add (editor, GTK_WIDGET (draft->search));

  draft->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (draft->list), "levels");
  gf_editor_add_scrolling (editor, GTK_WIDGET (draft->list));
  draft->more = gf_editor_add_hint (editor, "");

  draft->merge =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Merge Ticked Levels"), "use-underline", TRUE,
                    "halign", GTK_ALIGN_START, "sensitive", FALSE, NULL);
  g_signal_connect_swapped (draft->merge, "clicked", G_CALLBACK (merge_ticked), draft);
  gf_editor_add (editor, draft->merge);

  show_levels (draft);
  gtk_window_set_default_size (GTK_WINDOW (editor), 560, -1);
  gtk_window_present (GTK_WINDOW (editor));
}
