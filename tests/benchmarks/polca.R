# Prints poLCA's time and log-likelihood with ten starts: Rscript polca.R TABLE.csv K
suppressMessages(library(poLCA))
arguments <- commandArgs(TRUE)
rows <- read.csv(arguments[1])
items <- as.formula(paste0("cbind(", paste(names(rows), collapse = ","), ") ~ 1"))
set.seed(1)
seconds <- system.time(fit <- poLCA(
  items, rows, as.integer(arguments[2]), nrep = 10, verbose = FALSE, calc.se = FALSE
))[["elapsed"]]
cat(seconds, format(fit$llik, digits = 12), "\n")
