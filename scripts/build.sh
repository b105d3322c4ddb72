#!/usr/bin/env bash
# usage: build.sh [MODULE...]
# Builds dist/: those wasm files, or all, and the TypeScript. It installs what is missing, and redoes nothing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

[ $# -gt 0 ] || set -- core play tools fbx image studio body grad render ik
if [ ! -x node_modules/.bin/tsc ]; then
  echo "Installing the npm packages" >&2
  npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2
fi
for module in "$@"; do
  [ -e "dist/wasm/$module.wasm" ] && continue
  echo "Compiling the C++ to WebAssembly ($*). The first time takes some minutes." >&2
  break
done
scripts/build-cpp.sh wasm "$@"
# The glue never fetches its wasm. Were it named there, a bundle of /three would ship play.wasm unused.
if grep -q 'new URL("play.wasm"' dist/wasm/play.js; then
  glue=$(sed 's/new URL("play.wasm",import.meta.url).href/""/' dist/wasm/play.js)
  printf '%s\n' "$glue" >dist/wasm/play.js
fi
[ -e dist/.tsbuildinfo ] || echo "Compiling the TypeScript" >&2
node_modules/.bin/tsc >&2
[ dist/gltf/draco-bundle.js -nt package-lock.json ] || node scripts/bundle-draco.mjs >&2
[ -e dist/wasm/studio.wasm ] || exit 0
if [ ! dist/wasm/studio-embedded.js -nt dist/wasm/studio.wasm ]; then
  echo "export default \"$(base64 <dist/wasm/studio.wasm | tr -d '\n')\";" >dist/wasm/studio-embedded.js
fi
if [ ! dist/cozyclay/page-bundle.js -nt dist/.tsbuildinfo ] || [ dist/wasm/studio.js -nt dist/cozyclay/page-bundle.js ]; then
  node scripts/bundle-page-script.mjs >&2
fi
