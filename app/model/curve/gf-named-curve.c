#include "model/curve/gf-named-curve.h"

#include <glib/gi18n.h>
#include <math.h>

static void
swap (double *a, double *b)
{
  double old = *a;

  *a = *b;
  *b = old;
}

static gboolean
has_top_above_bottom (double *values, double least)
{
  return values[1] >= values[0];
}

static gboolean
tidy_hill (double *values, double least)
{
  if (!has_top_above_bottom (values, least))
    {
      swap (&values[0], &values[1]);
      values[3] = -values[3];
    }
  return TRUE;
}

static gboolean
put_fast_phase_first (double *values, double least)
{
  if (values[2] < values[4])
    {
      swap (&values[1], &values[3]);
      swap (&values[2], &values[4]);
    }
  return TRUE;
}

static gboolean
take_first_crest (double *values, double least)
{
  double period = values[2], crest = values[3] + (values[1] < 0 ? period / 2 : 0);

  values[1] = fabs (values[1]);
  values[3] = crest - period * floor ((crest - least) / period);
  return TRUE;
}

/* clang-format off */
#define BOTTOM { "bottom", N_ ("Lower plateau"), GF_ROLE_LEVEL, FALSE, 0, "0" }
#define TOP { "top", N_ ("Upper plateau"), GF_ROLE_LEVEL, FALSE, 1 }
#define EC50 { "ec50", N_ ("Dose that gives half the effect"), GF_ROLE_DOSE, TRUE, 4 }
#define HILL_SLOPE { "slope", N_ ("Steepness (Hill slope)"), GF_ROLE_EXPONENT, FALSE, 5 }
/* xgettext:no-c-format */
#define EC10_TITLE N_ ("Dose that gives 10% of the effect")
/* xgettext:no-c-format */
#define EC90_TITLE N_ ("Dose that gives 90% of the effect")
#define INITIAL(example) { "initial", N_ ("Value at 0"), GF_ROLE_LEVEL, FALSE, example }
#define PLATEAU { "plateau", N_ ("Value in the long run"), GF_ROLE_LEVEL, FALSE, 0, "0" }
#define MIDDLE { "middle", N_ ("Where it is steepest"), GF_ROLE_PLACE, FALSE, 4 }
#define STEEPEST_TITLE N_ ("Slope where it is steepest")

/* The effect runs from the plateau at a dose of 0, which is the top of a falling curve. */
#define HILL5_DOSE(share) "ec50 * ((2^(1 / asymmetry) - 1) / (ifelse(slope > 0, " share ", 1 - " \
                          share ")^(-1 / asymmetry) - 1))^(1 / slope)"

static const GfNamedCurve hill5 = {
  .id = "hill5",
  .title = N_ ("Five-parameter logistic"),
  .suits = N_ ("A dose-response curve that bends more sharply at one end, as in immunoassays"),
  .formula = "bottom + (top - bottom) / (1 + (2^(1 / asymmetry) - 1) * (ec50 / x)^slope)^asymmetry",
  .parameters = { BOTTOM, TOP, EC50, { "slope", N_ ("Steepness (Hill slope)"), GF_ROLE_EXPONENT, FALSE, 16 },
                  { "asymmetry", N_ ("Lopsidedness; 1 is none"), GF_ROLE_EXPONENT, TRUE, 0.12, "1" } },
  .derived = { { "ec10", EC10_TITLE, HILL5_DOSE ("0.1"), TRUE },
               { "ec90", EC90_TITLE, HILL5_DOSE ("0.9"), TRUE } },
  .from_zero = TRUE,
  .log_axis = TRUE,
  .tidy = has_top_above_bottom,
};

static const GfNamedCurve hill = {
  .id = "hill",
  .title = N_ ("Dose-response"),
  .suits = N_ ("An S-shaped rise or fall with the dose, for an EC50 or IC50 (Hill, four-parameter "
               "logistic)"),
  .formula = "bottom + (top - bottom) / (1 + (ec50 / x)^slope)",
  .parameters = { BOTTOM, TOP, EC50, HILL_SLOPE },
  .derived = { { "ec10", EC10_TITLE, "ec50 / 9^(1 / abs(slope))", TRUE },
               { "ec90", EC90_TITLE, "ec50 * 9^(1 / abs(slope))", TRUE } },
  .from_zero = TRUE,
  .log_axis = TRUE,
  .tidy = tidy_hill,
  .general = &hill5,
  .as_general = { "bottom", "top", "ec50", "slope", "1" },
};

