# Writes ade4.json: what ade4 and R's varimax give on the example tables, so that tests need no R.
# From the root of the repository: Rscript tests/reference/ade4.R

library(ade4)
invisible(Sys.setlocale("LC_COLLATE", "C"))  # levels then sort as they do in Python

example <- function(name) {
  path <- file.path("facto_widgets", "datasets", paste0(name, ".csv"))
  read.csv(path, row.names = 1, check.names = FALSE, stringsAsFactors = TRUE)
}
top <- function(table) unname(as.matrix(table)[1:5, 1:2])
wine <- example("wine")
tea <- example("tea")
words <- example("children")[1:14, ]

# Each parent has classes, explanatory variables, and numbers for a second table.
parents <- list(
  pca = list(dudi.pca(wine[3:17], scannf = FALSE), wine$Soil, wine[c(1, 18:20)], wine[18:29]),
  weighted = list(
    dudi.pca(wine[3:17], row.w = prop.table(1 + 0:20 %% 4), scale = FALSE, scannf = FALSE),
    wine$Soil, wine[c(1, 18:20)], wine[18:29]
  ),
  ca = list(dudi.coa(words[1:5], scannf = FALSE), factor(0:13 %% 3), words[6:8], words[6:8]),
  mca = list(
    dudi.acm(tea[1:18], scannf = FALSE), tea$SPC, tea[c("age", "sex", "SPC")],
    data.frame(tea$age, (1:300 * 7) %% 11, as.integer(tea$frequency))
  )
)
results <- lapply(parents, function(given) {
  x <- given[[1]]
  by <- setNames(given[[3]], make.names(names(given[[3]])))
  between <- bca(x, given[[2]], scannf = FALSE)
  within <- wca(x, given[[2]], scannf = FALSE)
  fitted <- pcaiv(x, by, scannf = FALSE)
  left <- pcaivortho(x, by, scannf = FALSE)
  both <- coinertia(x, dudi.pca(given[[4]], row.w = x$lw, scannf = FALSE), scannf = FALSE)
  kept <- function(z, rows, ...) list(eigenvalues = z$eig, rows = top(rows), columns = top(z$co), ...)
  list(
    between = kept(between, between$ls, share = between$ratio),
    within = kept(within, within$li, share = within$ratio),
    constrain = kept(fitted, fitted$ls, share = sum(fitted$eig) / sum(x$eig), fitted = top(fitted$li)),
    residuals = kept(left, left$li, share = sum(left$eig) / sum(x$eig)),
    coinertia = list(eigenvalues = both$eig, first = top(both$mX), second = top(both$mY), share = both$RV)
  )
})
turned <- function(x) unname(unclass(varimax(as.matrix(x$co), eps = 1e-16)$loadings))
results$varimax <- list(
  pca2 = turned(dudi.pca(wine[3:17], scannf = FALSE, nf = 2)),
  pca4 = turned(dudi.pca(wine[3:17], scannf = FALSE, nf = 4)),
  mca3 = turned(dudi.acm(tea[1:18], scannf = FALSE, nf = 3))
)
writeLines(jsonlite::toJSON(results, digits = I(10), auto_unbox = TRUE), "tests/reference/ade4.json")
