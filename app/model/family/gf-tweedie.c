/* Tweedie's compound Poisson distribution, with variance φ mu^p for a power p between 1 and 2: the
 * sum of a Poisson number of gamma amounts. With q = p - 1, r = 2 - p and α = r / q, there are
 * mu^r / (r φ) amounts on average, of shape α and scale φ q mu^q. The density above 0 is a series
 * over their number (Dunn and Smyth 2005), which does not involve mu. */
#include "model/family/gf-kernel.h"
#include "model/family/gf-parameters.h"
#include "model/family/gf-stirling.h"
#include "model/family/gf-vector.h"

#include <glib/gi18n.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* The power keeps this far from 1 and 2, where the series breaks down. */
#define LEAST_Q 0.01
#define RANGE_OF_Q 0.989

/* Terms this far below the largest, in logs, are lost in rounding. */
#define NEGLIGIBLE 34.0
#define N_KNOWN 251
#define MOST_TERMS 400

/* The expansion serves up to this spread, and up to this share of q. */
#define N_ORDERS 8
#define MOST_SPREAD 0.125
#define MOST_SPREAD_FOR_Q 0.6

static double
invert_power (double eta)
{
  return 1 + LEAST_Q + RANGE_OF_Q / (1 + exp (-eta));
}

/* log (j! Γ (j α)), and its first two derivatives by log α. */
typedef struct
{
  double value, first, second;
} Divisor;

typedef struct
{
  double q, r, alpha, log_alpha, log_q;
  Divisor known[N_KNOWN]; /* The rows share most of their terms. */
  double known_for[N_KNOWN];
  double expansion[N_ORDERS][3]; /* Each c_k (t), and its first two derivatives by log t. */
} Series;

/* The coefficients of each c_k (t) of expand_series (), by rising powers of t. */
static const double polynomials[N_ORDERS][N_ORDERS + 1] = {
  { -1. / 12, -1. / 24 },
  { 0, -1. / 24, -1. / 48 },
  { 1. / 360, -7. / 1440, -17. / 288, -161. / 5760 },
  { 0, 1. / 80, -17. / 720, -41. / 288, -367. / 5760 },
  { -1. / 1260, 11. / 3360, 20687. / 362880, -4081. / 34560, -33667. / 69120, -120257. / 580608 },
  { 0, -5. / 504, 47. / 1120, 167. / 567, -11627. / 17280, -37303. / 17280, -39793. / 45360 },
  { 1. / 1680, -2299. / 604800, -112927. / 1209600, 37288591. / 87091200, 4736191. / 2721600,
    -36479537. / 8294400, -81830645. / 6967296, -6389072441. / 1393459200 },
  { 0, 7. / 480, -1423. / 15120, -12479. / 15120, 928681. / 217728, 25389953. / 2177280,
    -211837. / 6480, -8243537. / 108864, -993607187. / 34836480 },
};

static void
init_series (Series *self, double power)
{
  self->q = power - 1;
  self->r = 2 - power;
  self->alpha = self->r / self->q;
  self->log_alpha = log (self->alpha);
  self->log_q = log (self->q);
  memset (self->known_for, 0, sizeof self->known_for);
  for (guint k = 0; k < N_ORDERS; k++)
    {
      double *c = self->expansion[k], t = self->q * self->r;

      c[0] = c[1] = c[2] = 0;
      for (int m = (int) k + 1; m >= 0; m--)
        {
          c[0] = c[0] * t + polynomials[k][m];
          c[1] = c[1] * t + polynomials[k][m] * m;
          c[2] = c[2] * t + polynomials[k][m] * m * m;
        }
    }
}

static Divisor
find_divisor (double j, double alpha)
{
  double x = j * alpha, log_x = log (x), log_j = log (j);
  GfStirling at_x = gf_stirling (x);
  double first = x * log_x - 0.5 + at_x.first;

  return (Divisor){ (j + 0.5) * log_j - j + gf_stirling (j).value + (x - 0.5) * log_x - x
                        + at_x.value + 2 * GF_HALF_LOG_2PI,
                    first, first + x + 0.5 + at_x.second };
}

static Divisor
get_divisor (Series *self, double j)
{
  guint place = j < G_MAXUINT ? (guint) j % N_KNOWN : 0;

  if (self->known_for[place] != j)
    self->known[place] = find_divisor (self->known_for[place] = j, self->alpha);
  return self->known[place];
}

