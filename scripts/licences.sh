# shellcheck shell=bash disable=SC2034,SC2154
# Sourced by scripts/package, which sets $work to a temporary folder: the libraries that the packages
# contain, and their notices.

# Each is NAME|LICENCE|FILE THAT HOLDS ITS NOTICE.
sources=$root/build/sources
in_the_core=(
  "fast_float|MIT|/usr/share/doc/libfast-float-dev/copyright"
  "fmt|MIT|$sources/fmtlib/LICENSE.rst"
  "Highway|Apache 2.0|$sources/highway/LICENSE"
  "Imath|BSD 3-clause|$sources/imath/LICENSE.md"
  "JSON for Modern C++|MIT|/usr/share/doc/nlohmann-json3-dev/copyright"
  "libjpeg-turbo|IJG and BSD 3-clause|$work/jpeg"
  "libpng|PNG Reference Library License 2|$sources/libpng1.6/LICENSE"
  "libtiff|libtiff's, like MIT|$sources/tiff/LICENSE.md"
  "libwebp|BSD 3-clause|$sources/libwebp/COPYING"
  "OpenEXR|BSD 3-clause|$sources/openexr/LICENSE.md"
  "stb_image and stb_truetype|MIT or public domain|$work/stb"
  "toml++|MIT|/usr/share/doc/libtomlplusplus-dev/copyright"
  "xxHash|BSD 2-clause|$work/xxhash"
  "zlib|zlib|$sources/zlib/LICENSE"
  "Zstandard|BSD 3-clause|$sources/libzstd/LICENSE")
on_windows=("MinGW-w64's runtime, on Windows|ZPL 2.1, MIT and BSD|/usr/share/doc/mingw-w64-common/copyright")
in_the_program=(
  "CLI11|BSD 3-clause|/usr/share/doc/libcli11-dev/copyright"
  "GIFLIB|MIT|$sources/giflib/COPYING"
  "Noto Sans|SIL Open Font License 1.1|/usr/share/doc/fonts-noto-core/copyright"
  "pugixml|MIT|$sources/pugixml/LICENSE.md"
  "TinyGLTF|MIT and Boost|/usr/share/doc/libtinygltf-dev/copyright"
  "utf8proc|MIT and Unicode|$sources/utf8proc/LICENSE.md")
sed -n '/^This software is available under 2 licenses/,/^\*\//p' /usr/include/stb/stb_truetype.h >"$work/stb"
{
  printf 'This software is based in part on the work of the Independent JPEG Group.\n\n'
  cat "$sources/libjpeg-turbo/LICENSE.md"
  sed -n '/^LEGAL ISSUES$/,/^REFERENCES$/{/^REFERENCES$/!p}' "$sources/libjpeg-turbo/README.ijg"
} >"$work/jpeg"
sed '/\*\//q' "$sources/include/xxhash.h" >"$work/xxhash"

# add_licences FOLDER LIBRARY...
add_licences() {
  local folder=$1 name licence file
  shift
  cp "$root/LICENSE" "$folder"
  {
    printf 'Ecotone contains these libraries. Ship this file with whatever contains Ecotone.\n\n'
    printf '%s\n' "$@" | awk -F'|' '{ printf "  %-34s%s\n", $1, $2 }'
    printf '%s\n' "$@" | while IFS='|' read -r name licence file; do
      printf '\n\n======== %s (%s) ========\n\n' "$name" "$licence"
      cat "$file"
    done
  } >"$folder/THIRD_PARTY.txt"
}
