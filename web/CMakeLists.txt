# The playground's WebAssembly module. scripts/playground builds it, and the page around it.
find_package(nlohmann_json REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
add_library(ecotone_web_binding OBJECT ${sources})
ecotone_target_options(ecotone_web_binding)
target_link_libraries(ecotone_web_binding PRIVATE ecotone::ecotone nlohmann_json::nlohmann_json)
# A native build has the binding only so that clang-tidy can check it.
if(NOT EMSCRIPTEN)
  return()
endif()

# Of ecotone::export, only what draws into memory: the browser encodes the files.
set(export ${PROJECT_SOURCE_DIR}/src/export)
file(GLOB sources CONFIGURE_DEPENDS ${export}/picture/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(gif|palette|png)\\.cpp$")
add_library(ecotone_web_picture STATIC EXCLUDE_FROM_ALL ${sources} ${export}/layer_values.cpp ${export}/region.cpp)
ecotone_target_options(ecotone_web_picture)
target_include_directories(ecotone_web_picture PRIVATE ../src)
target_link_libraries(ecotone_web_picture PRIVATE ecotone::ecotone fmt::fmt)

set(UTF8PROC_INCLUDE_DIR ${ECOTONE_DEPENDENCY_SOURCES}/utf8proc)
set(UTF8PROC_LIBRARY ecotone_web_utf8proc)
add_library(ecotone_web_utf8proc STATIC ${UTF8PROC_INCLUDE_DIR}/utf8proc.c)
include(../cmake/font.cmake)
ecotone_add_font(ecotone_web_picture)

add_executable(ecotone_web)
target_link_libraries(ecotone_web PRIVATE ecotone_web_binding ecotone_web_picture)
set_target_properties(ecotone_web PROPERTIES OUTPUT_NAME ecotone SUFFIX .mjs)
target_link_options(ecotone_web PRIVATE
  --no-entry -sENVIRONMENT=worker -sFILESYSTEM=0
  # The objects are optimised already. Binaryen's pass over them would take minutes more.
  -O1 LINKER:--strip-debug,--compress-relocations
  # The page's Content-Security-Policy forbids eval.
  -sDYNAMIC_EXECUTION=0
  # A recipe that needs more gets an error, before the browser ends the whole tab.
  -sMAXIMUM_MEMORY=1GB
  -sEXPORTED_FUNCTIONS=_malloc,_free,_ecotone_web_call,_ecotone_web_bytes,_ecotone_web_byte_count
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,stringToNewUTF8)
