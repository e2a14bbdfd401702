# Flags and sections. Every sentence is invented. In the tags, n is negated, o another person's, y hypothetical and
# h historical.
dictionary <- terms_of(
  F = "fever", C = "cough", D = "depression", O = "overdose", M = "migraine without aura", S = "suicide attempt"
)

test_that("negation runs to the end of its clause", {
  expect_tags(
    dictionary,
    "No fever, cough or depression.", "F:n C:n D:n", "No fever but a cough.", "F:n C", "No fever. Cough.", "F:n C",
    "No fever; cough.", "F:n C", "No fever, has a cough.", "F:n C", "She doesn't have a fever.", "F:n",
    "No evidence that he has depression.", "D:n", "No change in depression.", "D", "Overdose cannot be ruled out.", "O",
    "Migraine without aura and fever.", "M F", "Cough (not new) and fever.", "C F", "No fever per Dr. Ash or cough.",
    "F:n C:n",
    "No distress Psych: depression", "D", "Negative fever, negative cough.", "F:n C:n", "Culture negative fever.", "F",
    "Did not want to be here after all that time with depression.", "D", "NO FEVER OR COUGH.", "F:n C:n"
  )
})

test_that("a letter of another alphabet is not a space, whether or not char is signed", {
  expect_tags(dictionary, "No \u0416+ fever.", "F:n", "No K+ fever.", "F:n")
})

test_that("negation also runs backwards, and in forms", {
  expect_tags(
    dictionary,
    "Fever workup was negative for overdose.", "F O:n", "She was ruled out for overdose.", "O:n",
    "She has not noted any fever.", "F:n", "Overdose was ruled out.", "O:n",
    "Fever, cough and depression were denied.", "F:n C:n D:n",
    "Has a cough, fever was absent.", "C F:n", "Fever: no\nCough: yes", "F:n C", "Fever: denies\nDepression is severe",
    "F:n D",
    "Fever? No. Cough? Yes.", "F:n C", "Depression: denies overdose.", "D O:n", "(-) fever (+) cough", "F:n C",
    "[ ] fever\n[x] cough", "F:n C", "\u2610 Fever \u2612 Cough", "F:n C", "fever-free", "F:n",
    "Denies:\n- fever\n- cough\n\nDepression", "F:n C:n D", "Denies:\n1. Fever\n2. Cough\nHas depression.", "F:n C:n D"
  )
})

test_that("each field of a form has its own answer", {
  expect_tags(
    dictionary,
    "Depression - denies\nCough - yes", "D:n C", "Suicide attempt: No   Cough: Yes", "S:n C",
    "Fever: no cough: daily", "F:n C", "Sleep: no Cough: yes", "C", "fever-POS cough-NEG overdose-POS", "F C:n O",
    "Overdose: Patient denies", "O:n", "Overdose: denies current or past", "O:n", "Overdose: none known.", "O:n",
    "Overdoses:\nNone", "O:n", "Overdoses: 0", "O:n", "Overdose (Y/N): N", "O:n", "+fever, -cough", "F C:n",
    "Denies any current fever or cough.", "F:n C:n", "Chest: no fever or cough Mood: depression", "F:n C:n D",
    "Overdose: 0.5 g", "O"
  )
})

test_that("an event that did happen is not negated with what is said about it", {
  expect_tags(
    dictionary,
    "He does not remember the overdose.", "O", "This was not her first suicide attempt.", "S",
    "Denies depression with this overdose.", "D:n O", "No complications from overdose.", "O", "Denies the overdose.",
    "O:n",
    "No fever p/w overdose", "F:n O", "Unclear if the overdose was a suicide attempt.", "O S",
    "No pain in the chest or fever.", "F:n", "Non-compliance, depression and cough", "D C", "Not eating, depression",
    "D",
    "No fever, occasional cough", "F:n C", "Her mother died last year, leading to depression.", "D",
    "Her husband was at work during an overdose.", "O", "A single mother with depression.", "D",
    "Her father was diagnosed with depression.", "D:o", "She doesn\u0092t have a fever.", "F:n"
  )
})

test_that("a wrapped line goes on, and a short one ends", {
  long <- "On being asked by the admitting team about recent weeks she denied fever"
  expect_tags(
    dictionary,
    paste0(long, "\nor cough."), "F:n C:n", paste0(long, ",\r\ncough or\r\ndepression."), "F:n C:n D:n",
    toupper(paste0(long, "\nor cough.")), "F:n C:n", paste0(long, "\nCough persists."), "F:n C",
    "no fever\ncough", "F:n C", "She denies\ndepression.", "D:n", "EXAM:, No fever.,IMPRESSION:, Cough.", "F:n C"
  )
  withr::local_seed(1)
  sentences <- c("There was no sign of fever, cough or depression.", "She took an overdose after a suicide attempt.",
                 "Her mother has depression.", "Return if the cough comes back.")
  notes <- replicate(40, paste(sample(sentences, 12, TRUE), collapse = " "))
  wrapped <- mapply(function(note, width) paste(strwrap(note, width), collapse = "\n"), notes, 51:90, USE.NAMES = FALSE)
  expect_identical(tags_of(wrapped, dictionary), tags_of(notes, dictionary))
})