/* The terms make a smooth bell, so a few to each of its standard deviations give their sum.
 * Far from 0 it is so nearly normal that fewer do. */
static double
choose_stride (const Series *self, double peak)
{
  return fmax (floor ((peak > 100 ? 0.75 : 0.5) * sqrt (peak * self->q)), 1);
}

/* A log-likelihood, with its derivatives by u = log φ and s = logit q. */
typedef struct
{
  double value, u, s, uu, us, ss;
} Slopes;

/* Where the spread ε = φ y^-r is small and the amounts' sums overlap, the series is long, and the
 * saddlepoint expansion (Daniels 1954) gives its log to 12 digits:
 * 1 / (t ε) - log (2 π ε) / 2 + Σ c_k (t) ε^k, with t = q r. At t = 0 it is Stirling's series. */
static Slopes
expand_series (const Series *self, double log_y, double log_spread, double spread)
{
  double t = self->q * self->r, lead = 1 / (t * spread), power = 1;
  double log_t_by_s = self->r - self->q, log_spread_by_s = t * log_y;
  /* Here u stands for log ε, and s for log t. */
  Slopes sum = { lead - log_spread / 2 - GF_HALF_LOG_2PI, -lead - 0.5, -lead, lead, lead, lead };

  for (guint k = 1; k <= N_ORDERS; k++)
    {
      const double *c = self->expansion[k - 1];

      power *= spread;
      sum.value += power * c[0];
      sum.u += power * k * c[0];
      sum.s += power * c[1];
      sum.uu += power * k * k * c[0];
      sum.us += power * k * c[1];
      sum.ss += power * c[2];
    }
  return (Slopes){ sum.value,
                   sum.u,
                   sum.u * log_spread_by_s + sum.s * log_t_by_s,
                   sum.uu,
                   sum.uu * log_spread_by_s + sum.us * log_t_by_s,
                   (sum.uu * log_spread_by_s + (2 * sum.us + sum.u) * log_t_by_s) * log_spread_by_s
                       + sum.ss * log_t_by_s * log_t_by_s - 2 * t * sum.s };
}

/* The log of the sum of z^j / (j! Γ (j α)). Its derivatives are the means of those of the terms'
 * logs, weighted by the terms, plus their covariances. */
static Slopes
sum_series (Series *self, double log_y, double log_phi)
{
  double alpha = self->alpha, level = log_y - self->log_q - log_phi;
  double log_z = alpha * level - self->log_q - log_phi - self->log_alpha;
  double by_u = -1 - alpha, by_s = 1 - alpha * (level + 1);
  double likeliest = fmax (exp (self->r * log_y - log_phi) / self->r, 1);
  double stride = choose_stride (self, likeliest), peak = stride * round (likeliest / stride);
  double total = 0, centre, top;
  Divisor at_peak = get_divisor (self, peak);
  Slopes sum = { 0 };

  top = peak * log_z - at_peak.value;
  centre = peak * by_s + at_peak.first;
  for (int sign = -1; sign <= 1; sign += 2)
    for (int k = sign > 0; k < MOST_TERMS && peak + sign * k * stride >= 1; k++)
      {
        double j = peak + sign * k * stride;
        Divisor divisor = get_divisor (self, j);
        double height = j * log_z - divisor.value - top, term = exp (height);
        double u = (j - peak) * by_u, s = j * by_s + divisor.first - centre;

        total += term;
        sum.u += term * u;
        sum.s += term * s;
        sum.uu += term * u * u;
        sum.us += term * (u * s + j * alpha);
        sum.ss += term * (s * s + j * (1 - by_s + alpha * self->r) - divisor.second);
        if (!(height > -NEGLIGIBLE))
          break;
      }
  sum.u /= total;
  sum.s /= total;
  return (Slopes){ top + log (total * stride),
                   peak * by_u + sum.u,
                   centre + sum.s,
                   sum.uu / total - sum.u * sum.u,
                   sum.us / total - sum.u * sum.s,
                   sum.ss / total - sum.s * sum.s };
}

static Slopes
evaluate_series (Series *self, double log_y, double log_phi)
{
  double log_spread = log_phi - self->r * log_y, spread = exp (log_spread);

  return spread <= MIN (MOST_SPREAD, MOST_SPREAD_FOR_Q * self->q)
             ? expand_series (self, log_y, log_spread, spread)
             : sum_series (self, log_y, log_phi);
}

