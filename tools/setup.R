# What the scripts here share: installing what is missing, and building outside the source tree.
# Only base R is used, since nothing else may be installed yet.

cores <- max(1, parallel::detectCores(), na.rm = TRUE)

#' The packages in some fields of DESCRIPTION
#' @return A character vector of the lowest versions that will do, named by package.
described_packages <- function(root, fields) {
  listed <- stats::na.omit(read.dcf(file.path(root, "DESCRIPTION"), fields)[1, ])
  entries <- trimws(unlist(strsplit(listed, ","), use.names = FALSE))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

missing_packages <- function(packages) {
  present <- function(name, version) nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  unique(names(packages)[!as.logical(Map(present, names(packages), packages))])
}

succeeds <- function(command, args = character(), output = FALSE) {
  nzchar(Sys.which(command)) && system2(command, args, stdout = output, stderr = output) == 0
}

r_config <- function(name) {
  words <- system2(file.path(R.home("bin"), "R"), c("CMD", "config", name), stdout = TRUE)
  scan(text = words, what = "", quiet = TRUE)
}

has_zlib <- function() {
  source <- tempfile(fileext = ".c")
  writeLines("#include <zlib.h>", source)
  compiler <- r_config("CC")
  succeeds(compiler[1], c(compiler[-1], r_config("CPPFLAGS"), "-E", shQuote(source)))
}

#' Install those of the Debian packages `wanted` that exist, if this user may
install_from_apt <- function(wanted) {
  if (length(wanted) == 0 || !nzchar(Sys.which("apt-get"))) {
    return(invisible())
  }
  is_root <- Sys.info()[["effective_user"]] == "root"
  if (!is_root && !succeeds("sudo", c("-n", "true"))) {
    return(invisible())
  }
  apt <- c(
    if (!is_root) c("sudo", "-n"),
    "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"
  )
  system2(apt[1], c(apt[-1], "update"))
  wanted <- intersect(wanted, system2("apt-cache", "pkgnames", stdout = TRUE))
  if (length(wanted) > 0) {
    message("Installing with apt: ", toString(wanted))
    system2(apt[1], c(apt[-1], "install", "-y", "--no-install-recommends", wanted), stdout = FALSE)
  }
}

#' The first library if this user can write to it, or else their personal one, which is made and put first
writable_library <- function() {
  if (file.access(.libPaths()[1], 2) != 0) {
    personal <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
    dir.create(personal, showWarnings = FALSE, recursive = TRUE)
    .libPaths(c(personal, .libPaths()))
    Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  }
  .libPaths()[1]
}

install_from_cran <- function(packages) {
  if (length(packages) > 0) {
    repos <- getOption("repos")
    if ("@CRAN@" %in% repos) {
      # R's own list of mirrors starts with the one that serves every region.
      repos[repos == "@CRAN@"] <- utils::getCRANmirrors(local.only = TRUE)$URL[1]
    }
    message("Installing from CRAN: ", toString(packages))
    logs <- tempfile("logs")
    utils::install.packages(packages, writable_library(), repos, Ncpus = cores, quiet = TRUE, keep_outputs = logs)
    for (log in Sys.glob(file.path(logs, "*.out"))) {
      lines <- readLines(log)
      if (any(startsWith(lines, "ERROR"))) writeLines(utils::tail(lines, 30))
    }
  }
}

#' Install what the package needs, and what a script needs besides
#' @param needed,optional Character vectors of versions, named by package. It stops without a `needed` one.
#' @param programs Character vector of programs, each named as its Debian package is.
#' @return The names of the optional packages and programs that are still missing.
install_requirements <- function(root, needed = NULL, optional = NULL, programs = character()) {
  needed <- c(described_packages(root, c("Imports", "LinkingTo")), needed)
  missing_programs <- function() programs[!nzchar(Sys.which(programs))]
  # Debian's r-cran-* packages serve only Debian's R.
  built <- if (R.home() == "/usr/lib/R") sprintf("r-cran-%s", tolower(missing_packages(c(needed, optional))))
  install_from_apt(c(built, missing_programs(), if (!has_zlib()) "zlib1g-dev"))
  if (!has_zlib()) {
    stop("A C compiler and zlib's headers are needed: zlib1g-dev on Debian, zlib-devel on Fedora.", call. = FALSE)
  }
  install_from_cran(missing_packages(c(needed, optional)))
  if (length(missing_packages(needed)) > 0) {
    stop("Could not install ", toString(missing_packages(needed)), "; the reason is above.", call. = FALSE)
  }
  c(missing_packages(optional), missing_programs())
}

#' Have the package compiled on every core, with no debug symbols, and only once if there is ccache.
#' R CMD build compiles it to run the vignettes, and then throws that work away.
#' @param strict Flag: are the compiler's warnings errors?
set_compiler <- function(strict = FALSE) {
  if (!nzchar(Sys.which("ccache"))) {
    install_from_apt("ccache")
  }
  makevars <- tempfile("Makevars")
  writeLines(c(
    unlist(lapply(tools::makevars_user(), readLines)),
    "CXX17FLAGS += -g0",
    if (nzchar(Sys.which("ccache"))) "CXX17 := ccache $(CXX17)",
    if (strict) {
      c(
        "CXX17FLAGS += -Wall -Wextra -Wpedantic -Werror",
        # Warnings in other people's headers, and in generated code, are not ours.
        "CXX17FLAGS += -isystem'$(R_INCLUDE_DIR)' $(subst -I',-isystem',$(CLINK_CPPFLAGS))",
        "RcppExports.o: CXX17FLAGS += -w"
      )
    }
  ), makevars)
  Sys.setenv(R_MAKEVARS_USER = makevars, CCACHE_DIR = tempfile("ccache"))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = paste0("-j", cores))
  }
}

#' Run `R CMD <args>` in `folder`
#' @param quietly Flag: show its output only if it fails?
#' @return Its exit status.
r_cmd <- function(folder, args, quietly = FALSE) {
  previous <- setwd(folder)
  on.exit(setwd(previous))
  log <- if (quietly) tempfile("log") else ""
  status <- system2(file.path(R.home("bin"), "R"), c("CMD", shQuote(args)), stdout = log, stderr = log)
  if (quietly && status != 0) {
    writeLines(readLines(log))
  }
  status
}

#' Build the source package in a temporary folder
#' @return The path of the tarball.
build_tarball <- function(root, vignettes) {
  folder <- tempfile("build")
  dir.create(folder)
  message("Building the package", if (vignettes) " and its vignettes", ", which takes a few minutes.")
  if (r_cmd(folder, c("build", "--no-manual", if (!vignettes) "--no-build-vignettes", root), quietly = TRUE) != 0) {
    stop("R CMD build failed.", call. = FALSE)
  }
  list.files(folder, "\\.tar\\.gz$", full.names = TRUE)
}
