/* Two parsers. One takes a batch of decimals of up to 24 characters, eight characters to a word.
 * The other takes what that leaves, one field at a time. */
#include "import/cells/gf-plain-number.h"

#include "base/gf-bits.h"
#include "base/gf-simd.h"

#include <math.h>

#define EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (guint8) (byte))
#define MOST_DIGITS 19
#define MOST_POWER 280
#define BYTE_PLACES G_GUINT64_CONSTANT (0x0706050403020100)
#define MOST_WORDS 3
#define EXACT_DIGITS 15
#define NAN_BITS G_GUINT64_CONSTANT (0x7ff8000000000000)
#define TWO_TO_52_BITS G_GUINT64_CONSTANT (0x4330000000000000)
#define INLINE static inline __attribute__ ((always_inline))

__extension__ typedef unsigned __int128 Wide;

static const double word_powers[MOST_WORDS] = { 1, 1e8, 1e16 };

/* A power of ten is a little over fraction x 2^exponent, and the fraction's top bit is set. */
typedef struct
{
  guint64 fraction;
  int exponent;
} Power;

static void
fill_powers (Power *one, int step)
{
  Wide fraction = (Wide) 1 << 123;
  int exponent = -63;

  for (int i = 0; i <= MOST_POWER; i++)
    {
      one[i * step] = (Power){ (guint64) (fraction >> 60), exponent };
      fraction = step > 0 ? fraction * 10 : (fraction << 4) / 10;
      exponent -= step > 0 ? 0 : 4;
      for (; fraction >> 124 != 0; fraction >>= 1)
        exponent++;
    }
}

/* Indexed from -MOST_POWER to MOST_POWER. */
static const Power *
get_powers (void)
{
  static Power powers[2 * MOST_POWER + 1];
  static gsize filled;

  if (g_once_init_enter (&filled))
    {
      fill_powers (powers + MOST_POWER, 1);
      fill_powers (powers + MOST_POWER, -1);
      g_once_init_leave (&filled, 1);
    }
  return powers + MOST_POWER;
}

/* The double nearest to digits x power, after Lemire (2021), "Number parsing at a gigabyte per
 * second". The product is short of the truth by under three units of its last place, so it settles
 * the rounding unless it lies that close to a half; then the result is NAN. */
INLINE double
scale (guint64 digits, const Power *power, gboolean negative)
{
  int shift = __builtin_clzll (digits | 1);
  guint64 product = (guint64) (((Wide) (digits << shift) * power->fraction) >> 64);
  int spare = 1 - (int) (product >> 63);
  guint64 top = product << spare;
  guint64 bits =
      ((guint64) (power->exponent - shift - spare + 1149) << 52) + (((top >> 10) + 1) >> 1);

  if (G_UNLIKELY ((top & 0x7ff) - (0x400 - 6) <= 6))
    return NAN;
  return gf_bits_to_double ((digits != 0 ? bits : 0) | (guint64) negative << 63);
}

static double
parse_slowly (const char *text, gsize length, char mark)
{
  char copy[GF_PLAIN_MOST_BYTES + 1];
  double value;

  for (gsize i = 0; i < length; i++)
    copy[i] = text[i] == mark ? '.' : text[i];
  copy[length] = '\0';
  value = g_ascii_strtod (copy, NULL);
  return isfinite (value) ? value : (double) NAN;
}

/* Moves past digits and returns their count. Those after leading zeros add to @n_significant. */
static int
take_digits (const char **at, const char *end, guint64 *digits, int *n_significant)
{
  const char *start = *at, *p = start;

  for (; p < end && (guchar) (*p - '0') < 10; p++)
    {
      *n_significant += *n_significant > 0 || *p != '0';
      *digits = *digits * 10 + (guint64) (*p - '0');
    }
  *at = p;
  return (int) (p - start);
}

