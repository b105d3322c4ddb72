#!/usr/bin/env bash
# usage: build-cpp.sh wasm|native TARGET...
# Builds CMake targets in build/wasm, or in build/native under ASan and UBSan.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/env.sh"

kind=$1
shift
folder=build/$kind
configure=(cmake -S . -B "$folder" -G Ninja --log-level=WARNING
  -DMARROW_SOURCES_DIR="$MARROW_TOOLCHAIN/sources")
if [ "$kind" = wasm ]; then
  configure=(emcmake "${configure[@]}" -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_FIND_ROOT_PATH="$MARROW_TOOLCHAIN/env")
else
  configure+=(-DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DMARROW_SANITIZE=ON
    -DCMAKE_PREFIX_PATH="$MARROW_TOOLCHAIN/env")
fi

# Two commands may build at once, as lint and the tests do in CI.
mkdir -p build
if command -v flock >/dev/null; then
  exec 8>"$folder.lock"
  flock 8
fi

# A folder belongs to one configuration and one place.
stamp="${configure[*]} $MARROW_ROOT"
if [ "$(cat "$folder/stamp" 2>/dev/null)" != "$stamp" ]; then
  echo "Configuring the $kind build" >&2
  rm -rf "$folder"
  "${configure[@]}" >&2
  echo "$stamp" >"$folder/stamp"
fi
# An install needs no test libraries, so they are fetched only once asked for.
if [[ "$*" == *marrow_* ]] && ! grep -q MARROW_TESTS:BOOL=ON "$folder/CMakeCache.txt"; then
  cmake -B "$folder" -DMARROW_TESTS=ON --log-level=WARNING >&2
fi
# A terminal shows each step in one line, where a log would fill with them.
quiet=--quiet
[ -t 2 ] && quiet=
cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" -- $quiet -k 0 >&2
