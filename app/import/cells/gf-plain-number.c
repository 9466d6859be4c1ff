/* Three parsers, each taking what the one before leaves: up to eight characters, four fields at a
 * time; decimals of up to 19 digits, eight digits at a time; and anything else. */
#include "import/cells/gf-plain-number.h"

#include "base/gf-simd.h"

#include <math.h>

#define EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (guint8) (byte))
#define MOST_DIGITS 19
#define MOST_POWER 280
#define LANES 4
#define NAN_BITS G_GUINT64_CONSTANT (0x7ff8000000000000)
#define TWO_TO_52_BITS G_GUINT64_CONSTANT (0x4330000000000000)
#define INLINE static inline __attribute__ ((always_inline))

__extension__ typedef unsigned __int128 Wide;
typedef guint8 Bytes __attribute__ ((vector_size (8 * LANES)));
typedef guint16 Pairs __attribute__ ((vector_size (8 * LANES)));
typedef guint32 Quads __attribute__ ((vector_size (8 * LANES)));
typedef guint64 Words __attribute__ ((vector_size (8 * LANES)));
typedef double Doubles __attribute__ ((vector_size (8 * LANES)));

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
  double value;

  if (G_UNLIKELY ((top & 0x7ff) - (0x400 - 6) <= 6))
    return NAN;
  bits = (digits != 0 ? bits : 0) | (guint64) negative << 63;
  memcpy (&value, &bits, sizeof value);
  return value;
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

/* Each lane of eight digits becomes their value. */
INLINE void
join_digits (Words *words)
{
  Pairs pairs = (Pairs) *words * (10 << 8 | 1) >> 8;
  Words quads = (Words) ((Quads) pairs * (100 << 16 | 1) >> 16);

  *words = (Words) ((Quads) (quads & G_MAXUINT32) * 10000) + (quads >> 32);
}

/* A word holds the last eight characters of a field, and a shape holds its length and, above that,
 * its first character. They become its digits without the mark, and a 1 where the mark was. The
 * signs get the sign bit, and the bits of a NAN for a field that is not a short number. */
INLINE void
prepare_short (Words *words, Words *shapes, Words *signs, char mark)
{
  Words negative = (Words) (*shapes >> 32 == '-');
  Words length = (*shapes & G_MAXUINT32) + negative;
  Words unused = (8 - length) * 8 & 63;
  Words first = *words >> unused, word = first << unused;
  Words marks = (Words) ((Bytes) word == (guint8) (mark ^ '0')) & (mark != 0 ? G_MAXUINT64 : 0);
  Words unit = marks & EACH_BYTE (1), whole = (Words) (unit == 0), before = (unit - 1) & ~whole;
  Words bad = ((Words) ((Bytes) word > 9) & ~marks) | ((length - 1) >> 3);

  bad |= unit & (unit - 1);
  /* A lone mark is no number, and a zero may lead only where no digit follows it. */
  bad |= (Words) (length == 1) & unit;
  bad |= (Words) ((first & 0xf0ff) == 0) & (length - 1);

  *words = (word & ~(before | marks)) | (word & before) << 8;
  *shapes = unit | (whole & G_GUINT64_CONSTANT (1) << 56);
  *signs = negative << 63 | (~(Words) (bad == 0) & NAN_BITS);
}

/* Takes @n fields, a multiple of LANES, and returns whether it could read them all. The digits and
 * the divisor are both exact, so their quotient is rounded correctly. Each step has a loop of its
 * own, since the processor cannot overlap the turns of a long one. */
INLINE gboolean
parse_short (const GfFieldBatch *batch, guint n, char mark, double *values)
{
  Words words[GF_PLAIN_BATCH / LANES], shapes[GF_PLAIN_BATCH / LANES],
      signs[GF_PLAIN_BATCH / LANES];
  const guint32 *bounds = batch->bounds;
  Words seen = { 0 };

  for (guint i = 0; i < n; i++, bounds += batch->stride)
    {
      guint32 start = bounds[0] + 1, end = bounds[1];
      guint64 word = load_digits (batch->text + end - 8);
      guint64 shape = (end - start) | (guint64) (guchar) batch->text[start] << 32;

      memcpy ((guint64 *) words + i, &word, sizeof word);
      memcpy ((guint64 *) shapes + i, &shape, sizeof shape);
    }
  for (guint i = 0; i < n / LANES; i++)
    prepare_short (&words[i], &shapes[i], &signs[i], mark);
  for (guint i = 0; i < n / LANES; i++)
    {
      join_digits (&words[i]);
      join_digits (&shapes[i]);
    }
  for (guint i = 0; i < n / LANES; i++)
    {
      /* A whole number becomes a double by way of the low bits of 2^52. */
      Doubles digits = (Doubles) (words[i] | TWO_TO_52_BITS) - 0x1p52;
      Doubles divisor = (Doubles) (shapes[i] | TWO_TO_52_BITS) - 0x1p52;
      Words result = (Words) (digits / divisor) | signs[i];

      memcpy (values + LANES * i, &result, sizeof result);
      seen |= signs[i];
    }
  return ((seen[0] | seen[1] | seen[2] | seen[3]) & NAN_BITS) == 0;
}