static gboolean
take_exponent (const char *at, const char *end, int *exponent)
{
  gboolean negative = at < end && *at == '-';
  guint64 digits = 0;
  int n_significant = 0;

  at += at < end && (*at == '-' || *at == '+');
  if (take_digits (&at, end, &digits, &n_significant) == 0 || at != end || n_significant > 4)
    return FALSE;
  *exponent = negative ? -(int) digits : (int) digits;
  return TRUE;
}

double
gf_plain_number_parse (const char *text, gsize length, char mark)
{
  const char *end = text + length, *first, *at;
  int n_whole, n_decimals = 0, n_significant = 0, exponent = 0;
  guint64 digits = 0;
  double value = NAN;

  if (length == 0 || length > GF_PLAIN_MOST_BYTES)
    return NAN;

  at = first = text + (*text == '-' || *text == '+');
  n_whole = take_digits (&at, end, &digits, &n_significant);
  if ((n_whole > 1 && *first == '0')
      || (at == end && (n_significant > MOST_DIGITS || digits > G_GUINT64_CONSTANT (1) << 53)))
    return NAN;
  if (at < end && *at == mark && mark != 0)
    {
      at++;
      n_decimals = take_digits (&at, end, &digits, &n_significant);
    }
  if (n_whole + n_decimals == 0
      || (at < end && ((*at != 'e' && *at != 'E') || !take_exponent (at + 1, end, &exponent))))
    return NAN;

  exponent -= n_decimals;
  if (n_significant <= MOST_DIGITS && ABS (exponent) <= MOST_POWER)
    value = scale (digits, get_powers () + exponent, *text == '-');
  return isnan (value) ? parse_slowly (text, length, mark) : value;
}

/* Eight characters with the first in the lowest byte, and each digit turned into its value. */
INLINE guint64
load_digits (const char *text)
{
  guint64 word;

  memcpy (&word, text, sizeof word);
  return GUINT64_FROM_LE (word) ^ EACH_BYTE ('0');
}

/* One word for each field of a batch, and the same in halves and quarters. Each step below has a
 * loop of its own, which the compiler turns into vectors: the processor cannot overlap the turns
 * of a long one. */
typedef union
{
  guint64 words[GF_PLAIN_BATCH];
  guint32 quads[2 * GF_PLAIN_BATCH];
  guint16 pairs[4 * GF_PLAIN_BATCH];
  double numbers[GF_PLAIN_BATCH];
} Lanes;

typedef struct
{
  Lanes digits[MOST_WORDS]; /* A field's last eight characters, then the eight before, and so on. */
  Lanes lengths;            /* Without the sign. At first, above the field's first characters. */
  Lanes signs, faults;      /* Any bit of the second leaves the field to the other parser. */
  Lanes divisors, shifts;   /* Their product is the power of ten that the mark stands for. */
} Fields;

/* All ones if the top bit is set. The compiler makes poor vectors of comparisons. */
INLINE guint64
all_if_negative (guint64 word)
{
  return -(word >> 63);
}

/* Returns how many words the longest field fills. */
INLINE guint
take_signs (Fields *restrict fields, gsize n)
{
  guint64 reach = 0;

  for (gsize i = 0; i < n; i++)
    {
      guint64 head = fields->lengths.words[i] ^ EACH_BYTE ('0');
      guint64 negative = all_if_negative (((head & 0xff) ^ '0' ^ '-') - 1);
      guint64 length = (fields->lengths.words[i] >> 32) + negative;
      guint64 first_two = ((head >> 8 & negative) | (head & ~negative)) & 0xf0ff;

      /* A zero may lead only where no digit follows it. */
      fields->faults.words[i] = all_if_negative (first_two - 1) & (length - 1);
      fields->lengths.words[i] = length;
      fields->signs.words[i] = negative << 63;
      reach |= (length - 1) & ~all_if_negative (length - 1);
    }
  return reach < 8 ? 1 : reach < 16 ? 2 : MOST_WORDS;
}

/* A byte of ones for each byte that is 1. */
INLINE guint64
fill_bytes (guint64 units)
{
  return (units << 8) - units;
}

