find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_compile_options(-O0)  # Optimising the tests' own code takes longer than it saves.

set(rapidcheck_options "seed=1")
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  string(APPEND rapidcheck_options " max_success=20")  # Each case takes some thirty times as long there.
endif()

# add_suite(FOLDER library...) makes the program FOLDER_test of the sources in a folder.
function(add_suite folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE .)
  target_compile_definitions(${folder}_test PRIVATE EFFARCHIVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${folder}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  gtest_discover_tests(${folder}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=${rapidcheck_options}")
endfunction()

add_suite(model model TBB::tbb)
add_suite(parsers parsers)
add_suite(archive archive)
add_suite(ingest ingest query)
add_suite(query query)
add_suite(analysis analysis ingest)
add_suite(housekeeping housekeeping ingest)
add_suite(reports reports)
add_suite(cli archive)
add_dependencies(cli_test effarchive make_dump make_manuals)
target_compile_definitions(cli_test PRIVATE EFFARCHIVE_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(fuzz)

# What the program writes is read back by programs other than ours. Debian's Python is the one that has Debian's packages.
foreach(module IN ITEMS figures letters page prometheus recipes workbook)
  add_test(NAME Python.${module} COMMAND /usr/bin/python3 -B -m unittest test_${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/review")
  set_tests_properties(Python.${module} PROPERTIES ENVIRONMENT "EFFARCHIVE=$<TARGET_FILE:effarchive>")
endforeach()
