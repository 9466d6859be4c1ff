/* Random numbers against the C library, and random tables in random dialects. */
#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "gf-import-check.h"
#include "import/cells/gf-plain-number.h"

#include <math.h>

#define PICK(random, ...)                                                                          \
  pick ((random), (const char *[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const char *[]){ __VA_ARGS__ })))

static const char *
pick (GRand *random, const char **choices, int n_choices)
{
  return choices[g_rand_int_range (random, 0, n_choices)];
}

static void
append_digits (GString *text, GRand *random, int count)
{
  for (int i = 0; i < count; i++)
    g_string_append_c (text, (char) g_rand_int_range (random, '0', '9' + 1));
}

static void
append_number (GString *text, GRand *random, int style, int longest)
{
  g_string_append (text, PICK (random, "", "-"));
  if (style == 0) /* Anything at all, mostly no number. */
    for (int n = g_rand_int_range (random, 0, 12); n > 0; n--)
      g_string_append (text,
                       PICK (random, "0", "1", "5", "9", "0", "3", ".", "-", ":", "/", "\xb5"));
  else if (style == 1)
    g_string_append (text, gf_format_exact (exp (g_rand_double_range (random, -730, 709))).text);
  else if (style == 2) /* Halfway between two doubles, or next to it. */
    g_string_append_printf (text, "%" G_GUINT64_FORMAT ".%s",
                            ((guint64) 1 << 52) + g_rand_int (random),
                            PICK (random, "5", "499", "501", "50000000000000000001"));
  else if (style == 6) /* Up to @longest characters, with no mark, one or two, anywhere. */
    {
      gssize start = (gssize) text->len;

      append_digits (text, random, g_rand_int_range (random, 0, longest));
      for (int n = g_rand_int_range (random, 1, 9) / 2 % 3; n > 0; n--)
        g_string_insert_c (text, g_rand_int_range (random, (int) start, (int) text->len + 1), '.');
    }
  else if (style == 7) /* As close to halfway between two doubles as 20 digits come. */
    {
      double value = exp (g_rand_double_range (random, -7, 25));

      g_string_append_printf (text, "%.*Lg", g_rand_int_range (random, 17, 21),
                              ((long double) value + (long double) nextafter (value, HUGE_VAL))
                                  / 2);
    }
  else
    {
      g_string_append_printf (text, "%d.", g_rand_int_range (random, 0, style == 3 ? 3 : 20000));
      append_digits (text, random, g_rand_int_range (random, 0, style == 5 ? 5 : 27));
    }
}

static double
parse_with_library (const char *text)
{
  const char *digits = text + (*text == '-');
  char *end;
  double value = g_ascii_strtod (text, &end);

  if (end == text || *end != '\0' || (digits[0] == '0' && g_ascii_isdigit (digits[1])))
    return NAN;
  return strpbrk (text, ".e") != NULL
                 || (strlen (digits) <= 16
                     && g_ascii_strtoull (digits, NULL, 10) <= (guint64) 1 << 53)
             ? value
             : (double) NAN;
}

static void
test_rounding (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < (g_test_thorough () ? 300000 : 1200); round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      guint32 bounds[GF_PLAIN_BATCH + 1] = { GF_PLAIN_MARGIN };
      guint n = g_rand_int_range (random, 1, GF_PLAIN_BATCH + 1);
      double values[GF_PLAIN_BATCH];

      g_string_append_printf (text, "%0*d,", GF_PLAIN_MARGIN, 0);
      for (guint i = 1; i <= n; i++)
        {
          append_number (text, random, round % 9 < 8 ? round % 9 : g_rand_int_range (random, 0, 8),
                         7 + round / 9 % 20);
          bounds[i] = text->len;
          g_string_append_c (text, '\0');
        }
      g_string_append_printf (text, "%0*d", GF_PLAIN_MARGIN, 0);

      gf_plain_number_parse_batch (&(GfFieldBatch){ text->str, bounds, 1, n }, '.', values);
      for (guint i = 0; i < n; i++)
        {
          double wanted = parse_with_library (text->str + bounds[i] + 1);

          if (isnan (wanted) ? !isnan (values[i])
                             : values[i] != wanted || signbit (values[i]) != signbit (wanted))
            g_error ("%s is read as %a, not %a", text->str + bounds[i] + 1, values[i], wanted);
        }
    }
}

typedef struct
{
  GRand *random;
  const char *separator, *line_end, *padding;
  gboolean decimal_comma, quote_all, trailing, inch_marks;
} Dialect;

static void
write_field (GString *file, const Dialect *dialect, const char *cell)
{
  g_autoptr (GString) text = g_string_new (cell);
  gboolean quote = dialect->quote_all || strpbrk (cell, dialect->inch_marks ? "\n" : "\n\"") != NULL
                   || *cell == '"' || strstr (cell, dialect->separator) != NULL;

  g_string_replace (text, "\n", dialect->line_end, 0);
  if (quote)
    g_string_replace (text, "\"", "\"\"", 0);
  g_string_append_printf (file, quote ? "%s\"%s\"%s" : "%s%s%s", dialect->padding, text->str,
                          dialect->padding);
}

