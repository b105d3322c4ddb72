#!/usr/bin/env bash
# usage: test.sh [wasm] [native] [js] [browser] [install] [git-install]
# Builds what it needs, then runs those suites, or all but git-install, which builds everything again.
set -euo pipefail
"$(dirname "${BASH_SOURCE[0]}")/build.sh"
. "$(dirname "${BASH_SOURCE[0]}")/env.sh"
export MARROW_PYTHON="$MARROW_TOOLCHAIN/env/bin/python"

[ $# -gt 0 ] || set -- wasm native js browser install
for suite in "$@"; do
  echo "== $suite"
  case $suite in
    wasm)
      scripts/build-cpp.sh wasm marrow_tests
      "$MARROW_NODE" build/wasm/tests/cpp/marrow_tests.cjs --gtest_brief=1
      ;;
    native)
      scripts/build-cpp.sh native marrow_tests
      build/native/tests/cpp/marrow_tests --gtest_brief=1
      ;;
    js) "$MARROW_NODE" --test --test-reporter=spec --test-concurrency=2 tests/js/*.test.mjs ;;
    browser) "$MARROW_NODE" --test --test-reporter=spec --test-concurrency=1 tests/browser/*.test.mjs ;;
    install)
      MARROW_OTHER_NODES="$(scripts/toolchain.sh node22)/bin/node:$MARROW_TOOLCHAIN/env/bin/node" \
        "$MARROW_NODE" --test --test-reporter=spec tests/install/tarball.test.mjs
      ;;
    git-install) "$MARROW_NODE" --test --test-reporter=spec tests/install/git.test.mjs ;;
    *)
      echo "There is no suite \"$suite\". Choose from wasm, native, js, browser, install and git-install." >&2
      exit 2
      ;;
  esac
done
