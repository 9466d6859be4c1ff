/* Three parsers, each taking what the one before leaves: up to eight characters, four fields at a
 * time; decimals of up to 19 digits, eight digits at a time; and anything else. */
#include "import/cells/gf-plain-number.h"

#include "base/gf-simd.h"

#include <math.h>

#define EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (guint8) (byte))
#define MOST_DIGITS 19
#define MOST_POWER 280
#define LANES 4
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

INLINE guint64
find_non_digits (guint64 word)
{
  return ((word + EACH_BYTE (0x76)) | word) & EACH_BYTE (0x80);
}

INLINE guint64
join_digits (guint64 word)
{
  word = (word * (10 << 8 | 1) >> 8) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  word = (word * (100 << 16 | 1) >> 16) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return word * (G_GUINT64_CONSTANT (10000) << 32 | 1) >> 32;
}

/* Up to seven digits, the mark, and up to 24 digits. */
INLINE double
parse_long_decimal (const char *start, const char *end, char mark, const Power *powers)
{
  static const guint64 tens[] = { 1,    10,   100,  1000, 1e4,  1e5,  1e6,  1e7,  1e8,
                                  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
                                  1e18, 0,    0,    0,    0,    0,    0 };
  static const guint64 window[] = { 0, 0, 0, G_MAXUINT64, G_MAXUINT64, G_MAXUINT64 };
  gboolean negative = *start == '-';
  const char *first = start + negative;
  guint64 whole = load_digits (first), parts[3], keep[3], strays = 0;
  int n_whole = __builtin_ctzll (find_non_digits (whole) | G_GUINT64_CONSTANT (1) << 63) / 8;
  gssize n_decimals = end - first - n_whole - 1;

  if (n_whole == 0 || first[n_whole] != mark || (gsize) n_decimals > 24
      || (n_whole > 1 && *first == '0'))
    return NAN;

  memcpy (keep, (const char *) window + n_decimals, sizeof keep);
  for (int i = 0; i < 3; i++)
    {
      parts[i] = load_digits (end - 24 + 8 * i) & GUINT64_FROM_LE (keep[i]);
      strays |= find_non_digits (parts[i]);
      parts[i] = join_digits (parts[i]);
    }
  whole = join_digits (whole << (64 - 8 * n_whole));
  if (strays != 0 || (n_whole + n_decimals > MOST_DIGITS && (whole != 0 || parts[0] >= 1000)))
    return NAN;
  return scale (whole * tens[n_decimals] + parts[0] * tens[16] + parts[1] * tens[8] + parts[2],
                powers - n_decimals, negative);
}

INLINE void
join_digit_lanes (const Words *digits, Doubles *values)
{
  Pairs pairs = (Pairs) *digits * (10 << 8 | 1) >> 8;
  Words quads = (Words) ((Quads) pairs * (100 << 16 | 1) >> 16);
  Words sums = (Words) ((Quads) (quads & G_MAXUINT32) * 10000) + (quads >> 32);

  /* The sum goes into the low bits of 2^52. */
  *values = (Doubles) (sums | G_GUINT64_CONSTANT (0x4330000000000000)) - 0x1p52;
}

/* A word holds the last eight characters of a field. Its shape is how many of them follow the
 * sign, which is in the top bit. Both the digits and the divisor are exact, so the quotient is
 * rounded correctly. Each lane of @misses counts down once for a NAN. */
