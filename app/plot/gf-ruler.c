#include "plot/gf-ruler.h"

#include "base/gf-simd.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#define FAR 1e12
#define MOST_TICKS 400
#define LEAST_DECADES 0.8 /* A shorter logarithmic axis is nearly even, and is ticked so. */
#define JULIAN_1970 719163
#define DAYS_IN_YEAR 365.25

GfText
gf_scale_format (GfScale scale, double value, int digits)
{
  if (scale == GF_SCALE_DATE)
    return gf_format_date (value);
  if (scale == GF_SCALE_PERCENT)
    return gf_format_percent (value);
  if (value == floor (value) && fabs (value) < 1e9)
    return gf_format_fixed (value, 0);
  return gf_format_number (value, digits);
}

static void
take_logarithms (const GfRuler *self, double *values, gsize n)
{
  for (gsize i = 0; i < n; i++)
    if (values[i] > 0)
      values[i] = self->broken ? fmax (log10 (values[i]), self->gap) : log10 (values[i]);
    else if (!isnan (values[i]))
      values[i] = values[i] == 0 && self->broken ? self->zero : -HUGE_VAL;
}

GF_VECTORISED void
gf_ruler_place_all (const GfRuler *self, double *values, gsize n)
{
  double slope = (self->end - self->start) / (self->high - self->low);
  double low = self->low, start = self->start;

  if (self->axis->logarithmic)
    take_logarithms (self, values, n);
  for (gsize i = 0; i < n; i++)
    {
      double place = start + (values[i] - low) * slope;

      place = place > FAR ? FAR : place;
      values[i] = place < -FAR ? -FAR : place;
    }
}

double
gf_ruler_place (const GfRuler *self, double value)
{
  gf_ruler_place_all (self, &value, 1);
  return value;
}

double
gf_ruler_place_gap (const GfRuler *self)
{
  if (!self->broken || self->gap <= self->low || self->gap >= self->high)
    return (double) NAN;
  return gf_ruler_place (self, pow (10, self->gap));
}

/* 1, 2 or 5 times a power of ten. */
static double
round_step (double step)
{
  double power = pow (10, floor (log10 (step)));
  double lead = step / power;

  return power * (lead < 1.5 ? 1 : lead < 3.3 ? 2 : lead < 7.5 ? 5 : 10);
}

static int
get_exponent (double value)
{
  return (int) floor (log10 (fabs (value)) + 1e-9);
}

/* As in 2.5×10⁹. */
static GfText
format_power (double value, int exponent, int decimals)
{
  static const char *const raised[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  GfText out = gf_format_fixed (value / pow (10, exponent), decimals);
  char digits[12];

  if (g_str_equal (out.text, "1"))
    out.text[0] = '\0';
  g_strlcat (out.text, out.text[0] != '\0' ? "×10" : "10", sizeof out.text);
  g_snprintf (digits, sizeof digits, "%d", exponent);
  for (const char *digit = digits; *digit != '\0'; digit++)
    g_strlcat (out.text, *digit == '-' ? "⁻" : raised[*digit - '0'], sizeof out.text);
  return out;
}

/* Just enough digits to tell multiples of @step apart, in a style that suits @largest. */
static GfText
format_tick (double value, double step, double largest)
{
  int last = get_exponent (step), first = get_exponent (largest);

  if (value != 0 && (first < -4 || first > 14 || (first > 7 && first - last < 6)))
    return format_power (value, get_exponent (value), get_exponent (value) - last);
  if (first < -4)
    return gf_format_fixed (0, 0);
  /* Four digits stay ungrouped, since they may be years. */
  return last >= 0 && first > 3 ? gf_format_count (value) : gf_format_fixed (value, -last);
}

static GfText
as_percent (GfText number)
{
  GfText out;

  /* Translators: a percentage; %s is the number. */
  g_snprintf (out.text, sizeof out.text, _ ("%s%%"), number.text);
  return out;
}

static void
add_tick (GArray *ticks, double value, GfText text)
{
  GfTick tick = { value, text };

  g_array_append_val (ticks, tick);
}

static void
add_even_ticks (GArray *ticks, GfScale scale, double low, double high, double step)
{
  double largest = MAX (fabs (low), fabs (high));
  double slack = 1e-9 * (high - low), first;

  step = round_step (MAX (step, 1e-15 * largest));
  if (scale == GF_SCALE_WHOLE)
    step = MAX (step, 1);
  first = ceil ((low - slack) / step);
  for (int i = 0; i < MOST_TICKS && (first + i) * step <= high + slack; i++)
    {
      double value = (first + i) * step;

      if (scale == GF_SCALE_PERCENT)
        add_tick (ticks, value, as_percent (format_tick (100 * value, 100 * step, 100 * largest)));
      else
        add_tick (ticks, value, format_tick (value, step, largest));
    }
}

/* The logarithm at which the unbroken part starts. */
static double
get_log_start (const GfRuler *self)
{
  return self->broken ? fmax (self->low, self->gap + (self->gap - self->zero) / 4) : self->low;
}

/* All in one style, which the ends of the axis decide. */
static GfText
format_log_tick (const GfRuler *self, double value)
{
  double shown = self->axis->scale == GF_SCALE_PERCENT ? 100 * value : value;
  int exponent = get_exponent (shown);
  int decimals = fabs (remainder (shown / pow (10, exponent), 1)) > 0.1;
  GfText text;

  if (get_log_start (self) < -4.99 || self->high > 5.99)
    text = format_power (shown, exponent, decimals);
  else if (exponent > 3)
    text = gf_format_count (shown);
  else
    text = gf_format_fixed (shown, MAX (decimals - exponent, 0));
  return self->axis->scale == GF_SCALE_PERCENT ? as_percent (text) : text;
}

/* @step is in powers of ten. */
static void
add_log_ticks (GArray *ticks, const GfRuler *self, double step)
{
  /* Ended by 0. */
  static const double patterns[][7] = { { 1 }, { 1, 3 }, { 1, 2, 5 }, { 1, 1.5, 2, 3, 5, 7 } };
  const double *leads = patterns[step > 0.6 ? 0 : step > 0.45 ? 1 : step > 0.2 ? 2 : 3];
  double slack = 1e-9 * (self->high - self->low);
  double low = get_log_start (self) - slack, high = fmin (self->high + slack, DBL_MAX_10_EXP);
  int stride = step < 1.5 ? 1 : (int) round_step (step);

  if (self->broken && self->zero >= self->low && self->zero <= self->high)
    add_tick (ticks, 0, gf_scale_format (self->axis->scale, 0, 1));

  if (high - low < LEAST_DECADES)
    {
      if (high > low)
        add_even_ticks (ticks, self->axis->scale, pow (10, low), pow (10, high),
                        0.8 * (pow (10, high) - pow (10, high - step)));
      return;
    }
  for (int power = stride * (int) floor (low / stride); power <= high; power += stride)
    for (const double *lead = leads; *lead != 0; lead++)
      {
        double value = *lead * pow (10, power);

        if (log10 (value) >= low && log10 (value) <= high)
          add_tick (ticks, value, format_log_tick (self, value));
      }
}

GArray *
gf_ruler_list_minor_ticks (const GfRuler *self, double spacing)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (double));
  double decade = fabs (self->end - self->start) / (self->high - self->low);
  double low = get_log_start (self);

  if (!self->axis->logarithmic || self->axis->hidden || self->high - low < LEAST_DECADES
      || decade < spacing)
    return values;
  for (int power = (int) floor (low); power <= self->high; power++)
    for (int lead = 1; lead <= (decade * log10 (10.0 / 9) < spacing ? 1 : 9); lead++)
      {
        double value = lead * pow (10, power);

        if (log10 (value) >= low && log10 (value) <= self->high)
          g_array_append_val (values, value);
      }
  return values;
}

