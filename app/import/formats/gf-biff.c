#include "import/formats/gf-biff.h"

#define HEADER_BYTES 4
#define CONTINUE 0x003c

/* The flags of a string. */
#define WIDE 0x01
#define PHONETIC 0x04
#define RICH 0x08

guint64
gf_biff_read (GfBiff *self, guint n_bytes)
{
  guint64 value = 0;

  self->failed |= n_bytes > self->end - self->at;
  if (self->failed)
    return 0;
  for (guint i = 0; i < n_bytes; i++)
    value |= (guint64) self->data[self->at++] << 8 * i;
  return value;
}

guint
gf_biff_next (GfBiff *self)
{
  guint type;
  gsize length;

  self->at = MIN (self->end, self->size);
  self->end = self->size;
  type = gf_biff_read (self, 2);
  length = gf_biff_read (self, 2);
  self->failed |= length > self->size - self->at;
  self->end = self->failed ? self->at : self->at + length;
  return self->failed ? 0 : type;
}

gboolean
gf_biff_has_more (GfBiff *self)
{
  while (!self->failed && self->at == self->end && self->size - self->end >= HEADER_BYTES
         && self->data[self->end] == CONTINUE && self->data[self->end + 1] == 0)
    gf_biff_next (self);
  return !self->failed && self->at < self->end;
}

static guint8
read_on (GfBiff *self)
{
  gf_biff_has_more (self);
  return gf_biff_read (self, 1);
}

static void
read_bytes (GfBiff *self, gsize length, GString *text)
{
  g_autofree char *converted = NULL;

  for (gsize i = 0; i < length && !self->failed; i++)
    g_string_append_c (text, (char) read_on (self));
  converted = g_convert (text->str, (gssize) text->len, "UTF-8", self->encoding, NULL, NULL, NULL);
  self->bad_text |= converted == NULL;
  self->failed |= converted == NULL;
  g_string_assign (text, converted != NULL ? converted : "");
}

/* Where the characters run on into another record, it says afresh how wide they are. */
static void
read_characters (GfBiff *self, gsize length, gboolean wide, GString *text)
{
  gunichar high = 0;

  for (gsize i = 0; i < length && !self->failed; i++)
    {
      gunichar unit;

      if (self->at == self->end)
        wide = (read_on (self) & WIDE) != 0;
      unit = gf_biff_read (self, wide ? 2 : 1);
      if (high != 0 && unit >= 0xdc00 && unit < 0xe000)
        g_string_append_unichar (text, 0x10000 + (high - 0xd800) * 0x400 + (unit - 0xdc00));
      else if (unit != 0 && g_unichar_validate (unit))
        g_string_append_unichar (text, unit);
      high = unit >= 0xd800 && unit < 0xdc00 ? unit : 0;
    }
}

void
gf_biff_read_string (GfBiff *self, guint length_bytes, GString *text)
{
  gsize length = gf_biff_read (self, length_bytes);
  guint64 n_after = 0;
  guint flags;

  g_string_truncate (text, 0);
  if (self->encoding != NULL)
    {
      read_bytes (self, length, text);
      return;
    }

  /* Some programs leave out the flags of an empty string. */
  flags = length > 0 || self->at < self->end ? gf_biff_read (self, 1) : 0;
  if ((flags & RICH) != 0)
    n_after += 4 * gf_biff_read (self, 2);
  if ((flags & PHONETIC) != 0)
    n_after += gf_biff_read (self, 4);
  read_characters (self, length, (flags & WIDE) != 0, text);
  for (; n_after > 0 && !self->failed; n_after--)
    read_on (self);
}
