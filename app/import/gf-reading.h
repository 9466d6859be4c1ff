/* One reading of one file: what a format is given, and where it leaves what it finds out. */
#pragma once

#include "import/gf-import.h"

/* A preview stops after about this much text. */
#define GF_PREVIEW_BYTES ((gsize) 256 << 10)

struct _GfReading
{
  GfSource *source;
  const GfOptions *options;
  gboolean preview;
  GfProgress *progress;

  GfImportInfo *info;
  GPtrArray *findings;
  guint table; /* Which of a sheet's tables, from 0. */
};

/* Whether the options ask for GF_IMPORT_FIRST_RULES. */
gboolean gf_reading_has_first_rules (const GfReading *self);

/* Records the value that an option had, whether chosen or guessed. */
void gf_reading_set_used (GfReading *self, const GfParam *param, const char *value);

/* Takes over the finding, and lends it back. */
GfFinding *gf_reading_report (GfReading *self, GfFinding *finding);

/* The refusals that all formats share. Each returns FALSE. */
gboolean gf_reading_refuse_empty (const GfReading *self, GError **error);
gboolean gf_reading_refuse_damaged (const GfReading *self, const char *cause, GError **error);
gboolean gf_reading_refuse_long_cell (const GfReading *self, gsize line, GError **error);
gboolean gf_reading_refuse_encoding (const GfReading *self, GError **error);
gboolean gf_reading_refuse_password (const GfReading *self, GError **error);

/* Refuse what is past the limits on rows and columns, and on what comes out of an archive. */
gboolean gf_reading_check_shape (const GfReading *self, gsize n_rows, gsize n_columns,
                                 GError **error);
gboolean gf_reading_check_unpacked (const GfReading *self, guint64 size, GError **error);

extern const GfFormat gf_import_text, gf_import_gzip, gf_import_workbook, gf_import_spss,
    gf_import_spss_portable, gf_import_stata, gf_import_sas, gf_import_sas_transport;

/* The format of a file that begins with these bytes, or NULL. */
#define GF_SIGNATURE_BYTES 512
const GfFormat *gf_import_recognise (const guchar *start, gsize length);