/* A decimal of up to seven digits, the mark and up to 24 digits, in four groups of eight. */
typedef struct
{
  Words groups; /* Any is too large if the field is not such a decimal. */
  guint8 n_whole, n_decimals, negative;
} Decimal;

INLINE void
split_decimal (const char *start, const char *end, char mark, Decimal *decimal)
{
  static const guint64 window[2 * LANES] = { 0, 0, 0, 0, -1, -1, -1, -1 };
  const char *first = start + (*start == '-');
  guint64 whole = load_digits (first);
  guint64 others = ((whole + EACH_BYTE (0x76)) | whole) & EACH_BYTE (0x80);
  guint n_whole = __builtin_ctzll (others | G_GUINT64_CONSTANT (1) << 63) / 8;
  gsize n_decimals = end - first - n_whole - 1;
  Words digits, keep, strays;

  if (n_whole == 0 || first[n_whole] != mark || n_decimals > 24
      || ((n_whole > 1) & (*first == '0')))
    {
      *decimal = (Decimal){ { G_MAXUINT64 } };
      return;
    }

  memcpy (&digits, end - sizeof digits, sizeof digits);
  memcpy (&keep, (const char *) window + n_decimals, sizeof keep);
  digits = (digits ^ EACH_BYTE ('0')) & keep;
  for (int lane = 0; lane < LANES && G_BYTE_ORDER == G_BIG_ENDIAN; lane++)
    digits[lane] = GUINT64_FROM_LE (digits[lane]);
  strays = (Words) ((Words) ((Bytes) digits > 9) != 0);
  digits |= (Words){ whole << (64 - 8 * n_whole) };
  join_digits (&digits);
  decimal->groups = digits | strays;
  decimal->n_whole = n_whole;
  decimal->n_decimals = n_decimals;
  decimal->negative = *start == '-';
}

INLINE double
join_decimal (const Decimal *decimal, const Power *powers)
{
  static const guint64 tens[25] = { 1,    10,   100,  1000, 1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18 };
  guint64 groups[LANES];

  memcpy (groups, &decimal->groups, sizeof groups);
  if (((groups[0] | groups[1] | groups[2] | groups[3]) >> 63
       | ((decimal->n_whole + decimal->n_decimals > MOST_DIGITS)
          & ((groups[0] != 0) | (groups[1] >= 1000))))
      != 0)
    return NAN;
  return scale (groups[0] * tens[decimal->n_decimals] + groups[1] * tens[16] + groups[2] * tens[8]
                    + groups[3],
                powers - decimal->n_decimals, decimal->negative);
}

GF_VECTORISED guint
gf_plain_number_parse_batch (const GfFieldBatch *batch, char mark, double *values)
{
  const Power *powers = get_powers ();
  guint n = batch->n_fields, n_tried = 0, n_left = 0, n_missed = 0;
  Decimal decimals[GF_PLAIN_BATCH];
  guint left[GF_PLAIN_BATCH];

  /* The first fields tell whether the quickest parser is worth a try. */
  if (n >= LANES
      && MIN (gf_field_batch_get_end (batch, 0) - batch->bounds[0],
              gf_field_batch_get_end (batch, 1) - batch->bounds[batch->stride])
             <= 10)
    n_tried = n - n % LANES;
  if (n_tried > 0 && !parse_short (batch, n_tried, mark, values))
    for (guint i = 0; i < n_tried; i++)
      {
        left[n_left] = i;
        n_left += isnan (values[i]) != 0;
      }
  for (guint i = n_tried; i < n; i++)
    left[n_left++] = i;

  for (guint i = 0; i < n_left; i++)
    split_decimal (batch->text + gf_field_batch_get_start (batch, left[i]),
                   batch->text + gf_field_batch_get_end (batch, left[i]), mark, &decimals[i]);
  for (guint i = 0; i < n_left; i++)
    {
      double value = mark != 0 ? join_decimal (&decimals[i], powers) : (double) NAN;

      if (G_UNLIKELY (isnan (value)))
        {
          guint32 start = gf_field_batch_get_start (batch, left[i]);

          value = gf_plain_number_parse (batch->text + start,
                                         gf_field_batch_get_end (batch, left[i]) - start, mark);
          n_missed += isnan (value) != 0;
        }
      values[left[i]] = value;
    }
  return n_missed;
}

/* After the first few batches of a column, hardly any has a value outside the range. */
GF_VECTORISED void
gf_plain_number_widen_range (const double *values, gsize n, double range[2])
{
  Words outside = { 0 };
  gsize first = 0;

  for (; first + LANES <= n; first += LANES)
    {
      Doubles next;

      memcpy (&next, values + first, sizeof next);
      outside |= (Words) (next < range[0]) | (Words) (next > range[1]);
    }
  if ((outside[0] | outside[1] | outside[2] | outside[3]) != 0)
    first = 0;
  for (gsize i = first; i < n; i++)
    {
      range[0] = MIN (values[i], range[0]);
      range[1] = MAX (values[i], range[1]);
    }
}
