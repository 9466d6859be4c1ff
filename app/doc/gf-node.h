/* A document is a tree of nodes, which the window, the command line and every report read.
 * Its maker builds it from the top; once it is shared, nobody changes it.
 *
 *   g_autoptr (GfNode) block = gf_node_new (NULL, NULL);
 *   GfNode *table = gf_node_add_table (block, "coefficients", _ ("Coefficients"));
 *
 *   gf_node_add_column (table, "term", _ ("Term"));
 *   gf_node_explain (gf_node_add_column (table, "p", _ ("p")), _ ("The chance…"), NULL);
 *   gf_node_add_row (table, NULL, gf_cell_text (name), gf_cell_p_value (p));
 *
 * All text is plain, never markup, and is copied. Every _add function lends the new node, which
 * its parent owns, and every _set function returns its first argument.
 *
 * Keys. JSON holds the fields, tables and findings that have a key, and nothing else. A key is a
 * path, such as "tests/pearson/p", that starts from the nearest keyed ancestor, or from the root of
 * the output if it begins with "/". A step of digits indexes an array. Nodes with the same path
 * merge, so that several views can add to "measures"; a later value replaces an earlier one. A key
 * that begins with "=" is one step, whatever follows, so it can hold a user's text.
 *
 * A field or a column with a key and no title is for JSON only; see also gf_node_hide ().
 * A container with nothing for people in it is not shown. */
#pragma once

#include "base/gf-finding.h"
#include "base/gf-options.h"
#include "doc/gf-cell.h"

typedef struct _GfNode GfNode;

/* A section, to be the root of a block or of a document. Either argument may be NULL. */
GfNode *gf_node_new (const char *key, const char *title);
GfNode *gf_node_ref (GfNode *self);
void gf_node_unref (GfNode *self);

/* Takes a new reference to @child, which may be in other trees too. NULL adds nothing. */
void gf_node_append (GfNode *parent, GfNode *child);

/* Containers */

/* Its children go one below another, under a heading if there is a @title. */
GfNode *gf_node_add_section (GfNode *parent, const char *key, const char *title);

/* Its children go side by side, as many to a line as there is room for: a table beside its plot,
 * or a grid of figures. Wrap in a section what should stay together. */
GfNode *gf_node_add_grid (GfNode *parent);

/* A section that the window keeps folded until it is asked for. */
GfNode *gf_node_add_details (GfNode *parent, const char *key, const char *title);

/* Words */

