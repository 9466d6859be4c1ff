/* The files of statistics packages, which ReadStat parses. */
#pragma once

#include "import/cells/gf-cells.h"
#include "import/gf-reading.h"

#include <readstat.h>

/* A display format that marks a variable as a date. */
typedef struct
{
  const char *prefix;
  double per_day;
  double epoch; /* Its day 0, in days from 1970. */
} GfDateFormat;

typedef readstat_error_t (*GfParseFunc) (readstat_parser_t *parser, const char *path,
                                         void *context);

/* What a file holds: its cells as they are stored, and its value labels. */
typedef struct
{
  GfReading *reading;
  GPtrArray *columns;     /* GfCells, not yet named. */
  GPtrArray *names;       /* Of the variables, */
  GPtrArray *label_names; /* and of their sets of labels, or NULL. */
  GHashTable *label_sets; /* By name: hash tables of labels, by their codes as text. */
  GHashTable *declared;   /* The columns in which declared missing values were met. */
} GfPackageFile;

void gf_package_file_init (GfPackageFile *self, GfReading *reading);
void gf_package_file_clear (GfPackageFile *self);

/* Adds what @source holds. @dates ends with a NULL prefix; the first that matches counts. */
gboolean gf_package_file_load (GfPackageFile *file, const GfSource *source, GfParseFunc parse,
                               const GfDateFormat *dates, GError **error);

/* A variable whose values all have labels becomes categories, in the order of its codes. */
GfTable *gf_package_file_make_table (GfPackageFile *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfPackageFile, gf_package_file_clear)
