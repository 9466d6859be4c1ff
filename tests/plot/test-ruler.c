#include "base/gf-random.h"
#include "gf-test.h"
#include "plot/gf-ruler.h"

#include <math.h>

static GArray *
list_ticks (GfScale scale, double from, double to, double n_wanted)
{
  GfAxis axis = { .scale = scale };
  GfRuler ruler = { &axis, from, to, 0, 600 };

  return gf_ruler_list_ticks (&ruler, 600 / n_wanted);
}

static void
test_labels (void)
{
  /* Day 18,628 is 2021-01-01, a Friday. */
  static const struct
  {
    GfScale scale;
    double from, to;
    const char *wanted;
  } cases[] = {
    { GF_SCALE_NUMBER, -0.31, 0.72, "−0.2 0.0 0.2 0.4 0.6" },
    { GF_SCALE_NUMBER, 1987, 2013, "1990 1995 2000 2005 2010" },
    { GF_SCALE_NUMBER, 0, 2.6e9, "0 5×10⁸ 1.0×10⁹ 1.5×10⁹ 2.0×10⁹ 2.5×10⁹" },
    { GF_SCALE_NUMBER, 0, 4.2e-7, "0 10⁻⁷ 2×10⁻⁷ 3×10⁻⁷ 4×10⁻⁷" },
    { GF_SCALE_NUMBER, 1e12, 1e12 + 2.2,
      "1000000000000.0 1000000000000.5 1000000000001.0 "
      "1000000000001.5 1000000000002.0" },
    { GF_SCALE_WHOLE, -0.1, 2.1, "0 1 2" },
    { GF_SCALE_PERCENT, 0, 1, "0% 20% 40% 60% 80% 100%" },
    { GF_SCALE_DATE, 18628, 18660, "2021-01-04 2021-01-11 2021-01-18 2021-01-25 2021-02-01" },
    { GF_SCALE_DATE, 18620, 19000, "2021-01 2021-04 2021-07 2021-10 2022-01" },
    { GF_SCALE_DATE, -400, 3300, "1970 1972 1974 1976 1978" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) ticks = list_ticks (cases[i].scale, cases[i].from, cases[i].to, 5);
      g_autoptr (GString) got = g_string_new (NULL);

      for (guint j = 0; j < ticks->len; j++)
        g_string_append_printf (got, "%s%s", j > 0 ? " " : "",
                                g_array_index (ticks, GfTick, j).text.text);
      g_assert_cmpstr (got->str, ==, cases[i].wanted);
    }
}

/* Whatever the range, ticks rise, stay within it and read differently. */
static void
test_any_range (void)
{
  static const GfScale scales[] = { GF_SCALE_NUMBER, GF_SCALE_WHOLE, GF_SCALE_PERCENT,
                                    GF_SCALE_DATE };

  for (guint64 i = 0; i < 6000; i++)
    {
      GfScale scale = scales[i % G_N_ELEMENTS (scales)];
      double size = pow (10, 32 * gf_random_at (1, i) - 16);
      double from = gf_random_at (2, i) < 0.4 ? -size : size;
      double to = from + size * pow (10, 12 * gf_random_at (3, i) - 8);
      double slack = 1e-6 * (to - from);
      g_autoptr (GArray) ticks = list_ticks (scale, from, to, 6);
      const GfTick *tick = (const GfTick *) ticks->data;

      g_assert_cmpuint (ticks->len, <=, 14);
      if (scale != GF_SCALE_WHOLE && scale != GF_SCALE_DATE)
        g_assert_cmpuint (ticks->len, >=, 2);
      for (guint j = 0; j < ticks->len; j++)
        {
          g_assert_true (tick[j].value >= from - slack && tick[j].value <= to + slack);
          if (j == 0)
            continue;
          g_assert_cmpfloat (tick[j].value, >, tick[j - 1].value);
          g_assert_cmpstr (tick[j].text.text, !=, tick[j - 1].text.text);
        }
    }
}

static void
test_log_labels (void)
{
  static const struct
  {
    double from, to;
    const char *wanted;
  } cases[] = {
    { 0.008, 130, "0.01 0.1 1 10 100" },       { 0.18, 11, "0.2 0.5 1 2 5 10" },
    { 0.08, 35, "0.1 0.3 1 3 10 30" },         { 5e-10, 2e-5, "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶ 10⁻⁵" },
    { 0.5, 2e10, "10⁰ 10² 10⁴ 10⁶ 10⁸ 10¹⁰" }, { 0.75, 1.65, "0.8 1.0 1.2 1.4 1.6" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GfRuler ruler = { &(GfAxis){ .logarithmic = TRUE }, log10 (cases[i].from),
                        log10 (cases[i].to), 0, 600 };
      g_autoptr (GArray) ticks = gf_ruler_list_ticks (&ruler, 120);
      g_autoptr (GString) got = g_string_new (NULL);

      for (guint j = 0; j < ticks->len; j++)
        g_string_append_printf (got, "%s%s", j > 0 ? " " : "",
                                g_array_index (ticks, GfTick, j).text.text);
      g_assert_cmpstr (got->str, ==, cases[i].wanted);
    }
}

static void
test_places (void)
{
  GfRuler ruler = { &(GfAxis){ NULL }, -1, 1, 300, 100 };

  g_assert_cmpfloat (gf_ruler_place (&ruler, 0), ==, 200);
  g_assert_cmpfloat (gf_ruler_place (&ruler, 1), ==, 100);
  g_assert_true (isfinite (gf_ruler_place (&ruler, HUGE_VAL)));
  g_assert_true (isnan (gf_ruler_place (&ruler, (double) NAN)));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv);
  g_test_add_func ("/ruler/labels", test_labels);
  g_test_add_func ("/ruler/any-range", test_any_range);
  g_test_add_func ("/ruler/log-labels", test_log_labels);
  g_test_add_func ("/ruler/places", test_places);
  return g_test_run ();
}
