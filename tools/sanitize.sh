#!/bin/bash
# Runs the C++ core under AddressSanitizer and UndefinedBehaviorSanitizer, and again under ThreadSanitizer.
# The driver tools/sanitize/TOPIC.cpp is built with the sources in src/core/TOPIC and the topics that it uses.
# It runs in an empty folder.
# Usage: tools/sanitize.sh [TOPIC...]    CXX chooses the compiler.
set -euo pipefail
shopt -s nullglob
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
eigen=$(Rscript -e 'cat(system.file("include", package = "RcppEigen", mustWork = TRUE))')

topics=("$@")
if [ $# -eq 0 ]; then
  for driver in "$root"/tools/sanitize/*.cpp; do topics+=("$(basename "$driver" .cpp)"); done
fi

for topic in "${topics[@]}"; do
  sources=("$root/src/core/$topic"/*.cpp)
  if [[ $topic =~ mmi|tagger ]]; then sources+=("$root"/src/core/{io,mentions}/*.cpp); fi
  if [ "$topic" = slab ]; then sources+=("$root"/src/core/correlation.cpp); fi
  for sanitizers in address,undefined thread; do
    folder=$scratch/$topic-$sanitizers
    mkdir "$folder"
    ${CXX:-c++} -std=c++17 -g1 -O1 -fno-omit-frame-pointer -fsanitize="$sanitizers" -fno-sanitize-recover=all \
      -D_GLIBCXX_ASSERTIONS -pthread -I"$root/src" -isystem "$eigen" \
      "$root/tools/sanitize/$topic.cpp" "${sources[@]}" -lz -o "$folder.run"
    (cd "$folder" && TSAN_OPTIONS=halt_on_error=1 "$folder.run")
    echo "$topic: clean under $sanitizers"
  done
done
