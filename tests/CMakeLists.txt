find_package(GTest REQUIRED)
find_package(fmt REQUIRED)
include(GoogleTest)

# One program for each folder of *_test.cpp files. A folder's own CMakeLists.txt may add to it.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp */CMakeLists.txt)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    set(program ${folder}_tests)
    add_executable(${program} ${sources})
    ecotone_target_options(${program})
    # Tests build in half the time at -O1.
    target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
    target_include_directories(${program} PRIVATE . ../src)
    target_compile_definitions(${program} PRIVATE ECOTONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${program} PRIVATE ecotone::ecotone fmt::fmt GTest::gmock_main)
    # The soak takes as long as all the rest, so its folder starts first.
    string(COMPARE EQUAL ${folder} memory cost)
    gtest_discover_tests(${program} TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      PROPERTIES COST ${cost})
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
