# Writes missmda.json: what missMDA gives on the example tables with gaps, so that tests need no R.
# From the root of the repository: Rscript tests/reference/missmda.R

library(missMDA)
library(FactoMineR)
invisible(Sys.setlocale("LC_COLLATE", "C"))  # levels then sort as they do in Python

example <- function(name, columns) {
  path <- file.path("facto_widgets", "datasets", paste0(name, ".csv"))
  table <- read.csv(path, row.names = 1, check.names = FALSE, stringsAsFactors = TRUE)[columns]
  # About one cell in nine, by a rule that Python can follow.
  table[outer(seq_len(nrow(table)), seq_along(table), function(i, j) (17 * i + 31 * j + 7 * i * j) %% 97 < 11)] <- NA
  table
}
uneven <- function(n) 1 + (seq_len(n) - 1) %% 4
exactly <- function(impute, ...) impute(..., threshold = 1e-14, maxiter = 1e5)
kept <- function(result, filled) list(
  eigenvalues = unname(result$eig[1:4, 1]),
  rows = unname(result$ind$coord[1:6, 1:2]),
  filled = unname(as.matrix(filled)[1:6, ])
)

decathlon <- example("decathlon", 1:10)
tea <- example("tea", c(1:6, 13:18))
wine <- example("wine", 1:29)
sizes <- c(2, 5, 3, 10, 9)

pca <- function(ncp, scale = TRUE, row.w = NULL) {
  filled <- exactly(imputePCA, decathlon, ncp = ncp, scale = scale, row.w = row.w)$completeObs
  kept(PCA(filled, scale.unit = scale, row.w = row.w, graph = FALSE), filled)
}
mca <- function(ncp, row.w = NULL) {
  filled <- exactly(imputeMCA, tea, ncp = ncp, row.w = row.w)$tab.disj
  kept(MCA(tea, tab.disj = filled, row.w = row.w, graph = FALSE), filled)
}
famd <- function(table) {
  filled <- exactly(imputeFAMD, table, ncp = 2)$tab.disj
  kept(FAMD(table, tab.disj = filled, graph = FALSE), filled)
}
mfa <- function(table, group, type) {
  filled <- exactly(imputeMFA, table, group = group, type = type, ncp = 2)
  kept(MFA(filled$completeObs, group = group, type = type, tab.comp = filled, graph = FALSE), filled$tab.disj)
}
# FactoMineR would balance a group of categories by its likeliest answers, not by their shares.
balanced <- function(parts) {
  coded <- lapply(parts, function(x) x / svd(x)$d[1])
  found <- svd(do.call(cbind, coded))
  list(eigenvalues = found$d[1:4]^2, rows = sqrt(nrow(found$u)) * found$u[1:6, 1:2] %*% diag(found$d[1:2]))
}
standard <- function(table, group, type, ncp) {
  filled <- exactly(imputeMFA, table, group = group, type = type, ncp = ncp)$tab.disj
  widths <- tapply(sapply(table, function(x) max(nlevels(x), 1)), rep(seq_along(group), group), sum)
  parts <- lapply(split(seq_len(ncol(filled)), rep(seq_along(group), widths)), function(j) as.matrix(filled[, j]))
  Map(function(x, kind) if (kind == "n") scale(x, scale = sqrt(colMeans(x))) else scale(x), parts, type)
}

results <- list(
  pca = pca(2), pca_unscaled = pca(3, scale = FALSE), pca_weighted = pca(2, row.w = uneven(41)),
  mca = mca(3), mca_weighted = mca(2, row.w = uneven(300)),
  famd = famd(wine[1:12]),
  mfa = mfa(wine[-(1:2)], sizes[-1], c("s", "c", "s", "s")),
  mfa_mixed = balanced(standard(wine, sizes, c("n", "s", "s", "s", "s"), 2))
)
writeLines(jsonlite::toJSON(results, digits = I(8)), "tests/reference/missmda.json")
