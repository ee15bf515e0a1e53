# add_layer(NAME FOLDER USES layer... LIBRARIES library...)
#
# Makes one library of a folder. Its headers are reached as "NAME/file.h" through a link that only the layers
# using it have on their include path, so an include that goes the wrong way does not compile.
function(add_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  set(gate "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${gate}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${gate}/${name}" SYMBOLIC)

  keep_out_of_unity_build(${sources})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${gate}")
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()

# embed_text(LAYER FILE...) lets a layer say #include "embedded/NAME" for a string literal of each file.
function(embed_text layer)
  set(folder "${PROJECT_BINARY_DIR}/include/${layer}/embedded")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    file(CONFIGURE OUTPUT "${folder}/${name}" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
endfunction()
