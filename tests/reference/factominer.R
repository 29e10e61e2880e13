# Writes factominer.json: what FactoMineR gives on the example tables, so that tests need no R.
# From the root of the repository: Rscript tests/reference/factominer.R
#
# A key such as "rows.active.cos2" names a cloud, its points and a table of facto_widgets.
# Clouds are cut to their first lines and axes, and are matched by position.

library(FactoMineR)
invisible(Sys.setlocale("LC_COLLATE", "C"))  # levels then sort as they do in Python

AXES <- 3
ROWS <- 5

example <- function(name) {
  path <- file.path("facto_widgets", "datasets", paste0(name, ".csv"))
  read.csv(path, row.names = 1, check.names = FALSE, stringsAsFactors = TRUE)
}
uneven <- function(n) 1 + (seq_len(n) - 1) %% 4
survey <- function(n) uneven(n) / mean(uneven(n))  # FactoMineR reads weights as counts
lines <- function(x, count = 12) {
  x <- as.matrix(x)
  unname(x[seq_len(min(count, nrow(x))), seq_len(min(AXES, ncol(x))), drop = FALSE])
}

TABLES <- c(coord = "coordinates", contrib = "contributions", cos2 = "cos2", dist = "distance",
            cor = "correlations", v.test = "v_tests")
cloud <- function(key, result, parts = intersect(names(TABLES), names(result)),
                  count = if (startsWith(key, "rows")) ROWS else 12) {
  found <- lapply(parts, function(part) lines(result[[part]], count))
  setNames(found, sprintf("%s.%s", key, TABLES[parts]))
}
eigenvalues <- function(result) list(eigenvalues = unname(head(result$eig[, 1:2], 10)))

decathlon <- example("decathlon")
children <- example("children")
tea <- example("tea")
wine <- example("wine")
mortality <- example("mortality")

pca <- function(...) {
  r <- PCA(decathlon, quanti.sup = 11:12, quali.sup = 13, graph = FALSE, ...)
  c(eigenvalues(r), cloud("rows.active", r$ind), cloud("rows.supplementary", r$ind.sup),
    cloud("variables.active", r$var), cloud("variables.supplementary", r$quanti.sup),
    cloud("categories.supplementary", r$quali.sup))
}

ca <- function() {
  r <- CA(children, row.sup = 15:18, col.sup = 6:8, graph = FALSE)
  c(eigenvalues(r), cloud("rows.active", r$row), cloud("rows.supplementary", r$row.sup),
    cloud("columns.active", r$col), cloud("columns.supplementary", r$col.sup))
}

mca <- function(...) {
  r <- MCA(tea, quanti.sup = 19, quali.sup = 20:36, graph = FALSE, ...)
  # With passive categories, FactoMineR's own eta2 leaves their part out.
  links <- if (is.null(r$call$excl)) list(links.active.coordinates = lines(r$var$eta2))
  c(eigenvalues(r), cloud("rows.active", r$ind), cloud("rows.supplementary", r$ind.sup),
    cloud("categories.active", r$var, count = 45), links,
    list(variables.supplementary.correlations = lines(r$quanti.sup$coord)),
    if (is.null(r$call$excl)) cloud("categories.supplementary", r$quali.sup))
}
level_number <- function(variable, level) {
  before <- tea[seq_len(match(variable, names(tea)) - 1)]
  sum(sapply(before, nlevels)) + match(level, levels(tea[[variable]]))
}

famd <- function(...) {
  r <- FAMD(wine[c(3:10, 1:2)], graph = FALSE, ...)
  c(eigenvalues(r), cloud("rows.active", r$ind), cloud("variables.active", r$quanti.var),
    cloud("categories.active", r$quali.var), cloud("links.active", r$var))
}

mfa <- function(data, ...) {
  r <- MFA(data, graph = FALSE, ...)
  c(eigenvalues(r), cloud("rows.active", r$ind), cloud("rows.supplementary", r$ind.sup),
    cloud("variables.active", r$quanti.var), cloud("variables.supplementary", r$quanti.var.sup),
    cloud("categories.active", r[["quali.var"]]), cloud("categories.supplementary", r$quali.var.sup),
    cloud("columns.active", r$freq),
    cloud("groups.active", r$group, c("coord", "contrib", "cos2")),
    if (!is.null(r$group$coord.sup)) list(groups.supplementary.coordinates = lines(r$group$coord.sup)),
    list(correlations = lines(r$group$correlation), lg = unname(r$group$Lg), rv = unname(r$group$RV),
         inertia_ratio = lines(r$inertia.ratio), within_inertia = lines(r$ind$within.inertia, ROWS),
         partial_rows = lines(r$ind$coord.partiel, 12),
         partial_axes = lines(r$partial.axes$cor, 2)),
    if (!is.null(r$quali.var)) list(partial_categories = lines(r$quali.var$coord.partiel, 12)))
}
WINE <- c(2, 5, 3, 10, 9, 2)

