# add_fuzzer(NAME library...) makes the program fuzz_NAME of NAME.cpp: see scripts/fuzz. Other types of build have no
# libFuzzer, and only check that it compiles.
function(add_fuzzer name)
  if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
    add_executable(fuzz_${name} ${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O1)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

add_fuzzer(format parsers)
