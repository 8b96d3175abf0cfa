# Gives one of the project's own targets its language level, warnings and exact arithmetic.
function(ecotone_target_options target)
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
    # Clang blames the caller for what libstdc++ 12's stable_sort uses inside.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
endfunction()
