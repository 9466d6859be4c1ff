/* The data files of SPSS, Stata and SAS, which ReadStat parses. */
#pragma once

#include "import/cells/gf-cells.h"
#include "import/gf-reading.h"

#include <readstat.h>

#define GF_DAY 86400.0
#define GF_FROM_1960 (-3653)

/* Display formats that mark a variable as a date or a time. */
typedef struct
{
  const char *pattern; /* A regular expression, which is matched from the start of the format. */
  double per_day;
  double epoch;          /* Its day 0, in days from 1970. */
  gboolean time;         /* It shows a time of day or a duration, and no date. */
  gboolean leap_seconds; /* The values count those too. */
} GfDateFormat;

typedef struct
{
  readstat_error_t (*parse) (readstat_parser_t *parser, const char *path, void *context);

  /* Each ends with a NULL pattern, and the first that matches counts. The second list is for
   * GF_IMPORT_FIRST_RULES. */
  const GfDateFormat *dates, *first_dates;
} GfStatsFormat;

/* The bytes that the parser is shown: the first @head, and then those from @start up to @end. */
typedef struct
{
  gsize head, start, end;
} GfStatsExtent;

/* What a file holds: its cells as they are stored, and its labels. */
typedef struct
{
  GfReading *reading;
  GPtrArray *columns;     /* GfCells, not yet named. */
  GPtrArray *names;       /* Of the variables, */
  GPtrArray *labels;      /* what they are, in words, or NULL, */
  GPtrArray *label_names; /* and the names of their sets of value labels, or NULL. */
  GHashTable *label_sets; /* By name: hash tables of labels, by their codes as text. */
  GHashTable *declared;   /* The columns in which declared missing values were met. */
  const GfCells *weight;  /* The column by which the cases are weighted, or NULL. */
} GfStatsFile;

void gf_stats_file_init (GfStatsFile *self, GfReading *reading);
void gf_stats_file_clear (GfStatsFile *self);

/* Takes in what @source holds; all of it if @extent is NULL. */
gboolean gf_stats_file_load (GfStatsFile *file, const GfSource *source, const GfStatsExtent *extent,
                             const GfStatsFormat *format, GError **error);

/* A variable whose values all have labels becomes categories, in the order of its codes. */
GfTable *gf_stats_file_make_table (GfStatsFile *self, GError **error);

/* All of the above, for the source of @reading. */
GfTable *gf_stats_file_read (GfReading *reading, const GfStatsExtent *extent,
                             const GfStatsFormat *format, GError **error);

/* The first of @dates that @format, which may be NULL, is one of; or NULL. */
const GfDateFormat *gf_date_format_find (const GfDateFormat *dates, const char *format);

/* Turns the stored numbers into days from 1970, or into seconds. */
void gf_date_format_convert (const GfDateFormat *self, GfCells *cells);

static inline gboolean
gf_has_signature (const guchar *start, gsize length, gsize offset, const char *signature)
{
  return length >= offset + strlen (signature)
         && memcmp (start + offset, signature, strlen (signature)) == 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfStatsFile, gf_stats_file_clear)
