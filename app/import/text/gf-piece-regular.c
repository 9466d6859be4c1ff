/* Splits text that keeps to RFC 4180 a block at a time, by the method of Langdale and Lemire
 * (2019), "Parsing gigabytes of JSON per second". */
#include "import/text/gf-piece.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#define BLOCK 64
#define INLINE static inline __attribute__ ((always_inline))

/* One bit for each byte of a block. */
typedef struct
{
  guint64 separators, line_ends, quotes;
} Marks;

static inline Marks
find_marks (const char *block, char separator)
{
  Marks marks = { 0 };

#ifdef __SSE2__
  for (int at = 0; at < BLOCK; at += 16)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) (block + at));

#define MATCH(character) _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (character))
#define BITS(matches) ((guint64) (guint) _mm_movemask_epi8 (matches) << at)
      marks.separators |= BITS (MATCH (separator));
      marks.line_ends |= BITS (_mm_or_si128 (MATCH ('\n'), MATCH ('\r')));
      marks.quotes |= BITS (MATCH ('"'));
    }
#else
  for (int at = 0; at < BLOCK; at++)
    {
      marks.separators |= (guint64) (block[at] == separator) << at;
      marks.line_ends |= (guint64) (block[at] == '\n' || block[at] == '\r') << at;
      marks.quotes |= (guint64) (block[at] == '"') << at;
    }
#endif
  return marks;
}

/* Each bit becomes the parity of itself and those below it. */
static inline guint64
accumulate_parity (guint64 bits)
{
  for (int shift = 1; shift < BLOCK; shift *= 2)
    bits ^= bits << shift;
  return bits;
}

/* Writes in rounds of a fixed size, past the last position if need be, since a loop that ends
 * after a varying number of turns is mispredicted. */
INLINE void
write_positions (guint32 *positions, guint32 base, guint64 bits)
{
  do
    for (int i = 0; i < 5; i++, bits &= bits - 1)
      {
        guint32 position = base + __builtin_ctzll (bits | G_GUINT64_CONSTANT (1) << 63);

        __asm__("" : "+r"(position)); /* Gathering these into a vector is slower. */
        *positions++ = position;
      }
  while (bits != 0);
}

INLINE gboolean
split_blocks (GfPiece *self, char separator, gsize start, gsize stop,
              Marks (*find) (const char *, char))
{
  guint64 quoted = 0, may_open = 1, closed = 0; /* Carried from block to block. */
  guint32 *ends = self->ends, n_ends = 1, first = 1;
  GfRecord *record = self->records;

  for (gsize at = start, length = self->length; at < length; at += BLOCK)
    {
      Marks marks = find (self->text + at, separator);
      guint64 stops = marks.separators | marks.line_ends, edges = stops | marks.quotes;

      if ((marks.quotes | quoted | closed) != 0)
        {
          guint64 inside = accumulate_parity (marks.quotes) ^ quoted;
          guint64 closing = marks.quotes & ~inside;

          if ((marks.quotes & inside & ~(edges << 1 | may_open)) != 0
              || ((closing << 1 | closed) & ~edges) != 0)
            return FALSE;
          stops &= ~inside;
          quoted = -(inside >> 63);
          closed = closing >> 63;
        }
      may_open = edges >> 63;

      write_positions (ends + n_ends, at, stops);
      for (guint64 lines = marks.line_ends & stops; lines != 0; lines &= lines - 1)
        {
          guint32 after = n_ends + __builtin_popcountll (stops & (lines ^ (lines - 1)));
          gsize next = at + __builtin_ctzll (lines) + 1;

          *record++ = (GfRecord){ first, after - first };
          first = after;
          if (next >= stop)
            {
              self->n_records = record - self->records;
              self->next = self->offset + next;
              return TRUE;
            }
        }
      n_ends += __builtin_popcountll (stops);
    }
  return FALSE;
}

#ifdef __SSE2__
#define WIDE __attribute__ ((target ("avx2,bmi,popcnt")))

WIDE static inline Marks
find_marks_wide (const char *block, char separator)
{
  Marks marks = { 0 };

  for (int at = 0; at < BLOCK; at += 32)
    {
      __m256i bytes = _mm256_loadu_si256 ((const __m256i *) (block + at));

#define MATCH_WIDE(character) _mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 (character))
#define BITS_WIDE(matches) ((guint64) (guint) _mm256_movemask_epi8 (matches) << at)
      marks.separators |= BITS_WIDE (MATCH_WIDE (separator));
      marks.line_ends |= BITS_WIDE (_mm256_or_si256 (MATCH_WIDE ('\n'), MATCH_WIDE ('\r')));
      marks.quotes |= BITS_WIDE (MATCH_WIDE ('"'));
    }
  return marks;
}

WIDE static gboolean
split_wide (GfPiece *self, char separator, gsize start, gsize stop)
{
  return split_blocks (self, separator, start, stop, find_marks_wide);
}
#endif

gboolean
gf_piece_split_regular (GfPiece *self, char separator, gsize start, gsize stop)
{
#ifdef __SSE2__
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi"))
    return split_wide (self, separator, start, stop);
#endif
  return split_blocks (self, separator, start, stop, find_marks);
}
