/* The ways of writing a value that look like a word, and that only its column can confirm:
 * 52.5 kg may be a dose's label, and 3a a class. */
#pragma once

#include "import/cells/gf-meaning.h"

typedef enum
{
  GF_FORM_WORD,
  GF_FORM_SYMBOL,     /* Stands in for a value: **, (X), Eurostat's colon. */
  GF_FORM_ZERO,       /* An accountant's: $ - */
  GF_FORM_FOOTNOTE,   /* 5415[1], 12.5*, 3.1 (p), 6.7 ± 0.2 */
  GF_FORM_LETTERS,    /* A flag, or the end of a code: 12.5 p, 3a */
  GF_FORM_MULTIPLIER, /* $1.01M, 5k */
  GF_FORM_UNIT,       /* Any other word after a number. */
  GF_FORM_DASH,       /* 1939- */
  GF_N_FORMS,
} GfForm;

typedef struct
{
  GfForm form;
  GfMeaning number;   /* What stands before the suffix. */
  const char *suffix; /* Within the text. */
  gboolean joined;    /* A whole number, with no space before the suffix. */
} GfNotation;

/* @text has been tidied, and is a word to gf_meaning_of (). */
GfNotation gf_notation_of (const char *text);

/* What k, M, bn or Mio multiplies by, or 0. */
double gf_notation_get_multiplier (const char *text, gsize length);

typedef enum
{
  GF_TIME_NONE,
  GF_TIME_PAIR,   /* 3:45, which is counted as hours and minutes but may be minutes and seconds. */
  GF_TIME_LAP,    /* 3:45.2 */
  GF_TIME_FULL,   /* 1:03:45, PT1H3M, 1h 3m, 2 days 01:03:45 */
  GF_TIME_CLOCK,  /* 3:45 PM */
  GF_TIME_AMOUNT, /* 45m, which is a time only beside others. */
  GF_N_TIMES,
} GfTime;

/* A time of day or a duration. */
GfTime gf_notation_parse_time (const char *text, double *seconds);
