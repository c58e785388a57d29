find_package(GTest REQUIRED)
include(GoogleTest)

# One set of tests, run in the emulator everywhere, and on a GPU where there is one.
function(badline_cuda_tests name)
  add_executable(${name} kernels_test.cpp ${root}/tests/support/fixtures.cpp)
  target_include_directories(${name} PRIVATE ${root}/tests)
  target_link_libraries(${name} PRIVATE badline_core_internals GTest::gtest_main ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST TEST_PREFIX ${name}.)
endfunction()

badline_cuda_tests(badline_emulator_tests badline_cuda_emulated)
target_sources(badline_emulator_tests PRIVATE emulator_test.cpp)
if(TARGET badline_cuda)
  badline_cuda_tests(badline_gpu_tests badline_cuda CUDA::cudart_static)
endif()
