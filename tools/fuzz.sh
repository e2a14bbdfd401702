#!/bin/bash
# Fuzzes the MMI reader or the tagger with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer. Needs clang.
# Usage: tools/fuzz.sh mmi|tagger [SECONDS, default 900]    An input that fails is saved in the current folder.
set -euo pipefail
shopt -s nullglob
topic=${1:?Name what to fuzz: mmi or tagger}
root=$(cd "$(dirname "$0")/.." && pwd)
start=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

clang++ -std=c++17 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
  -I"$root/src" "$root/tools/fuzz/$topic.cpp" "$root"/src/core/{io,mentions,"$topic"}/*.cpp -lz -o fuzzer
mkdir corpus
seeds=("$root/tests/testthat/fixtures/$topic"/*.mmi "$root/tools/fuzz/$topic"/*)
cp "${seeds[@]}" corpus
gzip -c "${seeds[0]}" > corpus/gzipped
./fuzzer corpus -dict="$root/tools/fuzz/$topic.dict" -max_total_time="${2:-900}" -max_len=4096 -timeout=10 \
  -print_final_stats=1 -artifact_prefix="$start/"
