find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(badline_benchmarks ${sources})
target_link_libraries(badline_benchmarks PRIVATE badline_jobs_internals benchmark::benchmark_main)

add_library(badline_timed_call MODULE in_process/timed_call.cpp)
target_link_libraries(badline_timed_call PRIVATE badline)
set_target_properties(badline_timed_call PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(badline_benchmarks badline_timed_call)
