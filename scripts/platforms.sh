# shellcheck shell=bash
# Sourced in place of common.sh by the scripts that build for other platforms, or run their programs.

# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/common.sh"

[[ $(dpkg --print-architecture 2>/dev/null) == amd64 ]] || die "this needs Debian 12 on x86-64"

# Each is also a preset, and a folder in the add-on's bin/. Linux x86-64 comes last, so that in CI
# it finds the objects of build/dev in ccache.
# shellcheck disable=SC2034  # used by the scripts that source this file
platforms=(linux-arm64 windows-x86_64 linux-x86_64)

# Installs what the platforms' presets build with.
need_cross_compilers() {
  need_packages "${program_packages[@]}" ccache g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix
  "$root/scripts/install-sources"
}

# Makes `qemu-aarch64 PROGRAM` and `wine PROGRAM` work, apart from the user's own Wine.
need_emulators() {
  need_packages qemu-user wine wine64
  export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
  # Wine spells file names in the locale's encoding.
  export LC_ALL=C.UTF-8
  unset DISPLAY WAYLAND_DISPLAY
  [[ -f $WINEPREFIX/system.reg ]] || quietly wineboot --init || die "could not set up Wine"
}