INLINE void
parse_short_lanes (const guint64 *words, const guint64 *shapes, char mark, double *values,
                   Words *misses)
{
  Words word, shape, length, unused, marks, unit, before, first, bad;
  Doubles digits, divisor;

  memcpy (&word, words, sizeof word);
  memcpy (&shape, shapes, sizeof shape);
  length = shape & G_MAXUINT32;
  unused = (8 - length) * 8 & 63;
  first = word >> unused;
  word = first << unused;

  marks = (Words) ((Bytes) word == (guint8) (mark ^ '0')) & (mark != 0 ? G_MAXUINT64 : 0);
  unit = marks & EACH_BYTE (1);
  bad = ((Words) ((Bytes) word > 9) & ~marks) | (unit & (unit - 1)) | ((length - 1) >> 3);
  /* A lone mark is no number, and a zero may lead only where no digit follows it. */
  bad |= (Words) (length == 1) & unit;
  bad |= (Words) ((first & 0xf0ff) == 0) & (length - 1);
  bad = (Words) (bad != 0);

  before = (unit - 1) & (Words) (unit != 0);
  word = (word & ~(before | marks)) | (word & before) << 8;
  unit |= (Words) (unit == 0) & G_GUINT64_CONSTANT (1) << 56;
  join_digit_lanes (&word, &digits);
  join_digit_lanes (&unit, &divisor);

  word = (Words) (digits / divisor) | (shape & G_GUINT64_CONSTANT (1) << 63);
  word = (word & ~bad) | (bad & G_GUINT64_CONSTANT (0x7ff8000000000000));
  memcpy (values, &word, sizeof word);
  *misses += bad;
}

/* Takes @n fields, a multiple of LANES, and returns how many it could not read. */
INLINE guint
parse_short (const GfFieldBatch *batch, guint n, char mark, double *values)
{
  guint64 words[GF_PLAIN_BATCH], shapes[GF_PLAIN_BATCH], n_missed = 0;
  Words misses = { 0 };

  for (guint i = 0; i < n; i++)
    {
      guint64 negative = batch->text[batch->starts[i]] == '-';

      words[i] = load_digits (batch->text + batch->ends[i] - 8);
      shapes[i] = (guint32) (batch->ends[i] - batch->starts[i] - negative) | negative << 63;
    }
  for (guint i = 0; i < n; i += LANES)
    parse_short_lanes (words + i, shapes + i, mark, values + i, &misses);
  for (int lane = 0; lane < LANES; lane++)
    n_missed -= misses[lane];
  return (guint) n_missed;
}

GF_VECTORISED guint
gf_plain_number_parse_batch (const GfFieldBatch *batch, char mark, double *values)
{
  const Power *powers = get_powers ();
  guint n = batch->n_fields, n_tried = 0, n_missed = 0, first = 0;

  if (n >= LANES && MIN (batch->ends[0] - batch->starts[0], batch->ends[1] - batch->starts[1]) < 12)
    {
      n_tried = n - n % LANES;
      if (parse_short (batch, n_tried, mark, values) == 0)
        first = n_tried;
    }

  for (guint i = first; i < n; i++)
    if (i >= n_tried || isnan (values[i]))
      {
        const char *start = batch->text + batch->starts[i], *end = batch->text + batch->ends[i];
        double value = mark != 0 ? parse_long_decimal (start, end, mark, powers) : (double) NAN;

        if (G_UNLIKELY (isnan (value)))
          {
            value = gf_plain_number_parse (start, end - start, mark);
            n_missed += isnan (value) != 0;
          }
        values[i] = value;
      }
  return n_missed;
}

GF_VECTORISED void
gf_plain_number_widen_range (const double *values, gsize n, double range[2])
{
  Doubles least = range[0] - (Doubles){ 0 }, most = range[1] - (Doubles){ 0 };
  gsize n_whole = n - n % LANES;

  for (gsize i = 0; i < n_whole; i += LANES)
    {
      Doubles next;
      Words lower, higher;

      memcpy (&next, values + i, sizeof next);
      lower = (Words) (next < least);
      higher = (Words) (next > most);
      least = (Doubles) (((Words) next & lower) | ((Words) least & ~lower));
      most = (Doubles) (((Words) next & higher) | ((Words) most & ~higher));
    }
  for (int lane = 0; lane < LANES; lane++)
    {
      double last = n_whole + lane < n ? values[n_whole + lane] : (double) NAN;

      range[0] = MIN (last, MIN (least[lane], range[0]));
      range[1] = MAX (last, MAX (most[lane], range[1]));
    }
}
