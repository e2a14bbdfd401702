# Which words become which concepts. Every sentence is invented.

test_that("the longest term wins, and only whole words match", {
  expect_tags(
    terms_of(S = "suicide", A = "suicide attempt", P = "pain", B = "vitamin B12 deficiency", G = "BRCA"),
    "A suicide attempt, then suicide.", "A S", "Painting in Spain.", "", "Suicide. Attempt two.", "S",
    "suicide, attempt", "S", "vitamin B-12 deficiency", "B", "vitamin B1 deficiency", "", "BRCA1", "", "", ""
  )
})

test_that("spelling and form make no difference", {
  dictionary <- terms_of(
    M = "M\u00e9ni\u00e8re's disease", A = "anemia", T = "brain tumor", E = "pulmonary embolus", D = "type 2 diabetes",
    P = "post-traumatic stress", H = "hypertension", R = "rash", X = "alpha thalassemia", N = "spinal stenosis",
    K = "kidney failure", L = "enlarged liver", O = "Fever, NOS", Z = "Asthma (disorder)",
    C = "\u0411\u043e\u043b\u044c"
  )
  expect_tags(
    dictionary,
    "MENIERE DISEASE", "M", "Me\u0301nie\u0300re\u2019s disease", "M", "anaemia and anaemic", "A A", "Brain tumours",
    "T",
    "pulmonary emboli", "E", "Type II diabetes", "D", "diabetes type 2", "D", "type\u00a02\u00a0diabetic", "D",
    "posttraumatic stress", "P", "post traumatic stress", "P", "hypertensive", "H", "rashes", "R",
    "\u03b1-thalassaemia", "X", "spinal stenoses", "N", "renal failure", "K", "failure of the kidneys", "K",
    "enlargement of her liver", "L", "fever, asthma", "O Z", "\u0431\u043e\u043b\u044c", "C", "anti-hypertensive", ""
  )
})

test_that("words that only look alike stay apart", {
  dictionary <- terms_of(
    S = "left to right shunt", K = "pelvic kidney", C = "conduct disorder", D = "depression", A = "hepatitis A",
    H = "hepatitis", I = "Pain, Abdominal", U = "Abnormality of the uterus", W = "heart disease", X = "AIDS",
    F = "cardiac arrest", T = "type 1 diabetes"
  )
  expect_tags(
    dictionary,
    "right to left shunt", "", "renal pelvis", "", "conduction disorder", "", "depressed fracture", "",
    "Hepatitis B; hepatitis A", "H A", "nausea, pain, abdominal swelling", "", "Pain, abdominal.", "I",
    "abdominal pain", "I", "abnormal uterine bleeding", "", "lung disease heart sounds", "", "hearing aids", "",
    "to arrest the heart", "", "type 2 diabetes", "", "Type I diabetes", "T"
  )
})

test_that("a term runs across a line break, but not into a list", {
  dictionary <- terms_of(A = "suicide attempt", H = "hypertension", D = "diabetes 2", T = "diabetes type 2")
  expect_tags(
    dictionary,
    "a suicide\nattempt", "A", "a suicide  \r\n  attempt", "A", "suicide\n\nattempt", "", "hyper-\ntension", "H",
    "- suicide\n- attempt", "", "1. Diabetes\n2. Hypertension", "H", "diabetes 2 years ago", "",
    "diabetes type\n2. She is well.", "T"
  )
})

test_that("acronyms go by their case, as far as the note has any", {
  dictionary <- terms_of("OD", "ALL", "COLD", "HTN", "COPD", "TIA", "FAME", X = "MS", Y = "MS", G = "MG")
  expect_tags(
    dictionary,
    "She has ALL and had an OD.", "ALL OD", "All is well; a cold.", "", "Two TIAs.", "TIA", "Has htn and copd.",
    "HTN COPD",
    "Her fame grew; Tia came.", "", "ALL SYSTEMS CHECKED. COLD HANDS. HTN. TREATED FOR OD.", "HTN OD",
    "had a tia. all well. 75 mg od.", "TIA", "ASPIRIN 75 MG OD", "", "He has MS.", "", "Seen.\nALL: penicillin", "",
    "Reviewed ALL OTHER SYSTEMS today with the team.", "", "Has MG, takes 5 MG.", "",
    "Course:\n# OD: took pills", "OD"
  )
})

