/* Decides what one column is, from all its cells, and makes it. */
#pragma once

#include "import/cells/gf-cells.h"

/* How a column's values were written, where that is worth saying once for the whole table. */
typedef enum
{
  GF_STYLE_DECIMAL_COMMA = 1 << 0,
  GF_STYLE_THOUSANDS = 1 << 1, /* A mark that could have been the decimal one was not. */
  GF_STYLE_PERCENT = 1 << 2,
  GF_STYLE_DAY_FIRST = 1 << 3,
  GF_STYLE_MONTH_FIRST = 1 << 4,
  GF_STYLE_SHORT_YEAR = 1 << 5,
  GF_STYLE_IDENTIFIERS = 1 << 6,
} GfStyle;

typedef struct
{
  GfCells *cells;
  GfWay file_decimal; /* What the rest of the file suggests. */
  GfChoices choices;
  GfMeaning *meanings; /* By code. What the user declared missing counts as blank. */

  /* The outcome. With no column, the cells must be read again as words, since the spelling of
   * their plain numbers turned out to matter. */
  GfColumn *column;
  GPtrArray *findings;
  GfStyle styles;
} GfTyping;

void gf_typing_init (GfTyping *self, GfCells *cells, const GfOptions *options, GfWay file_decimal);
void gf_typing_clear (GfTyping *self);

/* Uses the cells up, if it makes a column. */
gboolean gf_typing_run (GfTyping *self, GError **error);

/* The rest is shared between the files that do the work. */

gboolean gf_typing_make_values (GfTyping *self, GfColumnType type, GfWay way, GError **error);
gboolean gf_typing_make_levels (GfTyping *self, GError **error);

/* Flags a value such as 9999 at either end of @range. */
void gf_typing_flag_missing_codes (GfTyping *self, const double *values, const double range[2]);

/* Adds the finding, which it takes over and lends back, naming the column. */
GfFinding *gf_typing_report (GfTyping *self, GfFinding *finding);

/* The number that a declared missing code stands for, or NAN. */
double gf_typing_read_code (const char *code);
