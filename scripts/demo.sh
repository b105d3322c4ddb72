#!/usr/bin/env bash
# usage: demo.sh [MOTION [CHARACTER]]
# Puts an animation on an avatar. The sample needs few of the wasm files; a user's own may need the readers too.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

modules=(core tools play render)
[ $# -eq 0 ] || modules+=(fbx image ik)
scripts/build.sh "${modules[@]}"
exec node dist/cli/demo.js "$@"
