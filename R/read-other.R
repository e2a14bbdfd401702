#' Read other tools' output
#'
#' These functions read the output of cTAKES and CLAMP, and the JSON of MetaMap. Each gives the same table of mentions
#' as [read_mmi()], and finds files and names documents by the same rules. Files may be gzipped. Files are shared among
#' `threads` forked processes where [parallelly::supportsMulticore()] allows it. On Windows and in RStudio it does not:
#' there, set `future::plan("multisession")` to read on every core.
#'
#' `read_metamap_json()` reads the JSON of MetaMap (`--JSONf`, `--JSONn`) and MetaMapLite (`--outputformat=json`), with
#' the jsonlite package. A concept that several of MetaMap's alternative mappings give for one span counts once.
#' MetaMapLite writes no negation flag before 3.6.2rc8, so `negated` is `NA` there. The MetaMapLite reader was checked
#' on real files. The MetaMap reader follows the program's source and a published sample, but was not run on a real
#' file.
#'
#' `read_ctakes()` reads cTAKES's XMI, with the xml2 package. A mention counts once for each of its CUIs, however many
#' codes carry that CUI. Its attributes become the flags below, each `NA` where the file lacks them. By default
#' [cui_data()] leaves out mentions that are negated, another person's or hypothetical. `uncertainty` is not read.
#'
#' | Column | `TRUE` where |
#' |---|---|
#' | `negated` | `polarity` is -1 |
#' | `other_person` | `subject` is not `patient` |
#' | `hypothetical` | `conditional` or `generic` is true |
#' | `historical` | `historyOf` is 1 |
#'
#' If notes in different folders share a name, as with a folder for each patient, every id starts with the folder that
#' cTAKES recorded: `patient-1/note-1`. To get such ids whichever files you read, set `id = "folder"`. XMI that another
#' tool wrote, such as CLAMP, is an error.
#'
#' `read_clamp()` reads CLAMP's text output in three tab-separated layouts: six columns with no header (start, end,
#' type, CUI, assertion, text); a table with the columns `Start`, `End` and `CUI`; or lines that begin with
#' `NamedEntity`. A mention is negated if its assertion is `absent`, and affirmed if it has any other. Without an
#' assertion, `negated` is `NA`. CLAMP gives no preferred names or UMLS semantic types, so `name` is the CUI and
#' `semtypes` is empty. **This reader has not been tried on a real CLAMP file**; the layouts come from its manual and
#' from public programs that read them.
#'
#' An empty XMI or JSON file is an error, since the tools write more than that for any note. An empty CLAMP file is a
#' note with no concepts.
#'
#' Mentions with no CUI are counted in a message. Each file is read whole, and may hold 256 MiB once decompressed.
#'
#' @section Tables from other tools:
#' [cui_data()] takes any data frame with `doc_id` and `cui`, so MedCAT, clinspacy and OMOP's `NOTE_NLP` need no reader:
#' see the examples. These tables have no row for a note in which nothing was found, so pass `missing = "empty"` once
#' you know that every note was processed. The examples' values are invented.
#'
#' @inheritParams read_mmi
#' @param id String: what names a document; see [read_mmi()]. CLAMP's files hold no id, so it has only `"file"` and
#'   `"folder"`.
#' @param encoding String: the files' encoding; see [iconvlist()].
#' @return A data frame of mentions, as from [read_mmi()]. `read_ctakes()` adds the logical columns `other_person`,
#'   `hypothetical` and `historical`.
#' @examples
#' file <- tempfile(fileext = ".txt")
#' writeLines("NamedEntity\t3\t8\tsemantic=problem\tassertion=absent\tcui=C0015967\tne=fever", file)
#' read_clamp(file)
#'
#' if (requireNamespace("jsonlite", quietly = TRUE)) {
#'   writeLines('[{"docid": "n1.txt", "negated": false, "evlist": [{
#'     "matchedtext": "fever", "start": 3, "length": 5, "conceptinfo": {
#'     "cui": "C0015967", "preferredname": "Fever", "semantictypes": ["sosy"]}}]}]', file)
#'   print(read_metamap_json(file))
#' }
#'
#' if (requireNamespace("xml2", quietly = TRUE)) {
#'   writeLines('<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore">
#'     <cas:Sofa xmi:id="1" sofaString="No fever."/> <DocumentID documentID="n1"/>
#'     <SignSymptomMention sofa="1" begin="3" end="8" polarity="-1" ontologyConceptArr="7"/>
#'     <UmlsConcept xmi:id="7" cui="C0015967" tui="T184" preferredText="Fever"/> </xmi:XMI>', file)
#'   print(read_ctakes(file))
#' }
#'
#' # MedCAT: get_entities() for each note, with a UMLS model. Models name their meta-annotations
#' # and values in different ways, so list yours; one that is not listed stops the recipe.
#' entity <- function(...) {
#'   list(cui = "C0015967", pretty_name = "Fever", type_ids = "T184", meta_anns = list(...))
#' }
#' medcat <- list(
#'   n1 = list(entities = list(entity(Status = list(value = "Confirmed")), entity())),
#'   n2 = list(entities = list(entity(Status = list(value = "Other")))),
#'   n3 = list(entities = list(entity(Subject = list(value = "Family"))))
#' )
#' flag <- function(entity, task, no, yes) {
#'   value <- entity$meta_anns[[task]]$value
#'   if (is.null(value)) return(NA)
#'   if (!value %in% c(no, yes)) stop("What does ", task, " = ", value, " mean?")
#'   value %in% yes
#' }
#' mentions <- do.call(rbind, lapply(names(medcat), function(note) {
#'   do.call(rbind, lapply(medcat[[note]]$entities, function(entity) {
#'     data.frame(
#'       doc_id = note, cui = entity$cui, name = entity$pretty_name,
#'       semtypes = paste(entity$type_ids, collapse = ","),
#'       negated = data.table::fcoalesce(
#'         flag(entity, "Presence", no = c("True", "Hypothetical"), yes = "False"),
#'         flag(entity, "Status", no = c("Affirmed", "Confirmed"), yes = "Other")
#'       ),
#'       other_person = flag(entity, "Subject", no = "Patient", yes = c("Family", "Other")),
#'       hypothetical = flag(entity, "Presence", no = c("True", "False"), yes = "Hypothetical"),
#'       historical = flag(entity, "Time", no = c("Recent", "Future"), yes = "Past")
#'     )
#'   }))
#' }))
#' cui_data(mentions)$counts
#'
#' # clinspacy, run with its UMLS linker
#' clinspacy <- data.frame(
#'   clinspacy_id = 1:3, cui = "C0015967", semantic_type = "Sign or Symptom",
#'   is_negated = c(FALSE, TRUE, FALSE), is_family = c(FALSE, FALSE, TRUE),
#'   is_hypothetical = FALSE, is_historical = FALSE
#' )
#' mentions <- with(clinspacy, data.frame(
#'   doc_id = clinspacy_id, cui, semtypes = semantic_type, negated = is_negated,
#'   other_person = is_family, hypothetical = is_hypothetical, historical = is_historical
#' ))
#' cui_data(mentions)$counts
#'
#' # OMOP's NOTE_NLP has concept ids in place of CUIs, and they serve as well. Names come from
#' # the CONCEPT table. term_exists is false for a negation, and also for another person's
#' # condition or a conditional one, which term_modifiers tells apart. Sites spell both in
#' # different ways, so look at yours.
#' note_nlp <- data.frame(
#'   note_id = 1:3, note_nlp_concept_id = c(437663L, 0L, 437663L), term_exists = c("Y", "Y", "N"),
#'   term_temporal = "past", term_modifiers = c("", "", "negated=no,subject=family")
#' )
#' concept <- data.frame(concept_id = 437663L, concept_name = "Fever")
#' mentions <- with(note_nlp, data.frame(
#'   doc_id = note_id, cui = replace(note_nlp_concept_id, note_nlp_concept_id == 0, NA),
#'   name = concept$concept_name[match(note_nlp_concept_id, concept$concept_id)],
#'   negated = term_exists %in% c("N", "n", "F", "f", "0"),
#'   other_person = grepl("subject=\\[?(family|other)", term_modifiers),
#'   hypothetical = grepl("conditional=\\[?true", term_modifiers),
#'   historical = term_temporal == "past"
#' ))
#' cui_data(mentions)$counts
#' @name other-readers
NULL
