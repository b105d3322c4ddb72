#!/usr/bin/env bash
# usage: lint.sh [--fix] [--since REV]
# Formatting, clang-tidy, ESLint and tsc. --fix formats in place; --since limits clang-tidy, the
# slow one, to the C++ files that changed after REV.
set -euo pipefail
"$(dirname "${BASH_SOURCE[0]}")/build.sh"
. "$(dirname "${BASH_SOURCE[0]}")/env.sh"

clang_format=(--dry-run --Werror)
prettier=--check
if [ "${1:-}" = --fix ]; then
  clang_format=(-i)
  prettier=--write
  shift
fi
files() { git ls-files --cached --others --exclude-standard --deduplicate -- "$@" | xargs ls -d 2>/dev/null || true; }
tidy_files=$(files '*.cpp')
if [ "${1:-}" = --since ]; then
  tidy_files=$(git diff --name-only --diff-filter=d "$2" -- '*.cpp' && git ls-files --others --exclude-standard '*.cpp')
fi

files '*.cpp' '*.h' | xargs clang-format "${clang_format[@]}"
files '*.ts' '*.mjs' '*.js' | xargs node_modules/.bin/prettier --log-level warn "$prettier"
node_modules/.bin/tsc
node_modules/.bin/tsc -p web/studio
node_modules/.bin/eslint .

# Nearly all of clang-tidy's time goes on Eigen's headers, so it reads each folder as one file.
rm -rf build/tidy
mkdir -p build/tidy
for file in $tidy_files; do
  echo "#include \"$MARROW_ROOT/$file\" // NOLINT" >>"build/tidy/$(dirname "$file" | tr / -).cpp"
done
# As the wasm build sees the code, which is the only way to read the bindings.
sysroot=$EM_CACHE/sysroot
find build/tidy -name '*.cpp' | xargs -r -P "$(getconf _NPROCESSORS_ONLN)" -I{} \
  clang-tidy --quiet --header-filter="^($MARROW_ROOT/)?(src|bindings|tests|bench)/" {} -- \
  -std=c++20 -Wall -Wextra -Wno-missing-field-initializers -fno-caret-diagnostics \
  --target=wasm32-unknown-emscripten --sysroot="$sysroot" -fwasm-exceptions -msimd128 \
  -Isrc -Ibindings -isystem "$sysroot/include/compat" \
  -isystem build/wasm/_deps/libdeflate-src -isystem build/wasm/_deps/stb-src \
  -idirafter "$MARROW_TOOLCHAIN/env/include" -isystem "$MARROW_TOOLCHAIN/env/include/eigen3" \
  -DEIGEN_DONT_VECTORIZE -DEIGEN_NO_IO
