# shellcheck shell=bash
# Sourced by the scripts beside it. It never changes the working directory, and it writes only to
# stderr, except where a function prints a result.

root=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.." >/dev/null && pwd)

# What the library and the program need, and what the C++ tests and the benchmarks add.
program_packages=(g++ cmake ninja-build libfmt-dev libhwy-dev libtomlplusplus-dev libxxhash-dev
  libzstd-dev libcli11-dev nlohmann-json3-dev libpng-dev libgif-dev libtinygltf-dev
  libpugixml-dev libfast-float-dev libstb-dev libutf8proc-dev fonts-noto-core libjpeg-dev libtiff-dev
  libwebp-dev libopenexr-dev)
# shellcheck disable=SC2034  # used by the scripts that source this file
dev_packages=("${program_packages[@]}" libgtest-dev libgmock-dev libnoise-dev
  imagemagick python3-jsonschema python3 tiled pkg-config ccache)
# Clang with its own standard library, which is also that of macOS and Emscripten.
# shellcheck disable=SC2034
libcxx_packages=(clang-19 libc++-19-dev libc++abi-19-dev)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 1
}

# quietly COMMAND...: shows what the command wrote only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  printf '%s\n' "$output" >&2
  return 1
}

missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *" $package=installed "* ]] || echo "$package"
  done
}

# need_packages PACKAGE...: installs those of these Debian packages that are missing.
need_packages() (
  [[ -z ${ECOTONE_SKIP_PACKAGES:-} ]] || return 0
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so install your system's equivalents of: $*"
    say "trying without; ECOTONE_SKIP_PACKAGES=1 hides this note"
    return 0
  fi
  [[ -n $(missing_packages "$@") ]] || return 0

  # Another of these scripts may be installing too. Any file that all can read serves as the lock.
  exec 9<"$(command -v dpkg-query)"
  flock 9
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  by_hand="as root, run: apt-get update && apt-get install ${missing[*]}"
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  if (($(id -u))); then
    command -v sudo >/dev/null || die "packages are missing, and so is sudo; $by_hand"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  # One broken source fails the update, but the others may well have the packages.
  quietly "${apt[@]}" update 9<&- || true
  quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" 9<&- ||
    die "could not install the packages; $by_hand"
)

# Turns Ninja's output into one line that updates on a terminal, or a line a minute in a log.
show_build_progress() {
  local line due=$SECONDS shown=
  while IFS= read -r line; do
    [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\ (Building|Linking) ]] || continue
    line="building $1: step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}"
    if [[ -t 2 ]]; then
      printf '\r%s: %s\033[K' "${0##*/}" "$line" >&2
      shown=1
    elif ((SECONDS >= due)); then
      say "$line"
      due=$((SECONDS + 60))
    fi
  done
  [[ -z $shown ]] || printf '\r\033[K' >&2
}

# configure PRESET [-DNAME=VALUE]...: sets up build/PRESET, unless it has these settings already.
configure() (
  preset=$1
  shift
  folder=$root/build/$preset
  lock_build "$preset"
  options=("$@")
  # A checkout that was moved or copied still holds its old path.
  if grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" && [[ -f $folder/build.ninja ]]; then
    settings=$'\n'$(sed -E 's/^([^:=]+):[A-Z]+=/-D\1=/' "$folder/CMakeCache.txt")$'\n'
    stale=
    for option; do
      [[ $settings == *$'\n'"$option"$'\n'* ]] || stale=1
    done
    [[ -n $stale ]] || return 0
  else
    say "setting up build/$preset; a first build takes a few minutes"
    options+=(--fresh)
    # Builds share results whatever their folder and locale. Precompiled headers need the other two.
    ccache="env;CCACHE_BASEDIR=$root;CCACHE_NOHASHDIR=1;CCACHE_SLOPPINESS=locale,pch_defines,time_macros;ccache"
    ! command -v ccache >/dev/null || options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER="$ccache")
  fi
  quietly cmake -S "$root" --preset "$preset" "${options[@]}" || die "could not set up build/$preset"
)

# build PRESET [TARGET]...: brings the targets, or all, up to date in build/PRESET.
build() (
  preset=$1
  shift
  log=$root/build/$preset.log
  configure "$preset" || exit
  lock_build "$preset"
  set -o pipefail
  NINJA_STATUS='[%f/%t] ' cmake --build "$root/build/$preset" --target "${@:-all}" </dev/null 2>&1 |
    tee "$log" | show_build_progress "$preset" && return
  grep -v '^\[[0-9]*/[0-9]*\] ' "$log" >&2
  die "the build failed"
)

# Waits for other builds of this preset, and keeps them out until the calling subshell ends.
lock_build() {
  mkdir -p "$root/build" || die "cannot write to $root/build"
  command -v flock >/dev/null || return 0
  exec 9>"$root/build/$1.lock"
  flock --timeout 2 9 && return
  say "waiting for another build in build/$1"
  flock 9
}

# Prints the path of a Godot 4: $GODOT, one on the PATH, or else Debian's, which it installs.
find_godot() {
  local name
  if [[ -n ${GODOT:-} ]]; then
    command -v "$GODOT" >/dev/null || die "GODOT is $GODOT, which is not a program"
    realpath --no-symlinks "$(command -v "$GODOT")"
    return
  fi
  for name in godot godot4; do
    if [[ $("$name" --headless --version 2>/dev/null </dev/null) == 4.* ]]; then
      command -v "$name"
      return
    fi
  done
  "$root/scripts/install-godot"
}

# Sets up build/dev with the Godot add-on and its tests, or without where GODOT is "none".
configure_dev() {
  if [[ ${GODOT:-} == none ]]; then
    configure dev -DECOTONE_BUILD_GODOT=OFF
    return
  fi
  need_packages python3 xvfb xauth patchelf
  GODOT=$(find_godot) || exit
  export GODOT
  configure dev -DECOTONE_BUILD_GODOT=ON -DECOTONE_GODOT="$GODOT"
}

# Installs Khronos' validator in build/npm, where the tests of models look for it.
need_gltf_validator() {
  [[ ! -d $root/build/npm/node_modules/gltf-validator ]] || return 0
  # Debian's npm conflicts with that of Node's own packages.
  command -v npm >/dev/null || need_packages npm
  mkdir -p "$root/build/npm"
  quietly npm install --prefix "$root/build/npm" --no-save --ignore-scripts gltf-validator@2.0.0-dev.3.10 ||
    die "could not install gltf-validator"
}

# run_tests PRESET [CTEST_ARGUMENT]...
run_tests() {
  cd "$root" && ctest --parallel "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" --preset "$@"
}

# Prints where apt is set to fetch Debian from.
debian_mirror() {
  # shellcheck disable=SC2016  # apt expands it
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | grep '/debian/$' | sort -u | sed -n 1p
}

# private_apt FOLDER ARGUMENT...: runs apt-get on FOLDER/sources.list, apart from the system's state.
private_apt() {
  local folder=$1
  shift
  mkdir -p "$folder"/{lists/partial,cache/archives/partial,none}
  touch "$folder/status"
  quietly apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$folder/sources.list" \
    -o Dir::Etc::SourceParts="$folder/none" -o Dir::State::Lists="$folder/lists" \
    -o Dir::State::Status="$folder/status" -o Dir::Cache="$folder/cache" "$@"
}