test_that("an abbreviation means what the note says it does", {
  dictionary <- terms_of(
    M = "major depressive disorder", X = "MDD", D = "myotonic dystrophy", O = "OD",
    G = "glucose dehydrogenase deficiency"
  )
  expect_tags(
    dictionary,
    "MDD is common. Major depressive disorder (MDD) recurs; MDD again.", "M M M M", "MDD alone.", "X",
    "The optical density (OD) rose. OD was high.", "", "Myotonic dystrophy (DM). DM worsened.", "D D D",
    "Glucose dehydrogenase (GD) deficiency.", "G", "Took tablets (OD).", "O"
  )
})

test_that("a shared word and a bare name are filled in", {
  dictionary <- terms_of(
    S = "suicidal ideation", H = "homicidal ideation", P = "paranoid ideation", A = "suicidal", C = "Crohn disease",
    F = "fever", K = "chest pain"
  )
  expect_tags(
    dictionary,
    "Denies suicidal or homicidal ideation.", "S:n H:n", "paranoid, suicidal and/or homicidal ideation", "P S H",
    "suicidal/homicidal ideation", "S H", "fever and chest pain", "F K", "She has Crohn's.", "C",
    "Seen at Dr. Crohn's.", "", "In Crohn's office.", ""
  )
})

test_that("numbers, quantities, headings and de-identification marks are never concepts", {
  dictionary <- terms_of("4", "5 mg", "mg", "4+", "name", "date", "hospital", "allergies", "disease", "the", "fever")
  expect_tags(
    dictionary,
    "4. Fever\n5. Give 5 mg for the disease", "fever", "Seen at [**Hospital 4**] by [**Last Name (un) 5**].", "",
    "Seen by <NAME> on [DATE], and **NAME[AAA BBB] on **DATE[Jan 4].", "", "Allergies: fever", "fever",
    "**Fever** [fever] in hospital", "fever fever hospital"
  )
})

test_that("an ambiguous term gives the best concept, all or none", {
  terms <- data.frame(
    cui = c("C1", "C2", "C3", "C3", "C4", "C5"), term = c("cold", "cold", "cold", "coryza", "colds", "chill"),
    preferred = c(FALSE, FALSE, FALSE, TRUE, TRUE, TRUE)
  )
  dictionary <- read_dictionary(terms)
  expect_identical(tags_of(c("cold", "colds"), dictionary), c("C3", "C4"))
  expect_identical(tags_of("cold", dictionary, ambiguous = "all"), "C3 C1 C2")
  expect_identical(tags_of("cold chill", dictionary, ambiguous = "none"), "C5")
  terms$preferred[2] <- TRUE
  expect_identical(tags_of("cold", read_dictionary(terms[6:1, ])), "C2")
  expect_identical(tags_of("cold", read_dictionary(list(data.frame(cui = "C9", term = "Cold"), terms))), "C9")
})

test_that("plain terms are found exactly where a regular expression finds them", {
  withr::local_seed(1)
  words <- paste0("zo", c(outer(letters[c(2, 4, 6, 7, 11)], c("ak", "ug", "ip"), paste0)))
  # One order for each set of words, and no word shared, so that longest is unambiguous.
  terms <- c(words[1:4], paste(words[1:3], words[5:7]), paste(words[1], words[5], words[8]))
  fillers <- c(words[9:15], "na\u00efve", "\U0001F600", "\u65e5\u672c", "\ufb01ne", "42")
  notes <- replicate(200, paste(sample(c(terms, fillers), 30, TRUE), sample(fillers, 30, TRUE), collapse = " "))
  found <- find_concepts(stats::setNames(notes, 1000 + 1:200), terms_of(terms), spans = TRUE)
  places <- gregexpr(paste0("\\b(", paste(rev(terms), collapse = "|"), ")\\b"), notes, perl = TRUE)
  expect_identical(found$start, as.integer(unlist(places)))
  expect_identical(as.character(found$cui), unlist(regmatches(notes, places)))
  expect_identical(substring(notes[as.integer(found$doc_id) - 1000], found$start, found$end), found$trigger)
})
