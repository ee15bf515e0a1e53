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
  add_library(${name} STATIC ${sources} "${PROJECT_SOURCE_DIR}/src/model/number.h")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${name} PUBLIC "${gate}")
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()