static const GfNamedCurve michaelis_menten = {
  .id = "michaelis_menten",
  .title = N_ ("Michaelis–Menten"),
  .suits = N_ ("A rise from 0 that saturates, as in enzyme kinetics and binding"),
  .formula = "vmax * x / (km + x)",
  .parameters = { { "vmax", N_ ("Value at saturation"), GF_ROLE_LEVEL, FALSE, 1 },
                  { "km", N_ ("Where it is half saturated"), GF_ROLE_DOSE, TRUE, 1.2 } },
  .derived = { { "efficiency", N_ ("Slope at 0, vmax / km"), "vmax / km" } },
  .from_zero = TRUE,
  .general = &hill,
  .as_general = { "0", "vmax", "km", "1" },
};

static const GfNamedCurve decay = {
  .id = "decay",
  .title = N_ ("Exponential decay"),
  .suits = N_ ("A fall, or a rise, that levels off, for a half-life"),
  .formula = "plateau + (initial - plateau) * exp(-rate * x)",
  .parameters = { INITIAL (1), PLATEAU,
                  { "rate", N_ ("Rate constant"), GF_ROLE_RATE, TRUE, 0.4 } },
  .derived = { { "half_life", N_ ("Half-life"), "log(2) / rate", TRUE } },
};

static const GfNamedCurve decay2 = {
  .id = "decay2",
  .title = N_ ("Two-phase decay"),
  .suits = N_ ("A fast fall and then a slow one, as of a drug in the blood"),
  .formula = "plateau + fast * exp(-fast_rate * x) + slow * exp(-slow_rate * x)",
  .parameters = { PLATEAU,
                  { "fast", N_ ("Size of the fast phase"), GF_ROLE_UNKNOWN, FALSE, 1 },
                  { "fast_rate", N_ ("Rate of the fast phase"), GF_ROLE_RATE, TRUE, 2 },
                  { "slow", N_ ("Size of the slow phase"), GF_ROLE_UNKNOWN, FALSE, 1.5 },
                  { "slow_rate", N_ ("Rate of the slow phase"), GF_ROLE_RATE, TRUE, 0.08 } },
  .derived = { { "fast_half_life", N_ ("Half-life of the fast phase"), "log(2) / fast_rate", TRUE },
               { "slow_half_life", N_ ("Half-life of the slow phase"), "log(2) / slow_rate", TRUE } },
  .tidy = put_fast_phase_first,
  .larger = 2,
  .smaller = 4,
};

static const GfNamedCurve growth = {
  .id = "growth",
  .title = N_ ("Exponential growth"),
  .suits = N_ ("A rise by the same factor at every step, for a doubling time"),
  .formula = "initial * exp(rate * x)",
  .parameters = { INITIAL (1), { "rate", N_ ("Rate constant"), GF_ROLE_RATE, FALSE, 0.4 } },
  .derived = { { "doubling_time", N_ ("Doubling time; if negative, a half-life"), "log(2) / rate" } },
};

static const GfNamedCurve logistic = {
  .id = "logistic",
  .title = N_ ("Logistic growth"),
  .suits = N_ ("An S-shaped rise from 0 to a limit"),
  .formula = "top / (1 + exp((middle - x) / scale))",
  .parameters = { TOP, MIDDLE,
                  /* xgettext:no-c-format */
                  { "scale", N_ ("Distance from 50% to 73% of the top"), GF_ROLE_WIDTH, FALSE, 0.8 } },
  .derived = { { "steepest_slope", STEEPEST_TITLE, "top / (4 * scale)" } },
};

static const GfNamedCurve gompertz = {
  .id = "gompertz",
  .title = N_ ("Gompertz growth"),
  .suits = N_ ("A rise to a limit that starts fast and ends slowly"),
  .formula = "top * exp(-exp(-rate * (x - middle)))",
  .parameters = { TOP, { "rate", N_ ("Rate constant"), GF_ROLE_RATE, FALSE, 0.55 }, MIDDLE },
  .derived = { { "steepest_slope", STEEPEST_TITLE, "top * rate / exp(1)" },
               { "lag", N_ ("End of the lag phase"), "middle - 1 / rate" } },
};