hmfa <- function() {
  r <- HMFA(wine, H = list(WINE, c(4, 2)), type = c("n", rep("s", 5)), graph = FALSE)
  c(eigenvalues(r), cloud("rows.active", r$ind, c("coord", "contrib")),
    cloud("variables.active", r$quanti.var, "cor"), cloud("categories.active", r$quali.var, "coord"),
    list(leaves = lines(r$group$coord[[1]]), parents = lines(r$group$coord[[2]]),
         first_leaf = lines(r$partial[[1]][, , 1], ROWS), first_parent = lines(r$partial[[2]][, , 1], ROWS)))
}

records <- function(table) {
  data.frame(name = rownames(table), table, row.names = NULL, check.names = FALSE)
}
strongest <- function(tables) lapply(tables, function(table) records(head(table, 8)))

descriptions <- function() {
  words <- children[1:14, 1:5]
  tree <- function(r, ...) HCPC(r, nb.clust = 3, consol = FALSE, graph = FALSE, ...)
  of_words <- tree(CA(words, ncp = Inf, graph = FALSE))
  of_levels <- tree(CA(words, ncp = Inf, graph = FALSE), cluster.CA = "columns", max = 4)
  of_tea <- tree(MCA(tea[1:18], ncp = 5, graph = FALSE))
  classes <- of_words$data.clust[rownames(words), "clust"]
  by_age <- catdes(tea[c(13:21, 23)], 10, proba = 1)
  weighted <- catdes(tea[c(13:21, 23)], 10, proba = 1, row.w = uneven(300))
  axis <- function(r) {
    found <- dimdesc(r, axes = 1:2, proba = 1)[[2]]
    list(variables = records(found$quanti), links = records(found$quali))
  }
  list(
    word_gains = of_words$call$t$inert.gain, word_classes = as.integer(classes),
    level_gains = of_levels$call$t$inert.gain, tea_gains = head(of_tea$call$t$inert.gain, 20),
    descfreq = strongest(descfreq(words, classes, proba = 1)),
    catdes = list(categories = strongest(by_age$category), numeric = strongest(by_age$quanti)),
    catdes_weighted = list(categories = strongest(weighted$category), numeric = strongest(weighted$quanti)),
    dimdesc_pca = axis(PCA(decathlon, quanti.sup = 11:12, quali.sup = 13, graph = FALSE)),
    dimdesc_mca = axis(MCA(tea[1:21], quanti.sup = 19, quali.sup = 20:21, graph = FALSE))
  )
}

reference <- list(
  version = as.character(packageVersion("FactoMineR")),
  analyses = list(
    pca = pca(ind.sup = 39:41),
    pca_unscaled = pca(ind.sup = 39:41, scale.unit = FALSE),
    pca_weighted = pca(row.w = survey(41), col.w = uneven(10)),
    pca_counts = pca(row.w = uneven(41)),
    ca = ca(),
    mca = mca(ind.sup = 298:300),
    mca_weighted = mca(row.w = survey(300)),
    mca_passive = mca(row.w = survey(300),
                      excl = c(level_number("How", "other"), level_number("price", "p_unknown"))),
    famd = famd(),
    famd_weighted = famd(row.w = survey(21)),
    mfa_wine = mfa(wine, group = WINE, type = c("n", rep("s", 5)), num.group.sup = c(1, 6)),
    mfa_wine_rows = mfa(wine[3:29], group = WINE[2:5], type = c("s", "c", "s", "c"), ind.sup = 20:21),
    mfa_wine_weighted = mfa(wine, group = WINE, type = c("n", rep("s", 5)), row.w = survey(21)),
    mfa_tea = mfa(tea[1:18], group = c(6, 6, 6), type = rep("n", 3)),
    mfa_mortality = mfa(mortality, group = c(9, 9), type = c("f", "f")),
    # With fewer axes, FactoMineR cuts a mixed group's eigenvalues, and so its distance.
    mfa_mixed = mfa(wine[1:20], group = c(7, 3, 10), type = c("m", "s", "s"), ncp = 10),
    hmfa = hmfa()
  ),
  descriptions = descriptions()
)
json <- jsonlite::toJSON(reference, digits = I(12), auto_unbox = TRUE)
writeLines(gsub(',"([a-z0-9_.]+)":([[{])', ',\n"\\1":\\2', json), "tests/reference/factominer.json")
