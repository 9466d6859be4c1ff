/* Turns a file, in any format that Goodfit knows, into a table. */
#pragma once

#include "base/gf-options.h"
#include "base/gf-source.h"
#include "table/gf-table.h"

/* How a file is read; what is not set is worked out from the file. The registry ends with NULL. */
extern const GfParam gf_param_separator, gf_param_decimal, gf_param_encoding, gf_param_skip,
    gf_param_header, gf_param_keep_rows, gf_param_sheet, gf_param_date_order, gf_param_missing,
    gf_param_unweighted;
extern const GfParam *const gf_import_params[];

/* An option that no user sets. With this value, a file gives the rows, names, types and order of
 * levels that an analysis saved in format version 1 refers to. */
#define GF_IMPORT_RULES "rules"
#define GF_IMPORT_FIRST_RULES "1"

typedef struct _GfReading GfReading;

typedef struct
{
  const char *id;
  const char *title;           /* Marked with N_ (). */
  const char *const *suffixes; /* Without the dot, for file dialogs. Ended by NULL. */
  gboolean typed; /* Its files name and type their columns, so there is no header to find. */

  /* Formats are told apart by their first bytes, never by the file's name. */
  gboolean (*recognise) (const guchar *start, gsize length);
  GfTable *(*read) (GfReading *reading, GError **error);
} GfFormat;

/* Ended by NULL. */
extern const GfFormat *const gf_import_formats[];

/* What was found out about a file. It is filled in as far as reading got, even on a refusal. */
typedef struct
{
  const GfFormat *format; /* NULL if the file is in none of them. */
  GfOptions *settings;    /* The value used, chosen or guessed, of each option that had a say. */
  GStrv sheets;           /* The names of a workbook's sheets, or NULL. */
} GfImportInfo;

void gf_import_info_clear (GfImportInfo *self);

/* @options and @info may be NULL. GF_ERROR_ENCODING calls for another gf_param_encoding. */
GfTable *gf_import_read (GfSource *source, const GfOptions *options, GfImportInfo *info,
                         GfProgress *progress, GError **error);

/* The same for the beginning of the table alone, which is quick whatever the file's size. */
GfTable *gf_import_preview (GfSource *source, const GfOptions *options, GfImportInfo *info,
                            GfProgress *progress, GError **error);

/* A reading choice is a step, as text, that changes how the file is read; it is kept among the
 * import options, under an id of its own. COLUMN is a name in the table as it was imported.
 *
 *   type COLUMN number|date|category         censored COLUMN bounds|limit|half|missing|...
 *   missing COLUMN [CODE...]                 date-order COLUMN day-first|month-first
 *   keep-case COLUMN                         decimal COLUMN point|comma
 *   units COLUMN convert|missing|categories  time-unit COLUMN hours|minutes|seconds
 *   labels COLUMN CODE LABEL...              option ID VALUE (one of gf_import_params)
 *
 * `missing` adds to the column's codes, and with no code clears them. `labels` is for the files
 * of statistics packages. */
gboolean gf_import_is_choice (const char *step);

/* A copy of @options with the choice made. Refuses one that is malformed. */
GfOptions *gf_import_add_choice (const GfOptions *options, const char *step, GError **error);

/* The choice about a column that the option @id holds, as a sentence; NULL for any other option. */
char *gf_import_describe_choice (const GfOptions *options, const char *id);

/* The codes declared missing for one column, ended by NULL. */
GStrv gf_import_dup_missing_codes (const GfOptions *options, const char *column);

typedef struct
{
  char *label;
  char *step; /* A reading choice, or `merge COLUMN LEVEL LEVEL...` */
} GfImportFix;

/* The GfImportFix for every answer to a finding of the importer: its own fix, or several where
 * the user has to decide, as for “<0.05”. */
GPtrArray *gf_import_list_fixes (const GfFinding *finding);

/* One typed cell as a number or a date, read as a file's would be; NAN if it is none. Where it can
 * be read in two ways, a number follows the locale and a date is NAN. */
double gf_import_parse_cell (const char *text, GfColumnType type);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfImportInfo, gf_import_info_clear)
