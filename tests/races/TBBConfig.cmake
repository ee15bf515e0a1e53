# With -DTBB_DIR set to this folder, each <tbb/NAME.h> that the project includes is plain_threads.h.
set(stand_ins "${CMAKE_BINARY_DIR}/stand-ins")
foreach(name IN ITEMS collaborative_call_once enumerable_thread_specific global_control info parallel_for
                      parallel_pipeline task_arena)
  file(CONFIGURE OUTPUT "${stand_ins}/tbb/${name}.h" CONTENT "#include \"${CMAKE_CURRENT_LIST_DIR}/plain_threads.h\"\n")
endforeach()
add_library(TBB::tbb INTERFACE IMPORTED)
target_include_directories(TBB::tbb INTERFACE "${stand_ins}")
