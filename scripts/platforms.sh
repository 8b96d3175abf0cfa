# shellcheck shell=bash
# Sourced in place of common.sh by the scripts that build for other platforms, or run their programs.

# shellcheck source=scripts/toolchains.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/toolchains.sh"

[[ $(dpkg --print-architecture 2>/dev/null) == amd64 ]] || die "this needs Debian 12 on x86-64"

# What the packages are made for. `debian` is the .deb and the .tar.gz; the others are folders in the zips.
all_platforms=(debian linux-x86_64 linux-arm64 windows-x86_64 macos web)
read -ra platforms <<<"${ECOTONE_PLATFORMS:-${all_platforms[*]}}"
for platform in "${platforms[@]}"; do
  [[ " ${all_platforms[*]} " == *" $platform "* ]] ||
    die "ECOTONE_PLATFORMS has '$platform'; choose from ${all_platforms[*]}"
done
export ECOTONE_PLATFORMS=${platforms[*]}

is_chosen() { [[ " ${platforms[*]} " == *" $1 "* ]]; }

# presets_of PLATFORM...
presets_of() { printf '%s\n' "$@" | sed 's/^macos$/macos-arm64\nmacos-x86_64/'; }

# need_compilers PRESET...
need_compilers() {
  local preset
  need_packages "${program_packages[@]}" ccache
  "$root/scripts/install-sources"
  for preset; do
    case $preset in
      linux-x86_64) need_zig ;;
      linux-arm64) need_zig && need_packages libgcc-12-dev-arm64-cross ;;
      macos-*) need_zig && need_packages clang-19 lld-19 ;;
      windows-*) need_packages g++-mingw-w64-x86-64-posix ;;
      wasm* | web) need_emscripten ;;
      clang-*) need_packages "${libcxx_packages[@]}" ;;
    esac
  done
}

# need_emulators PRESET...: makes `qemu-aarch64 PROGRAM` and `wine PROGRAM` work, if these presets need
# them, and apart from the user's own Wine.
need_emulators() {
  need_packages qemu-user
  [[ $* != *linux-arm64* ]] || need_packages libc6-arm64-cross
  export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
  # Wine spells file names in the locale's encoding.
  export LC_ALL=C.UTF-8
  [[ $* == *windows* ]] || return 0
  need_packages wine wine64
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
  unset DISPLAY WAYLAND_DISPLAY
  [[ -f $WINEPREFIX/system.reg ]] || quietly wineboot --init || die "could not set up Wine"
}
