/* What the text of one cell could stand for, before its column is looked at. */
#pragma once

#include "import/gf-choices.h"

typedef enum
{
  GF_KIND_BLANK,
  GF_KIND_MISSING, /* Missing in any column: NA, #DIV/0! */
  GF_KIND_FILLER,  /* Missing among numbers and dates, but a level among words: None, a dash. */
  GF_KIND_NUMBER,
  GF_KIND_CENSORED, /* <0.05, 5+ */
  GF_KIND_DATE,
  GF_KIND_WORD,
  GF_N_KINDS,
} GfKind;

typedef enum
{
  GF_WRITTEN_PERCENT = 1 << 0,
  GF_WRITTEN_IDENTIFIER = 1 << 1, /* Digits alone, with a leading zero or too many for a double. */
  GF_WRITTEN_BELOW = 1 << 2,      /* Censored, and less than the limit. */
  GF_WRITTEN_SHORT_YEAR = 1 << 3,
  GF_WRITTEN_FLAG = 1 << 4, /* With a letter or a footnote mark, which is left out. */
  GF_WRITTEN_MULTIPLIER = 1 << 5,
  GF_WRITTEN_DASH = 1 << 6,       /* An accountant's zero. */
  GF_WRITTEN_OTHER_UNIT = 1 << 7, /* The readings are in the column's unit, if they can be. */
} GfWritten;

typedef struct
{
  double readings[2]; /* By GfWay; NAN where the text cannot be read that way. */
  gunichar currency;  /* Tells currencies apart; 0 for none. */
  guint8 kind;        /* GfKind */
  guint8 written;     /* GfWritten */
} GfMeaning;

/* @text has been tidied. */
GfMeaning gf_meaning_of (const char *text);

/* The only way in which it can be read, or GF_WAY_UNKNOWN. */
GfWay gf_meaning_get_way (const GfMeaning *self);

/* Its reading in the preferred @way, or failing that in the other. */
double gf_meaning_get_value (const GfMeaning *self, GfWay way);

static inline gboolean
gf_meaning_is_value (const GfMeaning *self)
{
  return self->kind >= GF_KIND_NUMBER && self->kind <= GF_KIND_DATE;
}

/* Each fills in @meaning, or returns FALSE and leaves it alone. */
gboolean gf_meaning_parse_number (const char *text, GfMeaning *meaning);
gboolean gf_meaning_parse_date (const char *text, GfMeaning *meaning);

/* The same for a number at the start of @text. Returns what follows it, or NULL. */
const char *gf_meaning_take_number (const char *text, GfMeaning *meaning);
