# The wine data as spreadsheets save them and read.csv() reads them.

wine_lines <- function(data = wine, write = utils::write.csv) {
  utils::capture.output(write(data, row.names = FALSE, quote = FALSE))
}

read_saved <- function(lines, read = utils::read.csv, encoding = "UTF-8", eol = "\n", ...) {
  path <- withr::local_tempfile()
  writeBin(iconv(paste0(lines, eol, collapse = ""), "UTF-8", encoding, toRaw = TRUE)[[1L]], path)
  read(path, ...)
}

named_wine <- transform(wine, cultivar = c("Barolo", "Grignolino", "Barbera")[cultivar])
plain <- wine_lines(named_wine)
continental <- wine_lines(named_wine, utils::write.csv2)
accented <- sub("Barolo", "Bar\u00f2lo", plain)
clean <- read_saved(plain)

readable <- list(
  "semicolons, read as such" = read_saved(continental, utils::read.csv2),
  "Windows line ends" = read_saved(plain, eol = "\r\n"),
  "a byte-order mark" = read_saved(c(paste0("\ufeff", plain[1L]), plain[-1L])),
  "blank rows" = read_saved(c(append(plain, c("", strrep(",", 13L)), 50L), strrep(",", 13L))),
  "spaces around every cell" = read_saved(gsub(",", " , ", plain)),
  "accents" = read_saved(accented),
  "accents in Latin-1" = read_saved(accented, encoding = "latin1")
)
for (case in names(readable)) {
  test_each(promised_models, paste("gives the clean result with", case), function(fit) {
    data <- readable[[case]]
    scores <- scores_of(fit(cultivar ~ ., data), data)
    expect_identical(scores[!is.na(data[[1L]]), ], scores_of(fit(cultivar ~ ., clean), clean))
  })
}

unreadable <- list(
  "semicolons" = list(read_saved(gsub(",", ";", plain)), "read.csv2"),
  "a title row" = list(read_saved(c(paste0("Wines", strrep(",", 13L)), plain)), "`Wines`"),
  "tabs" = list(read_saved(gsub(",", "\t", plain)), "`sep`"),
  "decimal commas" = list(read_saved(continental, sep = ";"), "`alcohol`.*\"14,23\".*`dec`"),
  "a stray space" = list(read_saved(replace(plain, 9L, paste0(plain[9L], " "))), "\"Barolo \""),
  "n/a" = list(read_saved(replace(plain, 9L, sub("[^,]*", "n/a", plain[9L]))), "`alcohol`.*n/a")
)
for (case in names(unreadable)) {
  test_each(promised_readers, paste("names the cause with", case), function(read) {
    expect_refusal(read(cultivar ~ ., unreadable[[case]][[1L]]), unreadable[[case]][[2L]])
  })
}
