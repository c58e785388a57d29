find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(badline_benchmarks ${sources})
target_link_libraries(badline_benchmarks PRIVATE badline_internals benchmark::benchmark_main)
