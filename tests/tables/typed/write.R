# Writes the files beside it: Rscript write.R, with haven and tibble. The data are made up.
# answers.csv and eigenvalues.csv hold what R itself makes of them.
library(haven)
set.seed(15)
n <- 40
draw <- function(codes) sample(c(codes, sample(codes, n - length(codes), TRUE)))

codes <- data.frame(
  region = draw(c(1, 2, 3)), diploma = draw(1:4), music = draw(c(1, 2, 10)), vote = draw(1:2)
)
labels <- list(
  region = c("Sud" = 1, "Île-de-France" = 2, "Nord" = 3, "Outre-mer" = 4),
  diploma = c("Sans diplôme" = 1, "CAP" = 2, "Bac" = 3, "Études supérieures" = 4),
  music = c("Variétés" = 1, "Rock" = 2, "Opéra, chœurs" = 10),
  vote = c("Oui" = 1, "Non" = 2)
)
questions <- c(
  region = "Dans quelle région habitez-vous ?",
  diploma = "Quel est votre diplôme le plus élevé ?",
  music = "Quelle musique écoutez-vous <b>le plus</b> souvent, chez vous ou dehors ?",
  vote = "Avez-vous voté ?"
)
survey <- tibble::as_tibble(Map(labelled, lapply(codes, as.numeric), labels, questions))
factors <- droplevels(as.data.frame(as_factor(survey)))

write_sav(survey, "survey.sav")
write_sav(survey, "survey.zsav", compress = "zsav")
write_dta(survey, "survey.dta")
write_dta(survey, "survey_12.dta", version = 12)
saveRDS(survey, "survey.rds")
saveRDS(factors, "factors_bzip2.rds", compress = "bzip2")
saveRDS(factors, "factors_xz.rds", compress = "xz")
saveRDS(factors, "factors_plain.rds", compress = FALSE, version = 2)
save(factors, file = "factors_ascii.RData", ascii = TRUE)
write.csv(factors, "answers.csv", row.names = FALSE)

# What surveys hold besides tidy categories.
day <- as.Date("2024-02-28") + c(0:6, NA)
common <- tibble::tibble(
  left_right = labelled(c(0, 3, 5, 10, 7, 2, 99, 5), c(Left = 0, Right = 10, Refusal = 99)),
  age = labelled(c(18, 25, 99, 40, 89, 33, 61, 72), c("89 or older" = 89, Refused = 99)),
  job = labelled(c(1, 2, 3, 4, 1, 2, 3, 7), c(Worker = 1, Clerk = 2, Other = 3, Other = 4)),
  opinion = labelled(c(1, 2, 8, 1, 2, 8, 1, 2), c(Yes = 1, No = 2, "Don't know" = 8)),
  town = c("Brest", "", "Lille", "Brest", " ", "Nice", "Nice", "Lille"),
  day = day
)
spss <- tibble::add_column(
  common,
  income = labelled_spss(c(1200.5, -1, 900, -8, 3000, 9999, 0, 1500), c(Refused = -1),
                         na_values = 9999, na_range = c(-Inf, -1)),
  trust = labelled_spss(c(1, 2, 9, 2, 1, NA, 9, 1), c(Low = 1, High = 2, Silent = 9), na_values = 9),
  sex = labelled_spss(c("M", "F", "X", "F", "M", "M", "F", "F"), c(Man = "M", Woman = "F"),
                      na_values = "X"),
  size = ordered(c("S", "L", "M", "S", "L", "M", "S", "S"), c("S", "M", "L"))
)
write_sav(spss, "awkward.sav")
saveRDS(spss, "awkward.rds")
a <- tagged_na("a")
z <- tagged_na("z")
write_dta(tibble::add_column(
  common,
  income = labelled(c(1200.5, a, 900, z, 3000, NA, 0, 1500), c(Refused = a)),
  trust = labelled(c(1, 2, a, 2, 1, NA, z, 1), c(Low = 1, High = 2, Silent = a))
), "awkward.dta")

# A workspace as a course leaves it.
measures <- data.frame(matrix(round(rnorm(48), 2), 12, 4), row.names = month.name)
counts <- table(region = factors$region, diploma = factors$diploma)
three_way <- table(factors[c("region", "vote", "music")])
plain <- matrix(1:6, 3)
distances <- dist(measures)
parts <- list(first = measures[c(2, 5, 7), 1:2], note = "no table")
odd <- data.frame(id = 1:3, yes = c(TRUE, NA, FALSE), gap = addNA(factor(c("b", NA, "a"))))
odd$at <- as.POSIXct("2024-07-01 12:30", tz = "Europe/Paris") + 0:2
odd$scaled <- scale(1:3)
odd$pair <- cbind(x = 1:3, y = 4:6)
odd$nested <- list(1, 2:3, "a")
odd$latin <- iconv(c("été", "œuf", "été"), "UTF-8", "CP1252")
double <- function(x) 2 * x
model <- lm(X1 ~ X2, measures)
save(counts, measures, three_way, plain, distances, parts, odd, double, model, n,
     file = "workspace.RData")
saveRDS(1:3, "vector.rds")
saveRDS(data.frame(a = 1:2e9), "endless.rds")
write.csv(measures, "measures.csv")

ca <- function(x) {
  p <- x / sum(x)
  expected <- outer(rowSums(p), colSums(p))
  svd((p - expected) / sqrt(expected))$d^2
}
indicators <- do.call(cbind, lapply(factors, function(f) outer(f, levels(f), "==")))
write.csv(data.frame(
  mca = ca(indicators)[1:2], ca = ca(unclass(counts))[1:2], pca = eigen(cor(measures))$values[1:2]
), "eigenvalues.csv", row.names = FALSE)

data(HairEyeColor)
flat <- ftable(HairEyeColor, row.vars = c("Sex", "Hair"))
unanswered <- table(a = c("x", NA, "y", "x"), b = c("u", "v", NA, "u"), useNA = "ifany")
save(flat, unanswered, HairEyeColor, file = "tables.RData")
