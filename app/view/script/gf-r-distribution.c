/* How R fits what none of its packages does, by optim () on the density: a response with no
 * predictors, and some regressions with bounds. */
#include "base/gf-format.h"
#include "model/fit/gf-distribution.h"
#include "view/script/gf-script-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* The step of the search in a parameter whose standard error is not at hand. */
#define PLAIN_STEP 0.1

/* In y and the parameters' usual names. */
typedef struct
{
  const char *family, *log_density;
  const char *cumulative; /* NULL for counts, and where R has none. */
  const char *parameters; /* From a regression's mu and own; NULL if it takes no bounds. */
} Density;

#define OF_R(family, name, arguments, parameters)                                                  \
  {                                                                                                \
    family, "d" name "(y, " arguments ", log = TRUE)", "p" name "(y, " arguments ")", parameters   \
  }

static const Density densities[] = {
  OF_R ("gaussian", "norm", "mean, sd", "mean = mu, sd = own"),
  OF_R ("lognormal", "lnorm", "meanlog, sdlog", "meanlog = log(mu), sdlog = own"),
  OF_R ("gamma", "gamma", "shape, rate", "shape = own, rate = own / mu"),
  OF_R ("weibull", "weibull", "shape, scale", "shape = own, scale = mu"),
  OF_R ("exponential", "exp", "rate", "rate = 1 / mu"),
  OF_R ("beta", "beta", "shape1, shape2", "shape1 = mu * own, shape2 = (1 - mu) * own"),
  { "loglogistic", "dlogis(log(y), log(scale), 1 / shape, log = TRUE) - log(y)",
    "plogis(log(y), log(scale), 1 / shape)", "shape = own, scale = mu" },
  { "gumbel", "(location - y) / scale - exp((location - y) / scale) - log(scale)",
    "exp(-exp((location - y) / scale))", "location = mu, scale = own" },
  { "student", "dt((y - location) / scale, df, log = TRUE) - log(scale)",
    "pt((y - location) / scale, df)", "location = mu, scale = own, df = further" },
  { "invgauss", "(log(shape / (2 * pi * y^3)) - shape * (y / mean - 1)^2 / y) / 2",
    "pnorm(sqrt(shape / y) * (y / mean - 1)) +\n"
    "      exp(2 * shape / mean + pnorm(-sqrt(shape / y) * (y / mean + 1), log.p = TRUE))",
    "mean = mu, shape = own" },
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

const GfRRecipe gf_r_likelihood_recipe = {
  .call = "by_likelihood(~ {terms}, ~ {dispersion}, \"{link}\"{likelihood}",
  .table = "{fit}$table",
  .loglik = "{fit}$loglik",
  .note =
      N_ ("None of R’s usual packages fits this model, so its likelihood is written out. The "
          "search starts from Goodfit’s estimates, and will leave them if they are not the best."),
};

const char gf_r_maximise[] =
    "maximise <- function(density, cumulative, y, ends, values, b, se,\n"
    "                     total = function(rows, b) sum(rows())) {\n"
    "  rows <- function(b, ...) {\n"
    "    at <- function(what, y) suppressWarnings(eval(what, c(values(b, ...), list(y = y))))\n"
    "    if (is.null(ends)) return(at(density, y))\n"
    "    below <- ifelse(is.na(ends[, 1]), 0, at(cumulative, ends[, 1]))\n"
    "    reached <- ifelse(is.na(ends[, 2]), 1, at(cumulative, ends[, 2]))\n"
    "    exact <- (ends[, 1] == ends[, 2]) %in% TRUE\n"
    "    ifelse(exact, at(density, ends[, 1]), log(reached - below))\n"
    "  }\n"
    "  loss <- function(b) -total(function(...) rows(b, ...), b)\n"
    "  if (length(b) > 0) {\n"
    "    best <- optim(0 * b, function(z) loss(b + z * se), method = \"BFGS\", hessian = TRUE)\n"
    "    b <- b + best$par * se\n"
    "    se <- se * sqrt(diag(solve(best$hessian)))\n"
    "  }\n"
    "  list(table = cbind(estimate = b, se = se), loglik = -loss(b))\n"
    "}\n";

const char gf_r_by_likelihood[] =
    "by_likelihood <- function(mean, spread, link, ends, density, cumulative, parameters, start,\n"
    "                          groups = list(), data) {\n"
    "  frames <- lapply(list(mean, spread), model.frame, data)\n"
    "  x <- lapply(frames, function(frame) model.matrix(terms(frame), frame))\n"
    "  part <- rep(1:3, c(sapply(x, ncol), 1))[seq_len(nrow(start))]\n"
    "  eta <- function(k, b) rowSums(cbind(x[[k]] %*% b[part == k], model.offset(frames[[k]])))\n"
    "  values <- function(b, shift = 0) eval(parameters, list(own = exp(eta(2, b)),\n"
    "    mu = make.link(link)$linkinv(eta(1, b) + shift), further = exp(b[part == 3])))\n"
    "  b <- start[, 1]\n"
    "  names(b) <- c(colnames(x[[1]]), paste(\"spread:\", colnames(x[[2]])), "
    "\"log(df)\")[seq_along(b)]\n"
    "  se <- start[, 2]\n"
    "  for (k in seq_along(groups)) {\n"
    "    g <- groups[[k]]\n"
    "    g$z <- do.call(cbind, lapply(g$effects, model.matrix, data))\n"
    "    g$groups <- Matrix::fac2sparse(interaction(model.frame(g$by, data), drop = TRUE))\n"
    "    g$l <- t(chol(matrix(g$covariance, ncol(g$z))))\n"
    "    free <- g$l != 0\n"
    "    b <- c(b, setNames(g$l[free], rep(paste(\"Cholesky factor\", k), sum(free))))\n"
    "    se <- c(se, sqrt(rowSums(g$l^2) / nrow(g$groups))[row(free)[free]])\n"
    "    part <- c(part, rep(3 + k, sum(free)))\n"
    "    groups[[k]] <- g\n"
    "  }\n"
    "  total <- function(rows, b) if (length(groups) == 0) sum(rows()) else laplace(rows, groups,\n"
    "    Map(function(g, k) replace(g$l, g$l != 0, b[part == 3 + k]), groups, seq_along(groups)))\n"
    "  maximise(density, cumulative, NULL, eval(ends, data), values, b, se, total)\n"
    "}\n";

const char gf_r_distribution[] =
    "distribution <- function(formula, density, cumulative, start, held, ends = NULL, data) {\n"
    "  y <- eval(formula[[2]], data)\n"
    "  values <- function(b) c(setNames(as.list(b), rownames(start)), as.list(held))\n"
    "  fit <- maximise(density, cumulative, y, eval(ends, data), values, start[, 1], start[, 2])\n"
    "  b <- values(fit$table[, 1])\n"
    "  fit$table <- cbind(estimate = unlist(b), se = c(fit$table[, 2], held * NA))\n"
    "  cat(\"\\n\")\n"
    "  print(fit$table, digits = 6)\n"
    "  if (!is.null(cumulative) && is.null(ends)) {\n"
    "    u <- eval(cumulative, c(b, list(y = sort(y))))\n"
    "    n <- length(u)\n"
    "    print(c(anderson_darling = -n - mean((2 * seq_len(n) - 1) * (log(u) + log1p(-rev(u)))),\n"
    "            kolmogorov_smirnov = max(seq_len(n) / n - u, u - (seq_len(n) - 1) / n)))\n"
    "  }\n"
    "  invisible(fit)\n"
    "}\n";

static const Density *
find_density (const GfFit *fit)
{
  if (!gf_fit_is (fit, GF_FIT_CONVERGED)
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
  return gf_fit_is_distribution (fit) && find_density (fit) != NULL;
}

gboolean
gf_r_has_likelihood (const GfFit *fit)
{
  const Density *density = find_density (fit);

  for (GfPart part = 0; part < GF_N_WRITTEN_PARTS; part++)
    {
      const GfDesign *design = gf_fit_get_design (fit, part);

      if (design != NULL && gf_design_get_rank (design) < gf_design_get_n_named (design))
        return FALSE;
    }
  return density != NULL && density->parameters != NULL && gf_fit_get_spec (fit)->weights == NULL
         && !gf_fit_get_spec (fit)->serial
         && gf_fit_has (fit, GF_TRAIT_TERMS | GF_TRAIT_LIKELIHOOD);
}

static void
write_start (GString *out, const char *name, double estimate, double step)
{
  g_string_append_printf (out, ",\n      %s%sc(%s, %s)", name, *name != '\0' ? " = " : "",
                          gf_format_exact (estimate).text, gf_format_exact (step).text);
}

char *
gf_r_dup_likelihood (GfRData *data, const GfFit *fit)
{
  const Density *density = find_density (fit);
  const GfFamily *family = gf_fit_get_spec (fit)->family;
  GfOutcome outcome = gf_fit_get_outcome (fit, 0);
  g_autofree char *ends = gf_r_dup_ends (data, fit);
  GString *out = g_string_new (NULL);

  g_string_printf (out,
                   ",\n    ends = quote(cbind(%s)),\n    density = quote(%s),\n"
                   "    cumulative = quote(%s),\n    parameters = quote(list(%s)),\n"
                   "    start = rbind(matrix(0, 0, 2)",
                   ends, density->log_density, density->cumulative, density->parameters);
  for (GfPart part = GF_PART_MEAN; part <= GF_PART_DISPERSION; part++)
    {
      g_autoptr (GArray) list = gf_fit_list_coefficients (fit, part, NULL, NULL, NULL);

      for (guint k = 0; k < list->len; k++)
        write_start (out, "", g_array_index (list, GfCoefficient, k).estimate,
                     g_array_index (list, GfCoefficient, k).se);
      if (part == GF_PART_DISPERSION && list->len == 0)
        write_start (out, "", log (outcome.own), PLAIN_STEP);
    }
  if (family->shapes[0] != NULL)
    write_start (out, "", log (outcome.shapes[0]), PLAIN_STEP);
  gf_r_write_groupings (data, fit, g_string_append_c (out, ')'));
  return g_string_free (out, FALSE);
}

char *
gf_r_dup_distribution (GfRData *data, const GfFit *fit)
{
  const Density *density = find_density (fit);
  g_autoptr (GfDistribution) distribution =
      gf_r_has_distribution (fit) ? gf_distribution_new (fit, 0.5, NULL, NULL) : NULL;
  g_autoptr (GString) start = g_string_new (NULL);
  g_autoptr (GString) held = g_string_new (NULL);
  g_autofree char *ends = NULL, *bounds = NULL;

  if (distribution == NULL)
    return g_strdup ("");
  if (gf_fit_has (fit, GF_TRAIT_CENSORED))
    bounds = g_strdup_printf (",\n    ends = quote(cbind(%s))", ends = gf_r_dup_ends (data, fit));
  gf_distribution_use_wald (distribution);
  for (const GfFamilyParameter *each = gf_fit_get_spec (fit)->family->parameters; each->id != NULL;
       each++)
    {
      GfCoefficient c = gf_distribution_get_parameter (distribution, each);

      if (isnan (c.se))
        g_string_append_printf (held, "%s%s = %s", held->len > 0 ? ", " : "", each->id,
                                gf_format_exact (c.estimate).text);
      else
        write_start (start, each->id, c.estimate, c.se);
    }
  return g_strdup_printf (",\n    density = quote(%s),\n    cumulative = quote(%s),\n"
                          "    start = rbind(matrix(0, 0, 2)%s),\n    held = c(%s)%s",
                          density->log_density,
                          density->cumulative != NULL ? density->cumulative : "NULL", start->str,
                          held->str, bounds != NULL ? bounds : "");
}
