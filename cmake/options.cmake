# Most of a file's compile time goes into standard headers, so the files of a folder share them.
function(ecotone_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # It mistakes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # A Highway kernel includes itself once for each instruction set, so it stays alone.
    file(STRINGS ${source} kernel REGEX "hwy/foreach_target.h")
    if(NOT kernel)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# The first target to ask for a set of headers, `standard` or `tests`, precompiles it, and the others
# reuse that. Further arguments are the target's own optimisation options, which have to agree.
function(ecotone_precompile target set)
  # With precompiled headers, g++ 12 gives false warnings about std::string.
  if(NOT ECOTONE_PRECOMPILE_HEADERS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    return()
  endif()
  set(owner ecotone_precompiled_${set}${ARGN})
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${owner}.cpp CONTENT "")
    add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/${owner}.cpp)
    ecotone_compiler_options(${owner})
    set_target_properties(${owner} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
    # A time stamp would keep ccache from ever finding the same file.
    target_compile_options(${owner} PRIVATE "SHELL:-Xclang -fno-pch-timestamp" ${ARGN})
    set(headers algorithm array atomic bit bitset charconv chrono cmath condition_variable deque filesystem
      functional map memory mutex numeric optional random ranges set span sstream string thread unordered_map
      unordered_set variant vector)
    if(set STREQUAL "tests")
      list(APPEND headers gmock/gmock.h)
      target_link_libraries(${owner} PRIVATE GTest::gmock)
    endif()
    list(TRANSFORM headers REPLACE ".+" "<\\0>")
    target_precompile_headers(${owner} PRIVATE ${headers})
  endif()
  set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM ${owner})
  # A program would otherwise get -fPIE, which does not agree with the libraries' -fPIC.
  target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
endfunction()

function(ecotone_target_options target)
  ecotone_compiler_options(${target})
  if(ECOTONE_UNITY_BUILD)
    ecotone_join_folders(${target})
  endif()
  ecotone_precompile(${target} standard)
endfunction()

# Gives one of the project's own targets its language level, warnings and exact arithmetic.
function(ecotone_compiler_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    COMPILE_WARNING_AS_ERROR ${ECOTONE_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8)
  else()
    # A fused multiply-add, or a parent project's -ffast-math, would change the world's bits.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -fno-fast-math -ffp-contract=off -fno-math-errno)
    # g++ 12 can emit an empty cold part, after which lld drops the next function's unwind entry.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-reorder-blocks-and-partition>)
    # Collecting its garbage less often saves g++ an eighth of its time.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=600000>)
    # Clang blames the caller for what libstdc++ 12's stable_sort uses inside.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    # Highway's NEON code has this extension, and g++ cannot inline it into an implicit constructor
    # that lacks it. g++ itself emits none of its instructions.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto -Wno-psabi)
  endif()
  if(MINGW)
    # On Windows g++ spills AVX registers to a stack that it has not aligned for them (its bug 54412).
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
    # Windows has none of MinGW's runtime libraries.
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()
