# With no build type named, the build is for use: optimised, and with each target compiled as one source, which is
# several times quicker from cold. Name a type (Debug, Sanitize, Release) to have single files recompiled as they change.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo, Debug, Sanitize, Races or Fuzz" FORCE)
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target as one source")
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # No layer waits for the layers below it to be compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# GCC 12 sees overlapping copies in every optimised `"text" + std::string` (its bug 105329).
add_compile_options("$<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release,RelWithDebInfo>>:-Wno-restrict>")
# Left to itself, GCC clears and copies a record with `rep` instructions, whose slow start costs 5% of an ingest.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mstringop-strategy=libcall)
endif()
# Text must compare and hash as it does on x86-64. GCC's notes on an old change of Arm's ABI concern no code here.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-fsigned-char -Wno-psabi)
endif()
set(sanitizers "-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
# Checking every pointer doubles the program, and relocating that slows each start. A wild one is caught when it is used.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 ${sanitizers} -fno-sanitize=null,alignment,vptr,pointer-overflow -fno-pie")
set(CMAKE_EXE_LINKER_FLAGS_SANITIZE "-no-pie")
set(CMAKE_CXX_FLAGS_RACES "-O0 -g1 -fsanitize=thread")  # Needs the stand-in for oneTBB: see scripts/find-races.
set(CMAKE_CXX_FLAGS_FUZZ "-O1 ${sanitizers} -fsanitize=fuzzer-no-link")  # Needs Clang.

# A whole layer in one source uses up GCC's budget for inlining, which costs an ingest 4% of its instructions.
function(inline_more)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    foreach(layer IN LISTS ARGN)
      target_compile_options(${layer} PRIVATE --param=inline-unit-growth=200 --param=large-function-growth=400
                                              --param=max-inline-insns-auto=100)
      # With so much inlined, later versions see uninitialised values inside the standard library's containers.
      target_compile_options(${layer} PRIVATE $<$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>:-Wno-maybe-uninitialized>)
    endforeach()
  endif()
endfunction()

# Highway compiles a source once for each instruction set, and xxHash's inlined form renames its functions.
# Neither can share a translation unit.
function(keep_out_of_unity_build)
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" marks REGEX "hwy/foreach_target.h|XXH_INLINE_ALL")
    if(marks)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
