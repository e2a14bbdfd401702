# A stand-in for MetaMap or MetaMapLite. It finds a few words, and misbehaves when a note tells it to. Beside itself it
# keeps its arguments and working folder (`calls`), its last input (`input`) and the id of a hung child (`pid`).
# A slow note goes on when the file `waiting` is removed.
local_stand_in <- function(name = "metamap", envir = parent.frame()) {
  skip_on_os("windows")
  skip_if_not_installed("processx")
  command <- file.path(withr::local_tempdir(.local_envir = envir), name)
  writeLines(r"---(#!/bin/sh
here=$(dirname "$0")
echo "$PWD $*" >> "$here/calls"
for word in "$@"; do input=$output; output=$word; done
one_note() {
cp "$input" "$here/input"
awk -v id="$(basename "$input")" '
  function find(word, name, cui, type) {
    if (index($0, word) == 0) return
    printf "%s|MMI|5.18|%s|%s|[%s]|[\"%s\"-tx-%d-\"%s\"-noun-%d]|TX|%d/%d|\n", id, name, cui, type, name, NR, word,
      (index($0, "no " word) > 0), 100 * NR + index($0, word), length(word)
  }
  {
    find("attempt", "Suicide attempt", "C0038663", "inpo"); find("suicide", "Suicide", "C0038661", "fndg")
    find("hypertension", "Hypertensive disease", "C0020538", "dsyn"); find("fever", "Fever", "C0015967", "fndg")
    find("cirrhosis", "Liver Cirrhosis", "C0023890", "dsyn")
  }' "$input" > "$output"
echo "$_JAVA_OPTIONS" > "$here/java_options"
case $(cat "$input") in
  *SLOW*) : > "$here/waiting"; while [ -e "$here/waiting" ]; do sleep 0.02; done ;;
  *LOG*) mkdir -p logs; cp "$input" logs/MetaMapLiteDebug.log ;;
  *ABORT*) printf '\nCould not set Tagger Server hosts and port.\nAborting.\n' ;;
  *ECHO*) echo "### MetaMap ERROR: process_text/4 failed on $(head -c 23 "$input") for [67,65,78]" ;;
  *USAGE*) echo "unknown option: --bogus"; echo "usage: metamap file"; exit 1 ;;
  *LAST*) cat "$input"; exit 2 ;;
  *HANG*) sleep 60 & echo $! > "$here/pid"; wait ;;
  *CRASH*) exit 3 ;;
  *STOP*) exit 0 ;;
  *LOSE*) rm "$output"; exit 0 ;;
  *TAGGER*) echo "### MetaMap ERROR: Calling socket_client_open for TAGGER Server" >&2 ;;
esac
case " $* " in *" -E "*) echo "'EOT'." >> "$output" ;; esac
}
case $0:$output in
  *nolist*:--filelistfn=*) echo "unknown option: $output"; exit 1 ;;
  *:--filelistfn=*) for input in $(cat "${output#*=}"); do output=${input%.txt}.mmi; one_note; done ;;
  *lite*:*) input=$output; output=${input%.txt}.mmi; one_note ;;
  *) one_note "$@" ;;
esac
)---", command)
  Sys.chmod(command, "700")
  command
}

stand_in_record <- function(command, what) {
  readLines(file.path(dirname(command), what), encoding = "UTF-8")
}

hung_child_runs <- function(command) {
  if (!isTRUE(file.size(file.path(dirname(command), "pid")) > 0)) {
    return(NA)
  }
  state <- processx::run("ps", c("-o", "stat=", "-p", stand_in_record(command, "pid")), error_on_status = FALSE)$stdout
  grepl("^ *[^ Z]", state)
}

# Gives run_metamap() a clock that gains a second whenever it is read while `is_passing()`, and else stands still.
local_clock <- function(is_passing, frame = parent.frame()) {
  now <- 0
  local_replacement("elapsed_seconds", function() now <<- now + isTRUE(is_passing()), frame)
}
