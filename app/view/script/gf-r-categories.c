/* Responses with levels, and the classical tests of counts, in R. */
#include "assess/categories/gf-category-tests.h"
#include "assess/categories/gf-cross-table.h"
#include "base/gf-format.h"
#include "model/spec/gf-random-term.h"
#include "view/script/gf-script-private.h"

#define CLM(more)                                                                                  \
  {                                                                                                \
    .package = "ordinal", .call = "ordinal::clm({formula}" more ", link = \"{link}\"",             \
    .control = "control = ordinal::clm.control(gradTol = 1e-9)", .table = "ordinal_table({fit})"   \
  }

#define CLMM(more)                                                                                 \
  {                                                                                                \
    .form = GF_R_GROUPED, .package = "ordinal",                                                    \
    .call = "ordinal::clmm({formula}, link = \"{link}\"" more, .table = "ordinal_table({fit})"     \
  }

static const GfRRecipe proportional = CLM (""), freed = CLM (", nominal = ~ {threshold}");
static const GfRRecipe quadrature = CLMM (", nAGQ = 25"), laplace = CLMM ("");

static const GfRRecipe multinomial = {
  .package = "nnet",
  .call = "nnet::multinom({formula}",
  .control = "Hess = TRUE, trace = FALSE, reltol = 1e-15, maxit = 10000, MaxNWts = 1e5",
  .table = "cbind(c(t(coef({fit}))), sqrt(diag(vcov({fit}))))",
};

static const GfRRecipe given = {
  .call = "given_shares({formula}{shares}",
  .table = "cbind({fit}$shares, NA)",
  .loglik = "{fit}$loglik",
};

const GfRRecipe *
gf_r_categories_find_recipe (const GfFit *fit)
{
  const GfSpec *spec = gf_fit_get_spec (fit);
  const GfFormula *own = spec->parts[GF_PART_THRESHOLD];
  gboolean frees = own != NULL && own->terms->len > 0;

  if (gf_fit_get_response (fit)->shares != NULL)
    return &given;
  if (!gf_fit_has (fit, GF_TRAIT_ORDERED))
    return &multinomial;
  if (spec->random->len == 0)
    return frees ? &freed : &proportional;
  return frees ? NULL : gf_spec_has_one_intercept (spec) ? &quadrature : &laplace;
}

char *
gf_r_dup_shares (const GfFit *fit)
{
  const GfResponse *response = gf_fit_get_response (fit);
  GString *out = g_string_new (NULL);

  for (guint k = 0; response->shares != NULL && k < response->n_levels; k++)
    g_string_append_printf (out, "%s%s%s", k == 0 ? ",\n    shares = c(" : ", ",
                            gf_format_exact (response->shares[k]).text,
                            k + 1 == response->n_levels ? ")" : "");
  return g_string_free (out, FALSE);
}

const char *
gf_r_find_test_of_counts (const GfFit *fit)
{
  if (gf_fit_has_cross_table (fit))
    return "cross_table({formula}";
  return gf_fit_is_of_shares (fit) && gf_fit_get_response (fit)->shares == NULL
             ? "given_shares({formula}"
             : NULL;
}

/* clm () adds a freed effect to the threshold, where Goodfit takes it away. */
static const char ordinal_table[] =
    "ordinal_table <- function(fit) {\n"
    "  table <- coef(summary(fit))\n"
    "  own <- matrix(seq_along(fit$alpha), length(fit$y.levels) - 1)\n"
    "  table[own[, -1], 1] <- -table[own[, -1], 1]\n"
    "  table <- table[c(seq_len(nrow(table))[-own], t(own[, -1]), own[, 1]), , drop = FALSE]\n"
    "  table[!is.na(table[, 1]), , drop = FALSE]\n"
    "}\n";

static const char given_shares[] =
    "given_shares <- function(formula, shares = NULL, data) {\n"
    "  counts <- c(table(model.frame(formula, data)[[1]]))\n"
    "  if (is.null(shares)) shares <- rep(1 / length(counts), length(counts))\n"
    "  expected <- sum(counts) * shares\n"
    "  print(chisq.test(counts, p = shares, simulate.p.value = min(expected) < 5, B = 1e5))\n"
    "  g <- 2 * sum((counts * log(counts / expected))[counts > 0])\n"
    "  print(c(G = g, p = pchisq(g, length(counts) - 1, lower.tail = FALSE)))\n"
    "  list(shares = setNames(shares, names(counts)), loglik = sum(counts * log(shares)))\n"
    "}\n";

static const char cross_table[] =
    "cross_table <- function(formula, data) {\n"
    "  frame <- model.frame(formula, data)\n"
    "  y <- frame[[1]]\n"
    "  counts <- if (is.matrix(y)) rowsum(y, frame[[2]]) else table(frame[[2]], y)\n"
    "  expected <- outer(rowSums(counts), colSums(counts)) / sum(counts)\n"
    "  sparse <- min(expected) < 1 || mean(expected < 5) > 0.2\n"
    "  test <- chisq.test(counts, correct = FALSE, simulate.p.value = sparse, B = 1e5)\n"
    "  print(counts)\n"
    "  print(test)\n"
    "  print(test$stdres)\n"
    "  print(c(cramers_v = sqrt(test$statistic[[1]] / sum(counts) / (min(dim(counts)) - 1))))\n"
    "  if (all(dim(counts) == 2)) print(fisher.test(counts))\n"
    "}\n";

void
gf_r_write_category_functions (const char *body, GString *out)
{
  const char *const functions[] = { ordinal_table, given_shares, cross_table };

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    {
      g_autofree char *call =
          g_strdup_printf ("%.*s(", (int) strcspn (functions[i], " "), functions[i]);

      if (strstr (body, call) != NULL)
        g_string_append (g_string_append_c (out, '\n'), functions[i]);
    }
}
