# The reference implementation writes the EXR files that the tests read.
find_package(OpenEXR REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(image_tests PRIVATE OpenEXR::OpenEXR ZLIB::ZLIB)
