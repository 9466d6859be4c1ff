/* How R fits a response with no predictors: by optim () on its density. */
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"
#include "view/script/gf-script-private.h"

#include <math.h>

/* In y and the parameters' usual names. */
typedef struct
{
  const char *family, *log_density;
  const char *cumulative; /* NULL for counts, and where R has none. */
} Density;

#define OF_R(family, name, arguments)                                                              \
  {                                                                                                \
    family, "d" name "(y, " arguments ", log = TRUE)", "p" name "(y, " arguments ")"               \
  }

static const Density densities[] = {
  OF_R ("gaussian", "norm", "mean, sd"),
  OF_R ("lognormal", "lnorm", "meanlog, sdlog"),
  OF_R ("gamma", "gamma", "shape, rate"),
  OF_R ("weibull", "weibull", "shape, scale"),
  OF_R ("exponential", "exp", "rate"),
  OF_R ("beta", "beta", "shape1, shape2"),
  { "loglogistic", "dlogis(log(y), log(scale), 1 / shape, log = TRUE) - log(y)",
    "plogis(log(y), log(scale), 1 / shape)" },
  { "gumbel", "(location - y) / scale - exp((location - y) / scale) - log(scale)",
    "exp(-exp((location - y) / scale))" },
  { "student", "dt((y - location) / scale, df, log = TRUE) - log(scale)",
    "pt((y - location) / scale, df)" },
  { "invgauss", "(log(shape / (2 * pi * y^3)) - shape * (y / mean - 1)^2 / y) / 2",
    "pnorm(sqrt(shape / y) * (y / mean - 1)) +\n"
    "      exp(2 * shape / mean + pnorm(-sqrt(shape / y) * (y / mean + 1), log.p = TRUE))" },
  { "binomial", "dbinom(y[, 1], rowSums(y), prob, log = TRUE)" },
  { "betabinomial", "lchoose(rowSums(y), y[, 1]) + lbeta(y[, 1] + shape1, y[, 2] + shape2) -\n"
                    "      lbeta(shape1, shape2)" },
  { "poisson", "dpois(y, lambda, log = TRUE)" },
  { "negbin", "dnbinom(y, size, mu = mu, log = TRUE)" },
  { "zip", "log(zero * (y == 0) + (1 - zero) * dpois(y, lambda))" },
  { "zinb", "log(zero * (y == 0) + (1 - zero) * dnbinom(y, size, mu = mu))" },
  { "hurdle", "log(ifelse(y == 0, zero,\n"
              "      (1 - zero) * dnbinom(y, size, mu = mu) / (1 - dnbinom(0, size, mu = mu))))" },
};

const GfRRecipe gf_r_held_recipe = { .call = "distribution({formula}{distribution}",
                                     .table = "{fit}$table",
                                     .loglik = "{fit}$loglik" };

const char gf_r_distribution[] =
    "distribution <- function(formula, density, cumulative = NULL, start, held, data) {\n"
    "  y <- eval(formula[[2]], data)\n"
    "  at <- function(what, b, y) eval(what, c(as.list(c(b, held)), list(y = y)))\n"
    "  loss <- function(b) suppressWarnings(-sum(at(density, b, y)))\n"
    "  b <- start[, 1]\n"
    "  names(b) <- rownames(start)\n"
    "  se <- start[, 2]\n"
    "  if (length(b) > 0) {\n"
    "    scaled <- function(z) loss(b + z * se)\n"
    "    best <- optim(0 * b, scaled, method = \"BFGS\", hessian = TRUE)\n"
    "    b <- b + best$par * se\n"
    "    se <- se * sqrt(diag(solve(best$hessian)))\n"
    "  }\n"
    "  table <- cbind(estimate = c(b, held), se = c(se, held * NA))\n"
    "  cat(\"\\n\")\n"
    "  print(table, digits = 6)\n"
    "  if (!is.null(cumulative)) {\n"
    "    u <- at(cumulative, b, sort(y))\n"
    "    n <- length(u)\n"
    "    print(c(anderson_darling = -n - mean((2 * seq_len(n) - 1) * (log(u) + log1p(-rev(u)))),\n"
    "            kolmogorov_smirnov = max(seq_len(n) / n - u, u - (seq_len(n) - 1) / n)))\n"
    "  }\n"
    "  invisible(list(table = table, loglik = -loss(b)))\n"
    "}\n";

static const Density *
find_density (const GfFit *fit)
{
  if (!gf_fit_is_distribution (fit) || !gf_fit_has (fit, GF_TRAIT_NUMBERS)
      || !gf_fit_is (fit, GF_FIT_CONVERGED)
      || gf_fit_is (fit, GF_FIT_PERFECT | GF_FIT_SEPARATED | GF_FIT_BOUNDARY))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (densities); i++)
    if (g_str_equal (densities[i].family, gf_fit_get_spec (fit)->family->id))
      return &densities[i];
  return NULL;
}

gboolean
gf_r_has_distribution (const GfFit *fit)
{
  return find_density (fit) != NULL;
}

char *
gf_r_dup_distribution (const GfFit *fit)
{
  const Density *density = find_density (fit);
  g_autoptr (GfDistribution) distribution =
      density != NULL ? gf_distribution_new (fit, 0.5, NULL, NULL) : NULL;
  g_autoptr (GString) start = g_string_new (NULL);
  g_autoptr (GString) held = g_string_new (NULL);

  if (distribution == NULL)
    return g_strdup ("");
  gf_distribution_use_wald (distribution);
  for (const GfFamilyParameter *each = gf_fit_get_spec (fit)->family->parameters; each->id != NULL;
       each++)
    {
      GfCoefficient c = gf_distribution_get_parameter (distribution, each);

      if (isnan (c.se))
        g_string_append_printf (held, "%s%s = %s", held->len > 0 ? ", " : "", each->id,
                                gf_format_exact (c.estimate).text);
      else
        g_string_append_printf (start, ",\n      %s = c(%s, %s)", each->id,
                                gf_format_exact (c.estimate).text, gf_format_exact (c.se).text);
    }
  return g_strdup_printf (",\n    density = quote(%s),\n    cumulative = quote(%s),\n"
                          "    start = rbind(matrix(0, 0, 2)%s),\n    held = c(%s)",
                          density->log_density,
                          density->cumulative != NULL ? density->cumulative : "NULL", start->str,
                          held->str);
}
