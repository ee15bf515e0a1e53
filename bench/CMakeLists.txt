add_executable(make_dump EXCLUDE_FROM_ALL make_dump/jobs.cpp make_dump/main.cpp make_dump/rows.cpp)
target_link_libraries(make_dump PRIVATE fmt::fmt)
