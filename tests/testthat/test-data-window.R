patients <- data.frame(mrn = c("a", "b", "c"), index = c("2020-03-01", "2020-03-01", "2020-06-15"), y = c(1, 0, 0))
notes <- data.frame(
  note_id = 1:7, mrn = c("a", "a", "a", "a", "b", "c", "z"),
  date = c("2020-01-30", "2020-01-31", "2020-03-01", "2020-03-02", "2020-03-02", "2020-06-01", "2020-06-01")
)
window_of <- function(labels = patients, dated = notes, before = 30, ...) {
  suppressMessages(window_notes(labels, dated, "mrn", "index", "date", before, ...))
}

test_that("the window has both its ends, and keeps a patient with no note", {
  expect_identical(window_of()$note_id, c("2", "3", NA, "6"))
  expect_identical(window_of(after = -1)$note_id, c("2", NA, "6"))
  expect_identical(window_of(before = Inf, after = 1)$note_id, as.character(1:6))

  mentions <- data.frame(doc_id = 1:7, cui = c("early", "C1", "C1", "late", "late", "C2", "C2"))
  expect_silent(data <- cui_data(mentions, window_of(), outcome = "y"))
  expect_identical(as.matrix(data$counts), matrix(c(2, 0, 0, 0, 0, 1), 3, dimnames = list(patients$mrn, c("C1", "C2"))))
  expect_identical(data$y, c(1L, 0L, 0L))
  expect_says(cui_data(mentions[-2, ], window_of(), outcome = "y"), "1 labelled document has no output")
  expect_identical(rownames(suppressMessages(cui_data(mentions[-6, ], window_of(), missing = "drop"))), c("a", "b"))
})

test_that("no note after the index date is kept, however the dates are written", {
  withr::local_seed(1)
  index <- as.POSIXct("2020-03-01", "America/New_York") + 60 * sample(1e5, 50)
  labels <- data.frame(mrn = 1:50, index)
  dated <- data.frame(note_id = 1:2000, mrn = 1:50, date = index + 60 * sample(-2000:2000, 2000))
  expected <- dated$note_id[dated$date <= index & format(dated$date, "%H%M") != "0000"]
  kept <- function(labels, dated) sort(as.integer(window_of(labels, dated)$note_id))
  expect_true(all(expected %in% kept(labels, dated)) && all(kept(labels, dated) %in% which(dated$date <= index)))
  as_text <- function(times, format) withr::with_locale(c(LC_TIME = "C"), format(times, format))
  for (format in c("%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d%b%Y:%H:%M:%S")) {
    expect_identical(kept(labels, transform(dated, date = as_text(date, format))), kept(labels, dated))
  }
  expect_says(kept(labels, transform(dated, date = as.POSIXct(as_text(date, "%F %T"), "UTC"))), "one time zone")
  for (zone in c(" -0500 EST", " Eastern Time")) {
    zoned <- function(times) paste0(as_text(times, "%F %T"), zone)
    expect_identical(
      kept(transform(labels, index = zoned(index)), transform(dated, date = zoned(date))), kept(labels, dated)
    )
  }
  spaced <- sub("([AP])M", "\\L\\1. m.", as_text(dated$date, "%F %I:%M %p"), perl = TRUE)
  expect_identical(kept(labels, transform(dated, date = spaced)), kept(labels, dated))
  # A note of the index day with no time could be later.
  days <- transform(dated, date = as.Date(as_text(date, "%F")))
  expect_identical(kept(labels, days), which(days$date < as.Date(as_text(index, "%F"))))
})

test_that("files give the same window, and what is unclear is refused", {
  folder <- local_files(
    labels.csv = c(
      "MRN;Index;y", paste(patients$mrn, c("1 Mar 2020", "1 Mar 2020", "15 Jun 2020"), patients$y, sep = ";")
    ),
    notes.csv = c("note_id,mrn,date,text", do.call(paste, c(notes, "\"Some, text\"", sep = ",")))
  )
  expect_identical(
    window_of(file.path(folder, "labels.csv"), file.path(folder, "notes.csv"))$note_id, window_of()$note_id
  )
  expect_says(window_of(transform(patients, index = "01/03/2020")), "day or month first")
  expect_says(window_of(transform(patients, index = 43891)), "numbers, not dates")
  expect_says(
    window_of(dated = transform(notes, date = replace(date, 4, ""))), "missing for 1 row of `notes`, first row 4"
  )
  expect_says(window_of(patients[c(1, 1), ]), "one row a patient")
  expect_says(window_of(transform(patients, mrn = c("A", "b", "c"))), "upper and lower case")
  expect_says(window_of(transform(patients, index = "2010-01-01")), "No note is in")
  zoned <- transform(notes, date = paste0(date, "T10:00:00Z"))
  expect_says(window_of(transform(patients, index = paste(index, "09:00")), zoned), "one time zone")
})

test_that("what is done to a window afterwards is counted, or refused", {
  mentions <- data.frame(doc_id = 1:7, cui = "C1")
  data <- cui_data(mentions, window_of(), outcome = "y")
  expect_identical(cui_data(mentions, window_of()[1:3, ], outcome = "y")$flow[["labelled"]], 3L)
  expect_says(cui_data(mentions, rbind(window_of(), window_of(after = 1))), "take the window last")
  expect_says(cui_data(mentions, subset(window_of(), y < 2), "note_id", "y"), "came from `window_notes")
  later <- cui_data(mentions, window_of(after = 1), outcome = "y")
  expect_says(rbind(data[1, ], later[2, ]), "differ in `window_notes`")
  expect_says(predict(suppressMessages(refit("C1", data)), later), "30 and 1 days, but in training 30 and 0", "warning")
})

test_that("missing covariates get the training rows' mean or commonest level", {
  d <- logistic_example(n = 300)
  extra <- list(
    age = replace(as.character(20 + 1:300 %% 50), c(1:9, 290:300), ""), sex = c("f", "m", "m", NA)[1:300 %% 4 + 1]
  )
  expect_says(as_notes(d$x, d$y, extra, covariates = "age"), "impute = TRUE")
  data <- as_notes(d$x, d$y, extra, covariates = c("age", "sex"), impute = TRUE)
  model <- refit("C1", split_at(data, 1:200))
  frame <- data.frame(y = d$y, d$x, age = as.numeric(extra$age), sex = replace(extra$sex, is.na(extra$sex), "m"))
  frame$age[is.na(frame$age)] <- mean(frame$age[1:200], na.rm = TRUE)
  reference <- glm(y ~ C1 + age + sex, binomial, frame[1:200, ])
  expect_equal(unname(predict(model, data)), unname(predict(reference, frame)), tolerance = 1e-6)
  expect_s3_class(summary(data), "summary.cui_data")
  expect_match(toString(methods_text(quick_study(data))), "Missing values of age, sex were given")
})

test_that("a survival time is refused by name", {
  labels <- data.frame(doc_id = 1:4)
  labels$time <- structure(cbind(time = 1:4, status = 0:1), class = "Surv", type = "right")
  expect_says(cui_data(data.frame(doc_id = 1:4, cui = "C1"), labels, outcome = "time"), "`time` is a survival time")
})
