#include "import/formats/gf-serial.h"

#include "table/gf-column-private.h"

#include <math.h>

/* The serial numbers of 1970-01-01. Excel counts a 29 February 1900, as day 60. */
#define EPOCH_FROM_1900 25569
#define EPOCH_FROM_1904 24107
#define MISSING_LEAP_DAY 60

/* The years 1000 to 9999. */
#define FIRST_SERIAL (-328716)
#define LAST_SERIAL 2958466

/* A time of day this many days long has a date in it, which its format hides. */
#define LONGEST_TIME 3650

void
gf_serial_styles_init (GfSerialStyles *self, const GfReading *reading)
{
  *self = (GfSerialStyles){
    .formats = g_hash_table_new (NULL, NULL),
    .kinds = g_byte_array_new (),
    .first_rules = gf_reading_has_first_rules (reading),
  };
}

void
gf_serial_styles_clear (GfSerialStyles *self)
{
  g_clear_pointer (&self->formats, g_hash_table_unref);
  g_clear_pointer (&self->kinds, g_byte_array_unref);
}

/* Letters count only outside quotes, brackets and escapes. An m alone may be minutes. */
static GfSerialKind
classify_code (const char *code, gboolean first_rules)
{
  gboolean elapsed = FALSE, time = FALSE, month = FALSE;

  for (const char *at = code; at != NULL && *at != '\0'; at = at != NULL ? at + 1 : NULL)
    if (*at == '"' || *at == '[')
      {
        gsize n_letters = strspn (at + 1, first_rules ? "hH" : "hHmMsS");

        elapsed |= *at == '[' && n_letters > 0 && at[n_letters + 1] == ']';
        at = strchr (at + 1, *at == '"' ? '"' : ']');
      }
    else if (*at == '\\' || *at == '_' || *at == '*')
      at += at[1] != '\0';
    else if (strchr ("dDyY", *at) != NULL)
      return GF_SERIAL_DATE;
    else
      {
        time |= strchr ("hHsS", *at) != NULL;
        month |= *at == 'm' || *at == 'M';
      }

  if (elapsed || time)
    return elapsed ? GF_SERIAL_DURATION : GF_SERIAL_TIME;
  return month ? GF_SERIAL_DATE : GF_SERIAL_NUMBER;
}

/* ECMA-376, part 1, section 18.8.30. Formats 27 to 36 and 50 to 58 are East Asian, and some are
 * dates in one country and times in another, which their values settle; 71 to 81 are Thai. */
static GfSerialKind
classify_built_in (gsize id, gboolean first_rules)
{
  if (first_rules && id > 58)
    return GF_SERIAL_NUMBER;

  switch (id)
    {
    case 46:
    case 79:
      return GF_SERIAL_DURATION;
    case 18 ... 21:
    case 32 ... 33:
    case 45:
    case 47:
    case 75 ... 76:
    case 78:
    case 80:
      return GF_SERIAL_TIME;
    case 14 ... 17:
    case 22:
    case 27 ... 31:
    case 34 ... 36:
    case 50 ... 58:
    case 71 ... 74:
    case 77:
    case 81:
      return GF_SERIAL_DATE;
    default:
      return GF_SERIAL_NUMBER;
    }
}

void
gf_serial_styles_add_format (GfSerialStyles *self, gsize id, const char *code)
{
  g_hash_table_insert (self->formats, GSIZE_TO_POINTER (id),
                       GSIZE_TO_POINTER (classify_code (code, self->first_rules) + 1));
}

void
gf_serial_styles_add (GfSerialStyles *self, gsize format_id)
{
  gsize own = GPOINTER_TO_SIZE (g_hash_table_lookup (self->formats, GSIZE_TO_POINTER (format_id)));
  guint8 kind = own != 0 ? own - 1 : classify_built_in (format_id, self->first_rules);

  g_byte_array_append (self->kinds, &kind, 1);
}

GfSerialKind
gf_serial_styles_get_kind (const GfSerialStyles *self, gsize style)
{
  return style < self->kinds->len ? self->kinds->data[style] : GF_SERIAL_NUMBER;
}

/* -9 or -999 typed into a column of dates takes the column's format, and is no date for that. In
 * the 1900 system Excel has no day 0 or earlier; other programs write dates long before it. */
static gboolean
is_code (double serial, gboolean from_1904)
{
  return serial == -9 || serial == -99 || serial == -999 || serial == -9999
         || (!from_1904 && serial > -100 && serial <= 0 && serial == floor (serial));
}

static GfSerialKind
settle_kind (const GfSerialStyles *self, GfSerialKind kind, double serial)
{
  if (!(serial >= (self->first_rules ? 0 : FIRST_SERIAL) && serial < LAST_SERIAL))
    return GF_SERIAL_NUMBER;
  if (self->first_rules)
    return kind;
  if (kind != GF_SERIAL_NUMBER && serial != 0 && is_code (serial, self->from_1904))
    return kind == GF_SERIAL_DURATION && serial > -9 ? kind : GF_SERIAL_NUMBER;
  if (kind == GF_SERIAL_TIME && fabs (serial) >= LONGEST_TIME)
    return GF_SERIAL_DATE;
  if (kind == GF_SERIAL_DATE && serial > 0 && serial < 1)
    return GF_SERIAL_TIME;
  return kind == GF_SERIAL_DATE && is_code (serial, self->from_1904) ? GF_SERIAL_NUMBER : kind;
}

static void
write_time (double days, gboolean whole_seconds, GString *text)
{
  gint64 time = whole_seconds ? llround (days * 86400) * G_TIME_SPAN_SECOND
                              : llround (fabs (days) * G_TIME_SPAN_DAY);

  g_string_printf (text, "%s%02d:%02d:%02d", days < 0 && time > 0 ? "-" : "",
                   (int) (time / G_TIME_SPAN_HOUR), (int) (time / G_TIME_SPAN_MINUTE % 60),
                   (int) (time / G_TIME_SPAN_SECOND % 60));
  if (time % G_TIME_SPAN_SECOND != 0)
    g_string_append_printf (text, ".%06d", (int) (time % G_TIME_SPAN_SECOND));
}

gboolean
gf_serial_write (const GfSerialStyles *self, GfSerialKind kind, double serial, GString *text)
{
  g_autofree char *date = NULL;

  kind = settle_kind (self, kind, serial);
  if (kind == GF_SERIAL_TIME || kind == GF_SERIAL_DURATION)
    write_time (serial, self->first_rules, text);
  else if (kind == GF_SERIAL_DATE)
    {
      date = gf_column_dup_date_text (
          self->from_1904 ? serial - EPOCH_FROM_1904
                          : serial - EPOCH_FROM_1900 + (serial >= 0 && serial < MISSING_LEAP_DAY));
      g_string_assign (text, date);
    }
  return kind != GF_SERIAL_NUMBER;
}