static void
add_month_ticks (GArray *ticks, double low, double high, int stride)
{
  GDate date = { 0 };

  g_date_set_julian (&date, (guint32) (low + JULIAN_1970));
  for (int month = g_date_get_year (&date) * 12 / stride * stride;; month += stride)
    {
      GfTick tick;

      if (month < 12)
        continue;
      g_date_set_dmy (&date, 1, month % 12 + 1, month / 12);
      tick.value = (double) g_date_get_julian (&date) - JULIAN_1970;
      if (tick.value > high)
        break;
      tick.text = gf_format_date (tick.value);
      tick.text.text[stride < 12 ? strlen ("2000-01") : strlen ("2000")] = '\0';
      if (tick.value >= low)
        g_array_append_val (ticks, tick);
    }
}

static void
add_date_ticks (GArray *ticks, double low, double high, double step)
{
  double days = step < 1.5 ? 1 : step < 4 ? 2 : step < 10 ? 7 : 14;
  int months = step < 45 ? 1 : step < 75 ? 2 : step < 130 ? 3 : 6;
  /* 1970-01-05 was a Monday. */
  double first = 4 + ceil ((ceil (low) - 4) / days) * days;

  if (low <= 1 - JULIAN_1970 || high > 2.9e6)
    add_even_ticks (ticks, GF_SCALE_WHOLE, low, high, step);
  else if (step > 260)
    add_month_ticks (ticks, low, high, 12 * (int) MAX (round_step (step / DAYS_IN_YEAR), 1));
  else if (step > 21)
    add_month_ticks (ticks, low, high, months);
  else
    for (int i = 0; first + i * days <= high; i++)
      add_tick (ticks, first + i * days, gf_format_date (first + i * days));
}

static void
add_category_ticks (GArray *ticks, const GfRuler *self, double step)
{
  const double *places = self->axis->places;
  guint stride = places != NULL ? 1 : (guint) CLAMP (ceil (step), 1, G_MAXINT);
  double last = -HUGE_VAL;

  for (gsize i = 0; i < self->axis->n_names; i += stride)
    {
      GfTick tick = { places != NULL ? places[i] : (double) i, .name = (guint) i };

      if (tick.value >= self->low && tick.value <= self->high && tick.value - last >= step)
        {
          g_array_append_val (ticks, tick);
          last = tick.value;
        }
    }
}

GArray *
gf_ruler_list_ticks (const GfRuler *self, double spacing)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (GfTick));
  double share = MAX (spacing / MAX (fabs (self->end - self->start), 1), 1.0 / MOST_TICKS);
  double low = self->low, high = self->high, step = share * (high - low);
  GfScale scale = self->axis->scale;

  if (self->axis->hidden)
    return ticks;

  if (scale == GF_SCALE_CATEGORY)
    add_category_ticks (ticks, self, step);
  else if (self->axis->logarithmic)
    add_log_ticks (ticks, self, step);
  else if (scale == GF_SCALE_DATE)
    add_date_ticks (ticks, low, high, step);
  else
    add_even_ticks (ticks, scale, low, high, step);
  return ticks;
}
