# Prints the best times of R's readers and fitters as JSON, with a number that Goodfit must match.
# Arguments: the file, the family, the link, the terms, and the dispersion terms.
suppressMessages(library(data.table))
setDTthreads(0)
arguments <- as.list(setNames(commandArgs(TRUE), c("file", "family", "link", "terms", "spread")))

best <- function(job) {
  once <- function() {
    start <- Sys.time()
    result <<- job()
    as.numeric(Sys.time() - start, units = "secs")
  }
  first <- once()
  if (first > 2) first else min(first, once(), once())
}

read <- list(fread = best(function() fread(arguments$file, stringsAsFactors = TRUE)))
d <- na.omit(result)
formula <- formula(terms(as.formula(paste("y ~", sub(";.*", "", arguments$terms))), data = d))
family <- switch(arguments$family, gamma = "Gamma", arguments$family)
fit <- list()

if (grepl("ar1(", arguments$terms, fixed = TRUE)) {
  fit$nlme <- best(function() nlme::gls(formula, d, nlme::corAR1(form = ~ 1 | id), method = "ML"))
  check <- list(loglik = result$logLik)
} else if (startsWith(arguments$terms, "hill(")) {
  fit$minpack <- best(function() {
    minpack.lm::nlsLM(y ~ a + b * plogis(k * (x0 - m)), d, list(a = -4, b = 9, k = 1, m = 0.2))
  })
  check <- list(loglik = as.numeric(logLik(result)))
} else if ("id" %in% names(d)) {
  fit$lme4 <- best(function() {
    if (family == "gaussian") return(lme4::lmer(formula, d, REML = FALSE))
    lme4::glmer(formula, d, get(family), nAGQ = 9, control = lme4::glmerControl("bobyqa"))
  })
  check <- list(loglik = as.numeric(logLik(result)))
} else if (family == "ordinal") {
  fit$clm <- best(function() ordinal::clm(update(formula, ordered(y) ~ .), data = d))
  check <- list(loglik = result$logLik)
} else if (family == "multinomial") {
  fit$nnet <- best(function() nnet::multinom(update(formula, factor(y) ~ .), d, trace = FALSE))
  check <- list(loglik = -result$value)
} else if (family == "beta") {
  both <- as.formula(paste(paste(deparse(formula), collapse = ""), "|", arguments$spread))
  fit$betareg <- best(function() betareg::betareg(both, d))
  check <- list(loglik = result$loglik)
} else if (family %in% c("zip", "zinb")) {
  both <- as.formula(paste(paste(deparse(formula), collapse = ""), "| 1"))
  counts <- c(zip = "poisson", zinb = "negbin")[[family]]
  fit$pscl <- best(function() pscl::zeroinfl(both, d, dist = counts))
  if (exists("fastglm_zi", asNamespace("fastglm"))) {
    fit$fastglm <- best(function() fastglm::fastglm_zi(both, data = d, dist = counts))
  }
  check <- list(loglik = result$loglik)
} else if (family == "negbin") {
  x <- model.matrix(formula, d)
  fit$fastglm <- best(function() fastglm::fastglm_nb(x, d$y, method = 2))
  check <- list(deviance = result$deviance)
} else {
  x <- model.matrix(formula, d)
  family <- get(family)(arguments$link)
  factors <- names(Filter(is.factor, d))
  if (length(factors) > 0 && arguments$terms == ".") {
    fixest::setFixest_nthreads(0)
    numbers <- paste(setdiff(names(d), c(factors, "y")), collapse = "+")
    absorbed <- as.formula(paste("y ~", numbers, "|", paste(factors, collapse = "+")))
    fit$fixest <- best(function() fixest::feglm(absorbed, d, family = family, notes = FALSE))
  }
  fit$speedglm <- best(function() speedglm::speedglm.wfit(d$y, x, family = family))
  fit$fastglm <- best(function() fastglm::fastglm(x, d$y, family = family, method = 2))
  check <- list(deviance = result$deviance)
}
cat(jsonlite::toJSON(list(read = read, fit = fit, check = check), auto_unbox = TRUE, digits = NA))
