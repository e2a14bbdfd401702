#!/bin/bash
# Builds tests/core and runs it for each platform named, or for all. It installs the Debian packages that each needs.
#
#   tools/platforms.sh [address] [thread] [windows] [libc++] [arm64]
#
# `address` is this machine under ASan and UBSan, and `thread` under TSan. `windows` runs under Wine, and `arm64`
# under QEMU. `libc++` is clang with its own library, as on a Mac.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# GCC 12 sees a bad free in an inlined std::vector, where ASan sees none.
gcc_flags="-O2 -Wno-free-nonheap-object"

install() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    Rscript -e 'source(commandArgs(TRUE)[1]); install_from_apt(commandArgs(TRUE)[-1])' "$root/tools/setup.R" "$@"
  fi
}

# build COMPILER FLAGS [LINKER FLAGS]. The links give make paths with no spaces, and cross compilers only these headers.
build() {
  make --silent --jobs="$(nproc)" --file=../root/tests/core/Makefile \
    CXX="$1" CXXFLAGS="$2" CPPFLAGS="-isystem ../include" LDFLAGS="${3:-}"
  if ! grep -q "Fast math" <($1 $2 -std=c++17 -ffast-math -I../root/src -E ../root/src/core/enet/solver.cpp 2>&1 >/dev/null); then
    echo "-ffast-math was not refused."
    exit 1
  fi
}

# With sanitizers, clang compiles the solver in a third of GCC's time, and optimising it takes longer than it saves.
sanitized() {
  install clang libclang-rt-dev
  build clang++ "-O0 -g1 -fno-omit-frame-pointer -fsanitize=$1 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  TSAN_OPTIONS=halt_on_error=1 ./tests.exe
}

test_address() { sanitized address,undefined; }

test_thread() { sanitized thread; }

test_windows() {
  install g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
  # R's own flags on Windows.
  build x86_64-w64-mingw32-g++-posix "$gcc_flags -mfpmath=sse -msse2 -mstackrealign" -static
  # There must be wide kernels, with no move that needs an aligned stack: see src/core/processor.h.
  x86_64-w64-mingw32-objdump -d tests.exe | grep '%[yz]mm' >wide
  if grep -E 'vmov(ap[sd]|dqa|nt)' wide; then
    echo "These moves need alignment."
    exit 1
  fi
  export WINEPREFIX=$scratch/wine WINEDLLOVERRIDES="mscoree,mshtml=" WINEDEBUG=-all
  wine tests.exe
  wineserver -w
}

test_libc++() {
  install clang-19 libc++-19-dev libc++abi-19-dev
  # Eigen 3.3 uses std::result_of.
  build clang++-19 "-O2 -stdlib=libc++ -Wno-deprecated-declarations"
  ./tests.exe
}

test_arm64() {
  install g++-aarch64-linux-gnu qemu-user
  # zlib for arm64 comes through a package list of its own, so that this machine's stays as it is.
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$PWD" -o Dir::Cache="$PWD" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
  "${apt[@]}" download zlib1g-dev
  dpkg -x zlib1g-dev*.deb zlib
  # As on a Mac, char is signed.
  build aarch64-linux-gnu-g++ "$gcc_flags -fsigned-char -Wno-psabi -Izlib/usr/include" "-static -Lzlib/usr/lib/aarch64-linux-gnu"
  # The portable kernel must have become NEON.
  aarch64-linux-gnu-objdump -d core/enet/solver.o | grep 'fmla.*\.4s' >neon
  qemu-aarch64 tests.exe
}

if [ $# -eq 0 ]; then set -- address thread windows libc++ arm64; fi
for platform in "$@"; do
  if ! declare -F "test_$platform" >/dev/null; then
    echo "There is no platform '$platform'. They are address, thread, windows, libc++ and arm64." >&2
    exit 2
  fi
done

install doctest-dev
mkdir "$scratch/include"
ln -s "$root" "$scratch/root"
ln -s /usr/include/doctest "$(Rscript -e 'cat(system.file("include/Eigen", package = "RcppEigen", mustWork = TRUE))')" \
  "$scratch/include"
for platform in "$@"; do
  echo "== $platform"
  mkdir "$scratch/$platform"
  cd "$scratch/$platform"
  "test_$platform"
done
