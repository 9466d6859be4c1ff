/* Decides what one column is, from all its cells, and makes it. */
#pragma once

#include "import/cells/gf-cells.h"
#include "import/gf-reading.h"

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
  GF_STYLE_MULTIPLIERS = 1 << 7,
  GF_STYLE_DASH = 1 << 8,
  GF_STYLE_LAST = GF_STYLE_DASH,
} GfStyle;

/* With more distinct numbers than this, a column is a measurement and not a set of codes. */
#define GF_MANY_VALUES 10

typedef struct
{
  GfCells *cells;
  GfWay file_decimal;   /* What the rest of the file suggests. */
  gboolean first_rules; /* Each cell speaks for itself, and levels sort by their letters. */
  GfChoices choices;
  GfMeaning *meanings; /* By code. What the user declared missing counts as blank. */

  /* The outcome. With no column, the cells must be read again as words, since the spelling of
   * their plain numbers turned out to matter. */
  GfColumn *column;
  GPtrArray *findings;
  GfStyle styles;
  GfChoices settled; /* How it was read, where the file as a whole does not say. */
  const char *unit;  /* Lasts as long as the cells. */
} GfTyping;

void gf_typing_init (GfTyping *self, GfCells *cells, const GfReading *reading, GfWay file_decimal);
void gf_typing_clear (GfTyping *self);

/* Uses the cells up, if it makes a column. */
gboolean gf_typing_run (GfTyping *self, GError **error);

/* The rest is shared between the files that do the work. */

/* Revises the meanings in the light of the whole column. Returns FALSE if the cells must first be
 * read again as words. */
gboolean gf_typing_revise (GfTyping *self);

typedef enum
{
  GF_REVISION_NONE,
  GF_REVISION_DONE,
  GF_REVISION_REREAD,
} GfRevision;

/* Two parts of that. */
GfRevision gf_typing_read_times (GfTyping *self);
void gf_typing_read_notations (GfTyping *self);

/* Puts plain numbers that count seconds into the unit that suits them. */
void gf_typing_scale_seconds (GfTyping *self);

gboolean gf_typing_make_values (GfTyping *self, GfColumnType type, GfWay way, GError **error);
gboolean gf_typing_make_levels (GfTyping *self, GError **error);

/* Flags a value such as 9999 at either end of @range. */
void gf_typing_flag_missing_codes (GfTyping *self, const double *values, const double range[2]);

/* Adds the finding, which it takes over and lends back, naming the column. */
GfFinding *gf_typing_report (GfTyping *self, GfFinding *finding);

/* The number that a declared missing code stands for, or NAN. */
double gf_typing_read_code (const char *code);
