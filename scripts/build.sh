#!/usr/bin/env bash
# Builds dist/: the wasm files and the TypeScript. It installs what is missing, and redoes nothing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if [ ! -x node_modules/.bin/tsc ]; then
  npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2
fi
scripts/build-cpp.sh wasm core play tools fbx image studio body grad render ik
# The glue never fetches its wasm. Were it named there, a bundle of /three would ship play.wasm unused.
if grep -q 'new URL("play.wasm"' dist/wasm/play.js; then
  glue=$(sed 's/new URL("play.wasm",import.meta.url).href/""/' dist/wasm/play.js)
  printf '%s\n' "$glue" >dist/wasm/play.js
fi
if [ ! dist/wasm/studio-embedded.js -nt dist/wasm/studio.wasm ]; then
  echo "export default \"$(base64 <dist/wasm/studio.wasm | tr -d '\n')\";" >dist/wasm/studio-embedded.js
fi
node_modules/.bin/tsc >&2
if [ ! dist/cozyclay/page-bundle.js -nt dist/.tsbuildinfo ] || [ dist/wasm/studio.js -nt dist/cozyclay/page-bundle.js ]; then
  node scripts/bundle-draco.mjs >&2
  node scripts/bundle-page-script.mjs >&2
fi