/* The rest of the log-likelihood is minus two terms, y mu^-q / (q φ) and mu^r / (r φ). Each has
 * these derivatives of its log by log mu and by s. */
static void
subtract_term (const Series *series, double term, double by_mean, double by_s, double log_mu,
               Slopes *sum, double *mean)
{
  double product = series->q * series->r;

  by_s -= product * log_mu;
  sum->value -= term;
  sum->u += term;
  sum->s -= term * by_s;
  sum->uu -= term;
  sum->us += term * by_s;
  sum->ss -= term * (by_s * by_s + product * (1 - (series->r - series->q) * log_mu));
  mean[0] -= term * by_mean;
  mean[1] += term * by_mean * by_mean;
  mean[2] += term * (by_mean * by_s - product);
}

static void
derive (const GfKernelInput *rows, GfSlopes *out)
{
  gsize n = gf_kernel_input_get_n (rows);
  double share = 1 / (1 + exp (-rows->shape_eta[0][0])), log_mu[GF_BLOCK], slope, bend;
  Series series;

  init_series (&series, invert_power (rows->shape_eta[0][0]));
  slope = RANGE_OF_Q * share / (1 + exp (rows->shape_eta[0][0])) / (series.q * series.r);
  bend = slope * (1 - 2 * share - slope * (series.r - series.q));
  gf_vector_log (rows->means->mean, n, log_mu);
  for (gsize i = 0; i < n; i++)
    {
      double y = rows->y[i], mu = rows->means->mean[i], mean[3] = { 0 };
      double precision = exp (-series.q * log_mu[i] - rows->log_own[i]);
      double observed = rows->expected ? 0 : 1;
      Slopes sum = y > 0 ? evaluate_series (&series, log (y), rows->log_own[i]) : (Slopes){ 0 };

      subtract_term (&series, y * precision / series.q, -series.q, -series.r, log_mu[i], &sum,
                     mean);
      subtract_term (&series, mu * precision / series.r, series.r, series.q, log_mu[i], &sum, mean);
      out->value[i] = sum.value;
      out->score[0][i] = mean[0] / mu;
      out->score[1][i] = sum.u;
      out->score[GF_PART_SHAPE][i] = slope * sum.s;
      out->info[0][i] = rows->expected ? precision / mu : (mean[1] + mean[0]) / (mu * mu);
      out->info[GF_PAIR (1, 0)][i] = observed * mean[0] / mu;
      out->info[GF_PAIR (GF_PART_SHAPE, 0)][i] = observed * slope * mean[2] / mu;

      /* The others' expected information has no closed form, so squared scores stand in. */
      out->info[GF_PAIR (1, 1)][i] = rows->expected ? sum.u * sum.u : -sum.uu;
      out->info[GF_PAIR (GF_PART_SHAPE, 1)][i] = slope * (rows->expected ? sum.u * sum.s : -sum.us);
      out->info[GF_PAIR (GF_PART_SHAPE, GF_PART_SHAPE)][i] =
          rows->expected ? slope * slope * sum.s * sum.s : -slope * slope * sum.ss - bend * sum.s;
    }
}

static double
get_constant (double y, double size)
{
  return y > 0 ? -log (y) : 0;
}

static double
guess_phi (double mean, double variance)
{
  return variance / pow (mean, 1.5);
}

static double
get_variance (const GfOutcome *outcome)
{
  return outcome->own * pow (outcome->mu, outcome->shapes[0]);
}

static double
get_deviance (double y, const GfOutcome *outcome)
{
  double q = outcome->shapes[0] - 1, r = 1 - q, mu = outcome->mu;

  return mu == y
             ? 0
             : 2 * fmax (pow (mu, -q) * (y / q + mu / r) - pow (y, r) / (q * r), 0) / outcome->own;
}

static double
get_n_amounts (double mu, const GfOutcome *outcome)
{
  return pow (mu, 2 - outcome->shapes[0]) / ((2 - outcome->shapes[0]) * outcome->own);
}

static double
get_amount_scale (const GfOutcome *outcome)
{
  return outcome->own * (outcome->shapes[0] - 1) * pow (outcome->mu, outcome->shapes[0] - 1);
}

static double
get_log_density (double y, const GfOutcome *outcome)
{
  Series series;

  if (y <= 0)
    return y < 0 ? -HUGE_VAL : -get_n_amounts (outcome->mu, outcome);
  init_series (&series, outcome->shapes[0]);
  return evaluate_series (&series, log (y), log (outcome->own)).value - log (y)
         - y / get_amount_scale (outcome) - get_n_amounts (outcome->mu, outcome);
}

