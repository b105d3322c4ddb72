#!/usr/bin/env bash
# usage: bench.sh [SUITE...] | bench.sh kernels [Google Benchmark's flags]
# Times Marrow beside its peers or, with "kernels", the C++ alone on the wasm build.
set -euo pipefail
"$(dirname "${BASH_SOURCE[0]}")/build.sh"
. "$(dirname "${BASH_SOURCE[0]}")/env.sh"

if [ "${1:-}" = kernels ]; then
  scripts/build-cpp.sh wasm marrow_bench
  exec "$MARROW_NODE" build/wasm/bench/cpp/marrow_bench.cjs "${@:2}"
fi
exec "$MARROW_NODE" bench/js/run.mjs "$@"
