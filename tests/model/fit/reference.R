# Writes reference.tsv: what R and its packages estimate, converged tightly.
# Run it in this folder, with MASS, betareg, brglm2, lme4 and pscl installed.
tight <- glm.control(epsilon = 1e-14, maxit = 500)
lines <- character()
d <- NULL
file <- NULL

use <- function(name) {
  file <<- paste0(name, ".csv")
  d <<- read.csv(file.path("..", "..", "data", file), stringsAsFactors = TRUE)
}

put <- function(text, loglik, table, tolerance = 1e-6) {
  join <- function(x) paste(sprintf("%.10g", x), collapse = " ")
  fields <- c(file, text, tolerance, join(loglik), join(table[, 1]), join(table[, 2]))
  lines <<- c(lines, paste(fields, collapse = "\t"))
}

plain <- function(text, formula, family, start = NULL) {
  m <- glm(formula, family, d, control = tight, start = start)
  loglik <- logLik(m)
  if (m$family$family == "Gamma") {
    shape <- MASS::gamma.shape(m, eps.max = 1e-12, it.lim = 100)$alpha
    loglik <- sum(dgamma(m$y, shape, shape / fitted(m), log = TRUE))
  }
  put(text, loglik, coef(summary(m)))
}

use("birthwt")
for (link in c("logit", "probit", "cloglog", "cauchit")) {
  plain(sprintf("binomial(%s): low ~ lwt + race", link), low ~ lwt + race, binomial(link))
}
plain("binomial(log): low ~ race + smoke", low ~ race + smoke, binomial("log"), c(-1, 0, 0, 0))
plain("binomial(identity): low ~ race + smoke", low ~ race + smoke, binomial("identity"),
      c(0.3, 0, 0, 0))
m <- glm(low ~ lwt + ht, binomial, d, method = brglm2::brglmFit, type = "AS_mean", epsilon = 1e-12)
put("firth: low ~ lwt + ht", logLik(m), coef(summary(m)))

use("menarche")
plain("binomial: Menarche | trials(Total) ~ Age", cbind(Menarche, Total - Menarche) ~ Age, binomial)
plain("quasibinomial: Menarche | trials(Total) ~ Age", cbind(Menarche, Total - Menarche) ~ Age,
      quasibinomial)

use("mtcars")
plain("mpg ~ poly(hp, 3) + factor(cyl) * wt", mpg ~ poly(hp, 3, raw = TRUE) + factor(cyl) * wt,
      gaussian)
plain("mpg ~ ns(hp, 4)", mpg ~ splines::ns(hp, 4), gaussian)
plain("mpg ~ 0 + factor(gear) + factor(gear):wt", mpg ~ 0 + factor(gear) + factor(gear):wt,
      gaussian)
m <- lm(mpg ~ wt, d, weights = carb)
put("mpg | weights(carb) ~ wt", logLik(m), coef(summary(m)))
for (link in c("logit", "cloglog")) {
  m <- betareg::betareg(I(mpg / 40) ~ wt | hp, d, link = link, fstol = 1e-12)
  put(sprintf("beta(%s): I(mpg / 40) ~ wt ; dispersion ~ hp", link), logLik(m) - 32 * log(40),
      coef(summary(m))$mean)
}

use("trees")
for (link in c("log", "inverse", "identity")) {
  start <- c(make.link(link)$linkfun(30), 0)
  plain(sprintf("gamma(%s): Volume ~ Girth", link), Volume ~ Girth, Gamma(link), start)
  plain(sprintf("invgauss(%s): Volume ~ Height", link), Volume ~ Height, inverse.gaussian(link),
        start)
  plain(sprintf("gaussian(%s): Volume ~ Girth", link), Volume ~ Girth, gaussian(link))
}

use("quine")
for (link in c("log", "identity", "sqrt")) {
  plain(sprintf("poisson(%s): Days ~ Eth + Age", link), Days ~ Eth + Age, poisson(link),
        c(make.link(link)$linkfun(16), 0, 0, 0, 0))
}
plain("quasipoisson: Days ~ Age * Eth", Days ~ Age * Eth, quasipoisson)
m <- MASS::glm.nb(Days ~ Eth + Age, d, control = glm.control(1e-13, 200))
put("negbin: Days ~ Eth + Age", logLik(m), coef(summary(m)))

use("biochemists")
for (family in c("zip", "zinb")) {
  m <- pscl::zeroinfl(art ~ kid5 + ment | ment, d, reltol = 1e-15,
                      dist = c(zip = "poisson", zinb = "negbin")[[family]])
  put(paste0(family, ": art ~ kid5 + ment ; zero ~ ment"), logLik(m),
      coef(summary(m))$count[1:3, ], 1e-3)
}

use("sleepstudy")
m <- lme4::lmer(Reaction ~ Days + (1 | Subject), d, REML = FALSE)
put("Reaction ~ Days + (1 | Subject)", logLik(m), coef(summary(update(m, REML = TRUE))), 1e-5)

use("bacteria")
d$trt <- relevel(d$trt, "placebo")
m <- lme4::glmer(y ~ trt + week + (1 | ID), d, binomial, nAGQ = 25,
                 control = lme4::glmerControl("bobyqa"))
put("binomial: y ~ trt + week + (1 | ID)", logLik(m), coef(summary(m)), 1e-3)

writeLines(lines, "reference.tsv")