/* @weight times a tail of the gamma distribution at @x. By Chernoff's bound, most of these are
 * either all of the weight or too small to add to @sum. */
static double
weigh_tail (double weight, double x, double shape, GfTail tail, double sum)
{
  double distance = x - shape - shape * log (x / shape);
  gboolean is_larger_side = (x > shape) == (tail == GF_TAIL_LOWER);

  if (is_larger_side && distance > NEGLIGIBLE)
    return weight;
  if (weight * (is_larger_side ? 1 : exp (-distance)) < sum * DBL_EPSILON)
    return 0;
  return weight * gf_gamma_tail (x, shape, 1, tail);
}

/* Sums over the numbers of amounts that are likely under mu, or that @y would take. */
static double
get_tail (double y, const GfOutcome *outcome, GfTail tail)
{
  double mean = get_n_amounts (outcome->mu, outcome), scale = get_amount_scale (outcome);
  double least, most, stride, sum = 0, weight = 0;
  Series series;
  int n_steps;

  if (y <= 0)
    return y < 0 ? tail == GF_TAIL_UPPER : tail == GF_TAIL_LOWER ? exp (-mean) : -expm1 (-mean);
  init_series (&series, outcome->shapes[0]);
  least = tail == GF_TAIL_LOWER ? fmin (mean, get_n_amounts (y, outcome)) : mean;
  most = tail == GF_TAIL_UPPER ? fmax (mean, get_n_amounts (y, outcome)) : mean;
  least = fmax (floor (least - 8 * sqrt (least)), 1);
  most = ceil (most + 8 * sqrt (most) + 10);
  stride = fmax (choose_stride (&series, least), ceil ((most - least) / MOST_TERMS));
  n_steps = (int) fmin ((most - least) / stride, MOST_TERMS);

  /* The tail is largest at the end that comes first. */
  for (int k = 0; k <= n_steps; k++)
    {
      double j = least + stride * (tail == GF_TAIL_LOWER ? k : n_steps - k);

      if (stride > 1 || weight < DBL_MIN)
        weight = exp (gf_poisson_log_density (j, mean));
      else
        weight *= tail == GF_TAIL_LOWER ? mean / j : (j + 1) / mean;
      sum += weigh_tail (weight, y / scale, j * series.alpha, tail, sum);
    }
  return fmin (stride * sum + (tail == GF_TAIL_LOWER ? exp (-mean) : 0), 1);
}

static double
draw (gsl_rng *rng, const GfOutcome *outcome)
{
  double n = gf_family_poisson.draw (rng, &(GfOutcome){ get_n_amounts (outcome->mu, outcome) });
  double alpha = (2 - outcome->shapes[0]) / (outcome->shapes[0] - 1);

  return n > 0 ? fmax (gsl_ran_gamma (rng, n * alpha, get_amount_scale (outcome)), 1e-100) : 0;
}

const GfFamily gf_family_tweedie = {
  .id = "tweedie",
  .title = N_ ("Tweedie"),
  .suits = N_ ("Amounts that are often exactly 0, such as rainfall, catches or claims"),
  .regression = N_ ("Tweedie regression"),
  .mean_ratio = N_ ("Ratio of means"),
  .own_title = N_ ("Phi"),
  .own_id = "phi",
  .shapes = { &(const GfShape){
      .id = "power",
      .invert = invert_power,
      .at_limit = N_ ("The power is at the end of its range. Near 2, the Gamma family gives the "
                      "same fit; near 1, the values are multiples of one unit, as counts are."),
  } },
  .group = GF_GROUP_AMOUNTS,
  .parameters = gf_parameters_tweedie,
  .traits = GF_TRAIT_LIKELIHOOD | GF_TRAIT_ATOMS | GF_TRAIT_DISPERSION_MODEL,
  .links = (const GfLink *const[]){ &gf_link_log, NULL },
  .variance = get_variance,
  .deviance = get_deviance,
  .log_density = get_log_density,
  .tail = get_tail,
  .draw = draw,
  .kernel =
      &(const GfKernel){
          .support = GF_SUPPORT_NON_NEGATIVE,
          .reports_observed = TRUE,
          .derive = derive,
          .constant = get_constant,
          .guess_own = guess_phi,
      },
};