/* Leaves the digits alone, closed up where the mark was, and a 1 in the divisor at that place. */
INLINE void
take_marks (Fields *restrict fields, gsize n, guint n_words, char mark)
{
  guint64 marks = EACH_BYTE (mark ^ '0'), no_marks = mark == 0 ? G_MAXUINT64 : 0;

  for (gsize i = 0; i < n; i++)
    {
      guint64 length = fields->lengths.words[i], reach = length * EACH_BYTE (1) + BYTE_PLACES;
      guint64 after[MOST_WORDS], before[MOST_WORDS + 1] = { 0 }, units = 0, passed = 0, shift = 0;
      guint64 faults = fields->faults.words[i] | ((length - 1) | (8 * n_words - length)) >> 63;

      for (guint k = 0; k < n_words; k++)
        {
          guint64 used = (reach + EACH_BYTE (0x78 - 8 * k)) >> 7 & EACH_BYTE (1);
          guint64 word = fields->digits[k].words[i] & fill_bytes (used);
          guint64 unit = ((word + EACH_BYTE (0x76)) | word) >> 7 & EACH_BYTE (1);
          guint64 here = all_if_negative (-unit);

          faults |=
              ((word ^ marks) & fill_bytes (unit)) | (unit & ((unit - 1) | passed | no_marks));
          before[k] = word & (((unit - 1) & here) | passed);
          after[k] = (word ^ before[k]) & ~fill_bytes (unit);
          shift |= here & gf_bits_of (word_powers[k]);
          units |= unit;
          passed |= here;
        }
      for (guint k = 0; k < n_words; k++)
        fields->digits[k].words[i] = after[k] | before[k] << 8 | before[k + 1] >> 56;

      /* A lone mark is no number, and a long whole number may be an identifier. */
      faults |= all_if_negative (length - 2) & units;
      fields->divisors.words[i] = units | (~passed & G_GUINT64_CONSTANT (1) << 56);
      if (n_words > 1)
        {
          faults |= all_if_negative (EXACT_DIGITS - length) & ~passed;
          fields->shifts.words[i] = shift | (~passed & gf_bits_of (1));
        }
      fields->faults.words[i] = faults;
    }
}

/* Each word of eight digits becomes their value. */
INLINE void
join_digits (Lanes *restrict lanes, gsize n)
{
  for (gsize i = 0; i < 4 * n; i++)
    lanes->pairs[i] = (guint16) (lanes->pairs[i] * (10 << 8 | 1)) >> 8;
  for (gsize i = 0; i < 2 * n; i++)
    lanes->quads[i] = lanes->quads[i] * (100 << 16 | 1) >> 16;
  for (gsize i = 0; i < n; i++)
    {
      /* A whole number becomes a double by way of the low bits of 2^52. */
      guint64 word = lanes->words[i];

      lanes->numbers[i] =
          gf_bits_to_double (((word & G_MAXUINT16) * 10000 + (word >> 32)) | TWO_TO_52_BITS)
          - 0x1p52;
    }
}

/* The leading 26 bits, so that the product of two such numbers is exact. */
INLINE double
shorten (double value)
{
  return gf_bits_to_double (gf_bits_of (value) >> 27 << 27);
}

/* (top + middle + bottom) / divisor, all four of them exact. A rough quotient leaves a remainder
 * that can be formed with hardly any error, and the two give the quotient to 2^-74. That settles
 * the rounding unless it lies nearly as close to a half; then the result is NAN. */
INLINE double
divide_long (double top, double middle, double bottom, double divisor)
{
  double inverse = 1 / divisor, head = shorten (divisor);
  double rough = shorten ((top + middle + bottom) * inverse), doubt = rough * 0x1p-70;
  double rest = (top - rough * head + middle + bottom - rough * (divisor - head)) * inverse;
  double low = rough + (rest - doubt), high = rough + (rest + doubt);

  return ((low == high) & (top < 1e20) & (divisor <= 1e22)) ? low : (double) NAN;
}

