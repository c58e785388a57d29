cmake_minimum_required(VERSION 3.25)
project(badline VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Deterministic speech degradation and robustness evaluation")

option(BADLINE_BUILD_TESTS "Build the tests and examples" OFF)
option(BADLINE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(BADLINE_CUDA "Build badline::cuda if nvcc is found" ON)
set(BADLINE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/badline-dependencies.cmake)
include(cmake/build-dependencies.cmake)

if(BADLINE_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src)
if(BADLINE_CUDA AND NOT BADLINE_SANITIZE)
  include(cuda/cuda.cmake)
  add_subdirectory(cuda)
endif()
include(cmake/install.cmake)

if(BADLINE_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(BADLINE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks/native)
endif()
