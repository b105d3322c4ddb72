#!/usr/bin/env bash
# usage: fuzz.sh [SECONDS] [TARGET...]
# Builds what it needs, then fuzzes those parsers, or all of them, for SECONDS each.
# Inputs pile up in build/fuzz/TARGET/, so a run goes on from the last. One that fails is saved as
# build/fuzz/TARGET-*; once it is mended, keep it in tests/fuzz/found/TARGET/.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/env.sh"

all=(bvh npy npz take motion rig body plan person fly-mesh fbx fbx-text camera camera-record keypoints scenes)
seconds=300
if [[ "${1:-}" =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi
[ $# -gt 0 ] || set -- "${all[@]}"
for target in "$@"; do
  [[ " ${all[*]} " == *" $target "* ]] && continue
  echo "There is no target \"$target\". Give the seconds, then any of: ${all[*]}." >&2
  exit 2
done

scripts/build.sh
[[ "$*" =~ ^(camera-record|keypoints|scenes)$ ]] || scripts/build-cpp.sh native marrow_fuzz

fuzz() {
  local corpus=build/fuzz/$1 found=tests/fuzz/found/$1
  if [ -f "tests/fuzz/$1.mjs" ]; then
    "$MARROW_NODE" "tests/fuzz/$1.mjs" "$seconds" "$corpus-"
    return
  fi
  mkdir -p "$corpus"
  [ ! -d "$found" ] || cp "$found"/* "$corpus"
  [[ $1 != fbx* ]] || "$MARROW_NODE" tests/fuzz/fbx-seeds.mjs "$corpus"
  # No input of this length has a sound reason to ask for so much memory, or to take so long.
  MARROW_FUZZ_TARGET=$1 MARROW_FUZZ_SEEDS=$corpus build/native/tests/fuzz/marrow_fuzz "$corpus" \
    -max_len=100000 -malloc_limit_mb=256 -timeout=20 -max_total_time="$seconds" \
    -dict=tests/fuzz/words.dict -artifact_prefix="$corpus-"
}

mkdir -p build/fuzz/logs
status=0
for target in "$@"; do
  log=build/fuzz/logs/$target.txt
  if fuzz "$target" >"$log" 2>&1; then
    echo "$target: $(grep '^Done' "$log")"
  else
    echo "$target failed. The end of $log:"
    tail -n 100 "$log"
    status=1
  fi
done
exit $status