/* Up to two words, the digits and the divisor are exact, so their quotient is rounded correctly.
 * Returns whether it could read every field. */
INLINE gboolean
parse_words (const GfFieldBatch *batch, Fields *restrict fields, guint n_words, char mark,
             double *restrict values)
{
  const guint32 *bounds = batch->bounds;
  gsize n = batch->n_fields;
  guint64 seen = 0;

  for (gsize i = 0; i < n && n_words > 1; i++, bounds += batch->stride)
    for (gsize k = 1; k < n_words; k++)
      fields->digits[k].words[i] = load_digits (batch->text + bounds[1] - 8 * (k + 1));
  take_marks (fields, n, n_words, mark);
  for (guint k = 0; k < n_words; k++)
    join_digits (&fields->digits[k], n);
  join_digits (&fields->divisors, n);

  for (gsize i = 0; i < n; i++)
    {
      double divisor = fields->divisors.numbers[i] * (n_words > 1 ? fields->shifts.numbers[i] : 1);
      double parts[MOST_WORDS] = { 0 }, value;
      guint64 bits;

      for (guint k = 0; k < n_words; k++)
        parts[k] = fields->digits[k].numbers[i] * word_powers[k];
      value = n_words < MOST_WORDS ? (parts[1] + parts[0]) / divisor
                                   : divide_long (parts[2], parts[1], parts[0], divisor);
      bits = fields->faults.words[i] == 0 ? gf_bits_of (value) | fields->signs.words[i] : NAN_BITS;
      values[i] = gf_bits_to_double (bits);
      seen |= bits & bits << 1;
    }
  /* Of these values, only a NAN has the top two bits of the exponent. */
  return (seen >> 62 & 1) == 0;
}

GF_VECTORISED guint
gf_plain_number_parse_batch (const GfFieldBatch *batch, char mark, double *values)
{
  Fields fields __attribute__ ((aligned (64)));
  const guint32 *bounds = batch->bounds;
  gsize n = batch->n_fields;
  gboolean read_all;
  guint n_words, n_missed = 0;

  for (gsize i = 0; i < n; i++, bounds += batch->stride)
    {
      guint32 start = bounds[0] + 1, end = bounds[1], head;

      memcpy (&head, batch->text + start, sizeof head);
      fields.digits[0].words[i] = load_digits (batch->text + end - 8);
      fields.lengths.words[i] = (guint64) (end - start) << 32 | GUINT32_FROM_LE (head);
    }

  /* The compiler makes a parser for each constant. */
  if ((n_words = take_signs (&fields, n)) == 1)
    read_all = parse_words (batch, &fields, 1, mark, values);
  else if (n_words == 2)
    read_all = parse_words (batch, &fields, 2, mark, values);
  else
    read_all = parse_words (batch, &fields, MOST_WORDS, mark, values);

  for (guint i = 0; i < n && !read_all; i++)
    if (isnan (values[i]))
      {
        guint32 start = gf_field_batch_get_start (batch, i);

        values[i] = gf_plain_number_parse (batch->text + start,
                                           gf_field_batch_get_end (batch, i) - start, mark);
        n_missed += isnan (values[i]) != 0;
      }
  return n_missed;
}

/* After the first few batches of a column, hardly any has a value outside the range. */
GF_VECTORISED void
gf_plain_number_widen_range (const double *values, gsize n, double range[2])
{
  double least = range[0], most = range[1];
  guint64 outside = 0;

  /* A value outside makes one of the differences negative. */
  for (gsize i = 0; i < n; i++)
    outside |= gf_bits_of (values[i] - least) | gf_bits_of (most - values[i]);
  for (gsize i = 0; i < n && outside >> 63 != 0; i++)
    {
      least = MIN (values[i], least);
      most = MAX (values[i], most);
    }
  range[0] = least;
  range[1] = most;
}