test_that("a relative's illness is not the patient's, but a relative's account is", {
  expect_tags(
    dictionary,
    "Her father died of an overdose.", "O:o", "A sister with depression.", "D:o", "Depression in her mother.", "D:o",
    "Family history of depression and overdose.", "D:oh O:oh", "Depression (mother).", "D:o",
    "Her mother reports a suicide attempt.", "S", "Found by her husband with an overdose.", "O",
    "Took her mother's tablets in a suicide attempt.", "S", "Her mother has depression and she took an overdose.",
    "D:o O",
    "Mother of two with depression.", "D", "Her husband left her last week, leading to an overdose.", "O"
  )
})

test_that("what might happen is hypothetical, and what did is historical", {
  expect_tags(
    dictionary,
    "Call if she has a fever or cough.", "F:y C:y", "Tablets as needed for fever.", "F:y", "At risk of overdose.",
    "O:y",
    "Admitted to rule out overdose.", "O:y", "Return for:\n- fever\n- cough", "F:y C:y",
    "H/o depression, presents with overdose.", "D:h O", "An overdose 3 years ago.", "O:h", "Overdose in 1998.", "O:h",
    "A two-day history of cough.", "C", "No history of overdose.", "O:nh", "A 40-year-old with fever.", "F"
  )
})

test_that("a section's flag ends with it", {
  expect_tags(
    dictionary,
    "Family History:\nDepression\nMother: overdose\nHospital Course:\nFever", "D:o O:o F",
    "FAMILY HISTORY\n\nDepression.\n\nShe took an overdose.", "D:o O", "FH: depression. Mood today: depression.",
    "D:o D",
    "Family history: depression. The patient took an overdose.", "D:o O", "PMH:\n1. Depression\n2. Cough", "D:h C:h",
    "FAMILY HISTORY:, Depression.,WOUND CARE:, Fever.", "D:o F", "History of Present Illness: fever", "F",
    "Family history: none\nSocial and family history: overdose", "O"
  )
})

note <- c(
  a = "Overdose.\nReview of Systems:\nLungs: cough\nPast Medical History: depression\nAssessment and Plan\nFever"
)

test_that("mentions name their section, and can be kept by it", {
  found <- find_concepts(note, dictionary)
  expect_identical(as.character(found$section), c(NA, "review_of_systems", "past_history", "assessment_plan"))
  kept <- find_concepts(c(note, b = "Cough."), dictionary, sections = "past_history")
  expect_identical(as.character(kept$cui), c("D", NA))
  expect_identical(tags_of(note, dictionary, sections = c(NA, "assessment_plan")), "O F")
  expect_error(find_concepts(note, dictionary, sections = "Past Medical History"), "past_history")
})

test_that("a cue still acts where its words are a concept", {
  umls <- terms_of(H = "history", M = "mother", N = "negative", F = "fever", X = "family history of cough")
  expect_tags(
    umls, "Negative for fever.", "N F:n", "Mother has fever.", "M F:o", "Family history of cough or fever", "X F:o"
  )
})

test_that("users' rules extend the built-in ones, or replace them", {
  cues <- data.frame(Phrase = "Sans|nil any?", Flag = "Negated", action = "forward")
  sections <- data.frame(phrase = "Ant\u00e9c\u00e9dents", section = "past", flag = "historical")
  texts <- c("Nil any fever. No cough.", "ANTECEDENTS: fever")
  expect_identical(tags_of(texts, dictionary, rules = tagger_rules(cues, sections)), c("F:n C:n", "F:h"))
  expect_identical(tags_of(texts, dictionary, rules = tagger_rules(cues, built_in = FALSE)), c("F:n C", "F"))
  files <- system.file("tagger", c("cues.csv", "sections.csv"), package = "cuiselect")
  expect_identical(tagger_rules(files[1], files[2], built_in = FALSE), tagger_rules())
  expect_error(tagger_rules(transform(cues, action = "before")), "Row 1 of `cues` has the action")
  expect_error(tagger_rules(transform(cues, reach = 0)), "whole number")
  expect_error(tagger_rules(cues[-2]), "one column named")
  expect_error(find_concepts(note, dictionary, rules = cues), "tagger_rules")
})
