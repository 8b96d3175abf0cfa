# Compiles a font into a target, so that pictures do not depend on the fonts of the machine that draws
# them, and links the libraries that draw it.

# Sets `missing` to a sentence for each thing that is not found.
function(ecotone_find_font missing)
  find_file(ECOTONE_FONT NotoSans-Regular.ttf
    DOC "The TrueType font that is built into ecotone::export"
    PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/.local/share/fonts
      $ENV{HOME}/Library/Fonts /Library/Fonts $ENV{LOCALAPPDATA}/Microsoft/Windows/Fonts $ENV{WINDIR}/Fonts
    PATH_SUFFIXES truetype/noto noto google-noto truetype
    NO_CMAKE_FIND_ROOT_PATH)
  find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
  find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
  find_library(UTF8PROC_LIBRARY utf8proc)

  set(signature "")
  if(IS_ABSOLUTE "${ECOTONE_FONT}" AND EXISTS "${ECOTONE_FONT}" AND NOT IS_DIRECTORY "${ECOTONE_FONT}")
    file(READ ${ECOTONE_FONT} signature LIMIT 4 HEX)
  endif()
  set(text "")
  # How TrueType, Apple's TrueType and OpenType files begin.
  if(NOT signature MATCHES "^(00010000|74727565|4f54544f)$")
    string(APPEND text "ecotone::export needs a font, and found none at '${ECOTONE_FONT}'. Install Noto Sans "
      "(Debian: fonts-noto-core), or set ECOTONE_FONT to the full path of a .ttf or .otf file. ")
  endif()
  if(NOT STB_INCLUDE_DIR)
    string(APPEND text "ecotone::export needs stb_truetype.h. Install stb (Debian: libstb-dev), or set "
      "STB_INCLUDE_DIR to the header's folder. ")
  endif()
  if(NOT UTF8PROC_INCLUDE_DIR OR NOT UTF8PROC_LIBRARY)
    string(APPEND text "ecotone::export needs utf8proc. Install it (Debian: libutf8proc-dev), or set "
      "UTF8PROC_INCLUDE_DIR and UTF8PROC_LIBRARY. ")
  endif()
  set(${missing} "${text}" PARENT_SCOPE)
endfunction()

function(ecotone_add_font target)
  ecotone_find_font(missing)
  if(missing)
    string(APPEND missing "To build without pictures and exports, set ECOTONE_BUILD_EXPORT=OFF.")
    get_target_property(built_on_demand ${target} EXCLUDE_FROM_ALL)
    if(NOT built_on_demand)
      message(FATAL_ERROR "${missing}")
    endif()
    # A game that does not link the target still builds.
    add_custom_target(${target}_font
      COMMAND ${CMAKE_COMMAND} -E echo "${missing}" COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
    add_dependencies(${target} ${target}_font)
    return()
  endif()

  # MSVC refuses long string literals, and a list of bytes compiles slowly, so this writes 64-bit words.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ECOTONE_FONT})
  file(READ ${ECOTONE_FONT} bytes HEX)
  string(REPEAT "(..)" 8 word)
  string(REGEX REPLACE ${word} "0x\\8\\7\\6\\5\\4\\3\\2\\1,\n" words "${bytes}00000000000000")
  # Any zeros that the last word did not need end the list, as one more number.
  set(source ${CMAKE_CURRENT_BINARY_DIR}/font_file.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <bit>
#include <cstdint>
static_assert(std::endian::native == std::endian::little);
extern const std::uint64_t ecotone_font_file[] = {
@words@};
]])
  target_sources(${target} PRIVATE ${source})
  target_include_directories(${target} SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE ${UTF8PROC_LIBRARY})
endfunction()
