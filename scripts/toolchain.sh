#!/usr/bin/env bash
# Installs the pinned toolchain into a user cache, once, and prints its folder.
# With "node22", it does the same for the further Node that the install tests run on.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Emscripten 4.0.9 cannot link at -O3 with the binaryen it depends on, and the solver
# refuses a newer one in the same prefix.
binaryen=binaryen=121
key=$({ cat "$root/environment.yml"; echo "$binaryen"; } | cksum | cut -d' ' -f1)
toolchain="${XDG_CACHE_HOME:-$HOME/.cache}/marrow-motion/$key"

find_conda() {
  local candidate
  for candidate in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    if [ -n "$candidate" ] && command -v "$candidate"; then return; fi
  done
  cat >&2 <<'MESSAGE'
Building Marrow needs micromamba, mamba or conda on PATH, and none was found.
Install micromamba (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html),
then run this again. It fetches Emscripten and the other build tools (about 2.5 GB) into a user cache.
MESSAGE
  return 1
}

# create_prefix NAME PACKAGE...
create_prefix() {
  local prefix="$toolchain/$1" conda
  shift
  [ -e "$prefix/.complete" ] && return
  conda=$(find_conda)
  echo "Installing build tools into $prefix, once for all checkouts" >&2
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
  touch "$prefix/.complete"
}

# The conda packages hold no sources to compile to wasm. CMake checks these files' hashes.
fetch_debian_sources() {
  local mirror work="$toolchain/sources.partial"
  local packages=(zlib libdeflate libstb googletest benchmark)
  [ "$(cat "$toolchain/sources/packages" 2>/dev/null)" = "${packages[*]}" ] && return
  command -v apt-get >/dev/null || return 0
  # shellcheck disable=SC2016 # apt expands this one
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
    mirror=http://deb.debian.org/debian/
  rm -rf "$work"
  mkdir -p "$work/apt/lists/partial" "$work/apt/cache"
  echo "deb-src [trusted=yes] $mirror trixie main" >"$work/apt/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/apt/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::lists=$work/apt/lists" -o "Dir::Cache=$work/apt/cache"
    -o "APT::Sandbox::User=$(id -un)")
  if (cd "$work" && "${apt[@]}" update &&
    "${apt[@]}" source --download-only --tar-only --only-source "${packages[@]}") >&2; then
    echo "${packages[*]}" >"$work/packages"
    rm -rf "$work/apt" "$toolchain/sources"
    mv "$work" "$toolchain/sources"
  else
    echo "Debian's sources are out of reach; zlib will come from Emscripten's port, and the rest from their repositories." >&2
    rm -rf "$work"
  fi
}

mkdir -p "$toolchain"
# npm runs `prepare` twice for a git install, and checkouts share the cache.
if command -v flock >/dev/null; then
  exec 9>"$toolchain/lock"
  flock 9
fi
if [ "${1:-}" = node22 ]; then
  create_prefix node22 nodejs=22
  echo "$toolchain/node22"
  exit
fi
# shellcheck disable=SC2046 # one word a package
create_prefix env $(sed -n 's/^  - //p' "$root/environment.yml")
create_prefix binaryen "$binaryen"
fetch_debian_sources
echo "$toolchain"
