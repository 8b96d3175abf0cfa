# shellcheck shell=bash
# Sourced in place of common.sh by the scripts that need compilers and tools from conda-forge.

# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/common.sh"

toolchains=${XDG_CACHE_HOME:-$HOME/.cache}/ecotone

# need_conda NAME=VERSION: installs a package of conda-forge, alone, in $toolchains/NAME.
need_conda() (
  folder=$toolchains/${1%%=*}
  mkdir -p "$toolchains"
  exec 9>"$folder.lock"
  flock 9
  [[ $(cat "$folder/installed" 2>/dev/null) != "$1" ]] || return 0
  command -v micromamba >/dev/null ||
    die "this needs $1 from conda-forge; install micromamba, and put it on the PATH"
  say "installing $1 in $folder"
  rm -rf "$folder"
  quietly micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "$1" 9>&- ||
    die "could not install $1"
  echo "$1" >"$folder/installed"
)

# Installs what the wasm presets build with, and points their toolchain file to it.
need_emscripten() {
  need_packages cmake ninja-build ccache python3
  "$root/scripts/install-sources"
  need_conda emscripten=4.0.9
  # The Binaryen that comes with Emscripten is too old for its optimised links.
  need_conda binaryen=121
  export EMSCRIPTEN=$toolchains/emscripten/lib/emscripten-4.0.9 EM_BINARYEN_ROOT=$toolchains/binaryen
}

# The same for the presets that build with Zig's Clang, which brings the headers of macOS and of old glibc.
need_zig() {
  need_packages cmake ninja-build ccache llvm-19
  "$root/scripts/install-sources"
  need_conda zig=0.15.2
  export ZIG=$toolchains/zig/bin/zig
}