static const GfNamedCurve power = {
  .id = "power",
  .title = N_ ("Power law"),
  .suits = N_ ("One quantity that scales with another, as weight does with length"),
  .formula = "a * x^b",
  .parameters = { { "a", N_ ("Value at 1"), GF_ROLE_UNKNOWN, FALSE, 1 },
                  { "b", N_ ("Exponent"), GF_ROLE_EXPONENT, FALSE, 0.5 } },
  .derived = { { "per_doubling", N_ ("Factor for each doubling"), "2^b", TRUE } },
  .from_zero = TRUE,
};

static const GfNamedCurve peak = {
  .id = "peak",
  .is_special = TRUE,
  .title = N_ ("Peak"),
  .suits = N_ ("A bell-shaped peak or dip on a level baseline"),
  .formula = "baseline + height * exp(-((x - centre) / width)^2 / 2)",
  .parameters = { { "baseline", N_ ("Value far from the peak"), GF_ROLE_LEVEL, FALSE, 0, "0" },
                  { "height", N_ ("Height above the baseline"), GF_ROLE_UNKNOWN, FALSE, 1 },
                  { "centre", N_ ("Where the peak is"), GF_ROLE_PLACE, FALSE, 5 },
                  { "width", N_ ("Width, as a standard deviation"), GF_ROLE_WIDTH, TRUE, 1.2 } },
  .derived = { { "fwhm", N_ ("Full width at half the height"), "sqrt(8 * log(2)) * width", TRUE },
               { "area", N_ ("Area above the baseline"), "sqrt(2 * pi) * height * width" } },
};

static const GfNamedCurve wave = {
  .id = "wave",
  .is_special = TRUE,
  .title = N_ ("Wave"),
  .suits = N_ ("A regular rise and fall, as with the seasons or the time of day"),
  .formula = "level + amplitude * cos(2 * pi * (x - crest) / period)",
  .parameters = { { "level", N_ ("Mean over a cycle"), GF_ROLE_LEVEL, FALSE, 0 },
                  { "amplitude", N_ ("Height of a crest above that"), GF_ROLE_UNKNOWN, FALSE, 1 },
                  { "period", N_ ("Length of a cycle"), GF_ROLE_PERIOD, TRUE, 5 },
                  { "crest", N_ ("Where the first crest is"), GF_ROLE_PLACE, FALSE, 1.25 } },
  .derived = { { "frequency", N_ ("Cycles for each unit"), "1 / period", TRUE } },
  .tidy = take_first_crest,
};

static const GfNamedCurve broken_line = {
  .id = "broken_line",
  .is_special = TRUE,
  .title = N_ ("Broken line"),
  .suits = N_ ("Two straight lines that meet at an unknown threshold"),
  .formula = "level + slope_before * pmin(x - join, 0) + slope_after * pmax(x - join, 0)",
  .parameters = { { "join", N_ ("Where the lines meet"), GF_ROLE_PLACE, FALSE, 5 },
                  { "level", N_ ("Value where they meet"), GF_ROLE_LEVEL, FALSE, 1 },
                  { "slope_before", N_ ("Slope of the first line"), GF_ROLE_UNKNOWN, FALSE, 0.1, "0" },
                  { "slope_after", N_ ("Slope of the second line"), GF_ROLE_UNKNOWN, FALSE, 1, "0" } },
  .derived = { { "slope_change", N_ ("Change of slope"), "slope_after - slope_before" } },
};
/* clang-format on */

const GfNamedCurve *const *
gf_named_curve_list (void)
{
  static const GfNamedCurve *const curves[] = {
    &hill, &hill5, &michaelis_menten, &decay, &decay2, &growth, &logistic, &gompertz, &power,
    &peak, &wave,  &broken_line,      NULL,
  };

  return curves;
}

const GfNamedCurve *
gf_named_curve_lookup (const char *id)
{
  const GfNamedCurve *const *curve = gf_named_curve_list ();

  while (*curve != NULL && !g_str_equal ((*curve)->id, id))
    curve++;
  return *curve;
}
