# Sourced by the other scripts: puts the pinned toolchain on PATH.
# shellcheck shell=bash
MARROW_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
MARROW_TOOLCHAIN=$("$MARROW_ROOT/scripts/toolchain.sh")
# The toolchain's own Node is about to shadow the user's, which is the one to test with.
MARROW_NODE=${MARROW_NODE:-$(command -v node)}
export MARROW_ROOT MARROW_TOOLCHAIN MARROW_NODE
export PATH="$MARROW_TOOLCHAIN/env/bin:$PATH"
export EM_BINARYEN_ROOT="$MARROW_TOOLCHAIN/binaryen" EM_CACHE="$MARROW_TOOLCHAIN/emcache"
cd "$MARROW_ROOT" || exit
