# badline::cuda. This folder also builds alone, with nothing but the CUDA toolkit (12 or later):
#   cmake -S cuda -B build/cuda && cmake --build build/cuda
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  project(badline_cuda LANGUAGES CXX)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  include(../cmake/compiler.cmake)
  include(cuda.cmake)
  if(NOT CMAKE_CUDA_COMPILER AND NOT BADLINE_GPU_CHECK STREQUAL badline_cuda_emulated)
    message(FATAL_ERROR "nvcc 12 or later was not found. Put it on PATH.")
  endif()
endif()

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
set(public_folders $<BUILD_INTERFACE:${root}/include/core>
                   $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

if(CMAKE_CUDA_COMPILER)
  add_library(badline_cuda STATIC src/features.cu)
  add_library(badline::cuda ALIAS badline_cuda)
  target_include_directories(badline_cuda PUBLIC ${public_folders} PRIVATE ${root}/src/core)
  target_link_libraries(badline_cuda PRIVATE CUDA::cudart_static)
  target_compile_features(badline_cuda INTERFACE cxx_std_20)
  # A spill would cost speed that no test sees.
  target_compile_options(badline_cuda PRIVATE -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
  # CMake before 3.25.2 does not know this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set_target_properties(badline_cuda PROPERTIES
    EXPORT_NAME cuda CUDA_STANDARD 20 CUDA_EXTENSIONS OFF UNITY_BUILD OFF)
endif()

# The same source on the CPU, for tests. It needs no toolkit.
add_library(badline_cuda_emulated STATIC EXCLUDE_FROM_ALL
            emulator/emulator.cpp emulator/library.cpp)
target_include_directories(badline_cuda_emulated PUBLIC emulator ${public_folders}
                           PRIVATE ${root}/src/core)

if(BADLINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
# Names the library to check.
if(BADLINE_GPU_CHECK)
  add_subdirectory(check)
endif()
