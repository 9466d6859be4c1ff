/* Numbers and lists as text. All but gf_format_exact () are for people and follow the locale. */
#pragma once

#include <glib.h>

/* Returned by value, so that `gf_format_number (x, 3).text` can be an argument of printf (). */
typedef struct
{
  char text[64];
} GfText;

/* At least @digits significant digits and all those before the point; 1.23e−07 when tiny or huge.
 */
GfText gf_format_number (double value, int digits);
GfText gf_format_fixed (double value, int decimals);

/* @digits, or as many more as @value needs to show two digits of the @width of its interval, so
 * that a ratio of 0.99987 is not given as 1.00, from 1.00 to 1.00. */
int gf_format_widen_digits (int digits, double value, double width);

/* A whole number, grouped as the locale does. */
GfText gf_format_count (double count);

/* 0.254 as "25%", with a decimal below 10%. */
GfText gf_format_percent (double share);

/* "0.034" or "< 0.001"; and for a sentence, "p = 0.034" or "p < 0.001". */
GfText gf_format_p (double p);
GfText gf_format_p_clause (double p);

/* Days since 1970 as an ISO date. */
GfText gf_format_date (double days);

/* For files: the shortest of 15 to 17 digits that reads back as @value, in any locale. */
GfText gf_format_exact (double value);

/* @text with each number that was once stored in single precision written as it was first typed:
 * 3.2 for 3.20000004768372. For showing only. */
char *gf_format_tidy_singles (const char *text);

/* At most @most characters of a user's text, and "…" for any more. Code points that stand for no
 * character, which cairo refuses, become U+FFFD. */
char *gf_format_printable (const char *text, gsize most);

/* "a, b and c"; past @most items, "a, b and 5 more". */
char *gf_format_list (const char *const *items, gsize n_items, gsize most);

/* The same for table rows counted from 0, which people count from 1: "row 7", "rows 7 and 22". */
char *gf_format_rows (const guint32 *rows, gsize n_rows);
