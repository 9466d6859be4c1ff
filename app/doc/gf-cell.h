/* A typed value in a document. Digits, decimal marks and escaping are decided by whoever shows it.
 * Cells are passed by value and only borrow their text: a node copies what it is given. */
#pragma once

#include <glib.h>

typedef struct _GfPlot GfPlot;

typedef enum
{
  GF_CELL_NONE,      /* Does not apply: blank for people, left out of JSON. */
  GF_CELL_UNDEFINED, /* A dash, with its reason; null in JSON. */
  GF_CELL_TEXT,
  GF_CELL_BOOLEAN,
  GF_CELL_COUNT,
  GF_CELL_NUMBER,
  GF_CELL_FIXED,
  GF_CELL_PERCENT,
  GF_CELL_P_VALUE,
  GF_CELL_WITH_RANGE,
  GF_CELL_WITH_SPREAD,
  GF_CELL_WITH_SHARE,
  GF_CELL_INTERVAL,
  GF_CELL_TEXTS,
  GF_CELL_NUMBERS,
  GF_CELL_PLOT,
  GF_CELL_BUTTON,
} GfCellKind;

/* How something should strike the reader. Words must say the same, since colour may not be seen. */
typedef enum
{
  GF_TONE_PLAIN,
  GF_TONE_GOOD,
  GF_TONE_CAUTION,
  GF_TONE_PROBLEM,
} GfTone;

typedef struct
{
  GfCellKind kind;
  GfTone tone;
  gboolean best;
  guint model; /* A model's slot plus 1, or 0. */
  int decimals;
  double value, upper;
  double aside; /* What follows the value in brackets, or the lower end of that. */
  double width; /* Of the interval that it is, or that goes with it; or 0. */
  const char *text;
  const char *id;
  const char *note;
  const char *const *texts;
  const double *numbers;
  gsize n_items;
  GfPlot *plot;
  const char *action; /* Static. */
} GfCell;

GfCell gf_cell_none (void);

/* @reason, a sentence or NULL, is a tooltip in the window and a footnote elsewhere. */
GfCell gf_cell_undefined (const char *reason);

/* NULL gives gf_cell_none (). */
GfCell gf_cell_text (const char *text);

/* People read @title and JSON gets @id: gf_cell_named ("chi-square", _ ("Chi-square")). */
GfCell gf_cell_named (const char *id, const char *title);

GfCell gf_cell_boolean (gboolean value);

/* In all the numeric cells NAN is undefined and an infinity shows as ∞; JSON has null for both. */

/* Rows, parameters, degrees of freedom. One that is not whole keeps its fraction. */
GfCell gf_cell_count (double count);

/* Shown to the significant digits that the user prefers. */
GfCell gf_cell_number (double value);

/* The same, with more digits if its interval is too narrow to show in those. */
GfCell gf_cell_estimate (double value, double lower, double upper);

/* For values read by their differences, such as AIC. Row numbers and years take 0 decimals. */
GfCell gf_cell_fixed (double value, int decimals);

/* @share is 0.25 for 25%, and stays so in JSON. */
GfCell gf_cell_percent (double share);

GfCell gf_cell_p_value (double p);

/* "1.2 to 3.4". JSON gets two values, with "lower" and "upper" in place of the "*" that the key
 * must hold: "*" gives lower and upper, and "new_*" gives new_lower and new_upper. */
GfCell gf_cell_interval (double lower, double upper);

/* As journals print them: "1.62 (1.05 to 2.49)", "23.2 (5.3)" and "59 (31%)". Numbers too large or
 * small for their @decimals get significant digits. JSON has the first value alone. */
GfCell gf_cell_with_range (double value, double lower, double upper, int decimals);
GfCell gf_cell_with_spread (double value, double spread, int decimals);
GfCell gf_cell_count_of (double count, double total);

/* Arrays in JSON; "a, b, c" for people, shortened when long. */
GfCell gf_cell_texts (const char *const *texts, gsize n_texts);
GfCell gf_cell_numbers (const double *numbers, gsize n_numbers);

/* For the window alone; they are blank in any text. A small plot without words, or none for NULL;
 * and a button, as for gf_node_add_button (). */
GfCell gf_cell_plot (GfPlot *plot);
GfCell gf_cell_button (const char *label, const char *action, const char *target);

/* Each of these returns @cell with a mark added, which JSON ignores. */

/* The best in its row, if @best. */
GfCell gf_cell_best (GfCell cell, gboolean best);

/* The letter and colour of the model in @slot go in front. On gf_cell_none (), they stand alone. */
GfCell gf_cell_badge (GfCell cell, guint slot);

GfCell gf_cell_tone (GfCell cell, GfTone tone);

/* A sentence, or NULL, that is a tooltip in the window and a footnote elsewhere. */
GfCell gf_cell_note (GfCell cell, const char *note);