/* Writes a random cell into the file, and as gf_test_spell_table () will give it back. */
static void
add_cell (GString *file, GString *expected, const Dialect *dialect, int kind,
          gboolean may_be_missing)
{
  GRand *random = dialect->random;
  g_autofree char *cell = NULL;

  if (may_be_missing && g_rand_int_range (random, 0, 8) == 0)
    {
      write_field (file, dialect, *dialect->separator == ' ' ? "NA" : PICK (random, "", "NA"));
      g_string_append (expected, "~");
      return;
    }

  if (kind == 0)
    cell =
        g_strdup (gf_format_exact (
                      g_rand_int_range (random, -5000, 5000)
                      + (g_rand_boolean (random) ? 0.25 : g_rand_double_range (random, 0.1, 0.9)))
                      .text);
  else if (kind == 1)
    cell = g_strdup (gf_format_date (g_rand_int_range (random, -20000, 30000)).text);
  else
    cell = g_strdup (PICK (random, "oak", "red elm", "a,b;c|d", "two\nlines", "5\" pipe", "\"q\"",
                           "ünï", "x\",\"y", "three\n1,2\nlines"));
  g_string_append (expected, cell);
  write_field (file, dialect,
               kind == 0 && dialect->decimal_comma ? g_strdelimit (cell, ".", ',') : cell);
}

/* Returns the file, and sets what it should be read as. */
static GBytes *
write_table (const Dialect *dialect, GString *expected)
{
  GRand *random = dialect->random;
  int n_columns = g_rand_int_range (random, 2, 7), n_rows = g_rand_int_range (random, 3, 150);
  GString *file = g_string_new (PICK (random, "", "", "\xef\xbb\xbf", "Field notes\n\n"));
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  GString **columns;
  int kinds[7] = { 0 };

  for (int i = 0; i < n_columns; i++)
    g_ptr_array_add (texts, g_string_append_c (g_string_new ("v"), 'a' + i));
  columns = (GString **) texts->pdata;

  for (int row = -1; row < n_rows; row++)
    {
      for (int i = 0; i < n_columns; i++)
        {
          g_string_append (file, i > 0 ? dialect->separator : "");
          if (row >= 0)
            {
              g_string_append_c (columns[i], row > 0 ? ',' : "=@:"[kinds[i]]);
              add_cell (file, columns[i], dialect, kinds[i], i > 0 && row > 0);
              continue;
            }
          kinds[i] = i > 0 ? g_rand_int_range (random, 0, 3) : 0;
          write_field (file, dialect, columns[i]->str);
        }
      g_string_append_printf (file, "%s%s%s", dialect->trailing ? dialect->separator : "",
                              dialect->line_end,
                              g_rand_int_range (random, 0, 20) == 0 ? dialect->line_end : "");
    }

  for (int i = 0; i < n_columns; i++)
    {
      g_string_append_printf (expected, "%s%s", i > 0 ? " " : "", columns[i]->str);
      g_string_free (columns[i], TRUE);
    }
  return g_string_free_to_bytes (file);
}

static void
test_dialects (void)
{
  for (guint32 seed = 0; seed < (g_test_thorough () ? 20000 : 200); seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) expected = g_string_new (NULL);
      g_autoptr (GBytes) bytes = NULL;
      g_autofree char *got = NULL;
      Dialect dialect = { .random = random };

      dialect.separator = PICK (random, ",", ";", "\t", "|", " ");
      dialect.line_end = PICK (random, "\n", "\r\n", "\r");
      dialect.padding = PICK (random, "", "", "", " ");
      dialect.decimal_comma = g_rand_boolean (random);
      dialect.quote_all = g_rand_int_range (random, 0, 4) == 0;
      dialect.trailing = g_rand_int_range (random, 0, 4) == 0;
      dialect.inch_marks = g_rand_int_range (random, 0, 4) == 0;
      bytes = write_table (&dialect, expected);

      gf_parallel_set_n_threads (seed % 4 + 1);
      got = gf_test_spell_text (bytes, g_rand_int_range (random, 16, seed % 2 == 0 ? 200 : 5000));
      if (!g_str_equal (got, expected->str))
        g_error ("Seed %u:\n%.600s\nis read as\n%.600s", seed,
                 (const char *) g_bytes_get_data (bytes, NULL), got);
    }
  gf_parallel_set_n_threads (0);
}

void
add_property_tests (void)
{
  g_test_add_func ("/import/properties/rounding", test_rounding);
  g_test_add_func ("/import/properties/dialects", test_dialects);
}
