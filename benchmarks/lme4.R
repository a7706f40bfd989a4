# The mixed model that NeurIPS 2014 used, fitted by lme4.
#
#     Rscript lme4.R REVIEWS.csv SCORES.csv [REVIEWS.csv SCORES.csv ...]
#
# Reads reviewer,submission,score and writes submission,score,sd. For each pair of files it prints
# the CPU seconds that the fit and its variances took, without starting R, reading or writing.

suppressPackageStartupMessages(library(lme4))

files <- matrix(commandArgs(trailingOnly = TRUE), nrow = 2)
for (pair in seq_len(ncol(files))) {
  reviews <- read.csv(files[1, pair], colClasses = c(reviewer = "factor", submission = "factor"))
  spent <- system.time({
    model <- suppressMessages(lmer(score ~ (1 | submission) + (1 | reviewer), reviews))
    effects <- ranef(model, condVar = TRUE)$submission
  }, gcFirst = FALSE)
  scores <- data.frame(
    submission = rownames(effects),
    score = fixef(model)[[1]] + effects[[1]],
    sd = sqrt(attr(effects, "postVar")[1, 1, ])
  )
  write.csv(scores, files[2, pair], row.names = FALSE)
  cat(spent[["user.self"]] + spent[["sys.self"]], "\n", sep = "")
}
