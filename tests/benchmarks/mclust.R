# Writes public tables to a folder, and prints Mclust's time and winner for each.
# Rscript mclust.R FOLDER [TABLE.csv...]
suppressMessages({library(mclust); library(MASS)})
arguments <- commandArgs(TRUE)
named <- function(name) get(data(list = name, package = "mclust"))
data(GvHD, Baudry_etal_2010_JCGS_examples, package = "mclust")

tables <- if (length(arguments) > 1) lapply(arguments[-1], read.csv) else list(
  chevron = named("chevron")[, 2:3], crabs = crabs[, 4:8], diabetes = named("diabetes")[, -1],
  ex4.1 = ex4.1, ex4.2 = ex4.2, faithful = faithful, galaxies = galaxies, GvHD.pos = GvHD.pos,
  iris = iris[, 1:4], quakes = quakes, thyroid = named("thyroid")[, -1], wreath = named("wreath"),
  acidity = named("acidity"), banknote = named("banknote")[, -1], cats = cats[, 2:3],
  cross = named("cross")[, 2:3], ex4.3 = ex4.3, ex4.4.1 = ex4.4.1, ex4.4.2 = ex4.4.2,
  geyser = geyser, GvHD.control = GvHD.control, Pima = Pima.te[, 2:7], SP500 = SP500,
  Test1D = Test1D, wdbc = named("wdbc")[, 3:12], airquality = na.omit(airquality)[, 1:4]
)
if (is.null(names(tables))) names(tables) <- basename(arguments[-1])
invisible(Mclust(women, verbose = FALSE))
for (name in names(tables)) {
  rows <- as.data.frame(tables[[name]])
  write.csv(rows, file.path(arguments[1], paste0(name, ".csv")), row.names = FALSE)
  set.seed(1)
  seconds <- system.time(fit <- Mclust(rows, verbose = FALSE))[["elapsed"]]
  cat(name, seconds, fit$modelName, fit$G, format(-fit$bic, digits = 12), "\n")
}
