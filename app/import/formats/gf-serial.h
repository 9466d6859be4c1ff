/* Spreadsheets store dates and times as serial numbers, which count days. Only the format of a cell
 * tells them from other numbers. */
#pragma once

#include "import/gf-reading.h"

typedef enum
{
  GF_SERIAL_NUMBER,
  GF_SERIAL_DATE,
  GF_SERIAL_TIME,     /* Of the day. */
  GF_SERIAL_DURATION, /* As in [h]:mm, which goes past 24 hours. */
} GfSerialKind;

/* What the styles of a workbook's cells say about their numbers. */
typedef struct
{
  GHashTable *formats; /* GfSerialKind plus one, by the ids of the workbook's own formats. */
  GByteArray *kinds;   /* By style. */
  gboolean from_1904;
  gboolean first_rules;
} GfSerialStyles;

void gf_serial_styles_init (GfSerialStyles *self, const GfReading *reading);
void gf_serial_styles_clear (GfSerialStyles *self);

/* Formats come before the styles that use them. Styles are numbered as they are added. */
void gf_serial_styles_add_format (GfSerialStyles *self, gsize id, const char *code);
void gf_serial_styles_add (GfSerialStyles *self, gsize format_id);
GfSerialKind gf_serial_styles_get_kind (const GfSerialStyles *self, gsize style);

/* Replaces @text with an ISO date or with H:MM:SS, whichever holds all of the stored value.
 * Returns FALSE, and leaves @text, if it is a number and no more. */
gboolean gf_serial_write (const GfSerialStyles *self, GfSerialKind kind, double serial,
                          GString *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfSerialStyles, gf_serial_styles_clear)
