# Runs the README's example on the installed package: prints its output and redraws its figure.
#
#   Rscript tools/readme_example.R

readme <- readLines("README.md")
start <- which(readme == "library(cuiselect)")[1] - 1
end <- start + which(readme[-seq_len(start)] == "```")[1]
figure <- file.path(normalizePath("."), "man", "figures", "README-odds-ratios.png")

withr::with_tempdir({
  grDevices::png(figure, width = 7, height = 3.4, units = "in", res = 110)
  source(exprs = parse(text = readme[(start + 1):(end - 1)]), print.eval = TRUE)
  invisible(grDevices::dev.off())
})