GfNode *gf_node_add_text (GfNode *parent, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Small print. The parent may also be a table, a field list or a figure: it then goes beneath. */
GfNode *gf_node_add_note (GfNode *parent, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A conclusion or a warning, set off with the icon and colour of its @tone. Its caption follows in
 * lighter type, and it may have buttons as children. */
GfNode *gf_node_add_verdict (GfNode *parent, GfTone tone, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* An equation or a model text, in a box and in type of fixed width. */
GfNode *gf_node_add_code (GfNode *parent, const char *text);

/* Named values */

/* A list of labels with their values. */
GfNode *gf_node_add_fields (GfNode *parent, const char *key, const char *title);

/* The same as a line of large tiles, for a few headline measures. */
GfNode *gf_node_add_tiles (GfNode *parent, const char *key);

/* One value of a field list or tiles. With no @label it is for JSON only, and any parent will do.
 */
GfNode *gf_node_add_field (GfNode *parent, const char *key, const char *label, GfCell cell);

/* Tables. In JSON, a cell's path is made of the keys of its table, row and column:
 * - table/N/column if the row has no key: a keyed table is an array of objects, even when empty;
 * - table/row/column if it has, as in "tests" / "pearson" / "df";
 * - column/row if the column's key begins with "/", as in "/models/1/measures" / "aic". */

GfNode *gf_node_add_table (GfNode *parent, const char *key, const char *title);

/* Add all the columns before any row. The first that people see names the rows, and stays in
 * sight when the table scrolls or is split. A title of "" gives a blank heading. */
GfNode *gf_node_add_column (GfNode *table, const char *key, const char *title);

/* Adds a row with its first cells, at least one; the cells never given are gf_cell_none (). */
#define gf_node_add_row(table, key, ...)                                                           \
  gf_node_add_row_of ((table), (key), (const GfCell[]){ __VA_ARGS__ },                             \
                      sizeof ((const GfCell[]){ __VA_ARGS__ }) / sizeof (GfCell))
GfNode *gf_node_add_row_of (GfNode *table, const char *key, const GfCell *cells, gsize n_cells);

/* Gives a row its next cell. */
void gf_node_add_cell (GfNode *row, GfCell cell);

/* A heading across the table, for the rows that follow. */
GfNode *gf_node_add_group (GfNode *table, const char *title);

/* Figures and findings */

/* Takes over @plot; NULL adds nothing and returns NULL. The figure's caption says how to read it,
 * and it may have controls, buttons and notes as children. */
GfNode *gf_node_add_figure (GfNode *parent, GfPlot *plot);

/* For the root of a document: the options that hold the user's settings for its plots. */
void gf_node_set_plot_settings (GfNode *self, GfOptions *options);

/* Takes new references to @findings, which may be NULL or empty: JSON then has []. Lists with the
 * same path are joined and sorted. A finding's fix is the target of @fix_action, which is
 * GF_ACTION_ADD_MODEL or GF_ACTION_ADD_STEP. */
GfNode *gf_node_add_findings (GfNode *parent, const char *key, const GPtrArray *findings,
                              const char *fix_action);

/* For the window only. Neighbouring controls and buttons share a line. Their parent may also be a
 * table, a field list, a figure or a verdict. */

/* Edits the option @param, which is static; @value is its current value, or NULL if it is unset. */
GfNode *gf_node_add_control (GfNode *parent, const GfParam *param, const char *value);

/* The same for one column's value of an option that goes by column. */
GfNode *gf_node_add_column_control (GfNode *parent, const GfParam *param, const char *column,
                                    const char *title, const char *value);

/* Makes that a number in this range, with a slider if it @slides. */
void gf_node_set_range (GfNode *control, double least, double most, double step, gboolean slides);

/* Makes a control a drop-down of choices that depend on the data. A NULL @title shows the @id. */
void gf_node_add_choice (GfNode *control, const char *id, const char *title);

/* @action is the name of a GAction, and @target its string parameter or NULL. */
GfNode *gf_node_add_button (GfNode *parent, const char *label, const char *action,
                            const char *target);

/* Numbers to type. When one changes, @action gets @start, and each entry's lead and number. */
GfNode *gf_node_add_form (GfNode *parent, const char *title, const char *action, const char *start);
GfNode *gf_node_add_entry (GfNode *form, const char *label, const char *lead, double number);

#define GF_ACTION_ADD_MODEL "win.add-model"   /* Model texts, one a line. */
#define GF_ACTION_ADD_FOUND "win.add-found"   /* The same, marked as picked by a search, */
#define GF_ACTION_ADD_REMEDY "win.add-remedy" /* or as reached by remedies. */
#define GF_ACTION_KEEP_TERMS "win.keep-terms" /* Those that a search must keep, as model text. */
#define GF_ACTION_VALIDATE                                                                         \
  "win.validate" /* "file" or "condition" asks for test rows; "" ends it. */
#define GF_ACTION_SET_MODEL "win.set-model"     /* A new text for the current model. */
#define GF_ACTION_SEARCH "win.search"           /* A search's id, then any model's letter; or "". */
#define GF_ACTION_FOLLOW "win.follow-remedies"  /* "true", or "" to close the path. */
#define GF_ACTION_ADD_STEP "win.add-step"       /* An edit of the data, as text. */
#define GF_ACTION_SHOW_PLOT "win.show-plot"     /* A plot's id. */
#define GF_ACTION_SELECT_ROWS "win.select-rows" /* A GfRowSet as text. */
#define GF_ACTION_EXCLUDE_ROWS "win.exclude-rows" /* Likewise. */

/* For any node. Each does nothing if @self is NULL. */

/* What it is and how to read it, and its formula or NULL. The window keeps them behind a button or
 * a tooltip; a report gathers those of fields, rows and columns as its definitions. */
GfNode *gf_node_explain (GfNode *self, const char *explanation, const char *formula);

/* How a table, or a note of one, was arrived at: a report that holds it says so in its methods. */
GfNode *gf_node_set_method (GfNode *self, const char *sentence);

/* A second, lighter line: under a heading, a label or a tile's value, or beneath a figure. */
GfNode *gf_node_set_caption (GfNode *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The result as a paper would report it, for “Copy as Sentence”: on a verdict, section, table,
 * field list, row or field. */
GfNode *gf_node_set_sentence (GfNode *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The letter and colour of the model in @slot go before the title of a section, table or column. */
GfNode *gf_node_set_model (GfNode *self, guint slot);

/* Ties a row to a row of the data, counted from 0: clicking it selects that row. */
GfNode *gf_node_set_data_row (GfNode *self, guint32 row);

/* Sets a row apart as a total, makes a button the suggested one, or gives a figure the whole width
 * of a printed page. */
GfNode *gf_node_emphasise (GfNode *self);

/* Sets a row in, under the one that it belongs to. */
GfNode *gf_node_indent (GfNode *self);

/* Keeps the node, and all within it, for JSON only. */
GfNode *gf_node_hide (GfNode *self);

/* Reading */

/* The plots that the tree lends, in reading order. */
GPtrArray *gf_node_list_plots (const GfNode *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfNode, gf_node_unref)
