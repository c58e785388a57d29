file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")

add_library(badline STATIC ${sources})
add_library(badline::badline ALIAS badline)
target_compile_features(badline PUBLIC cxx_std_20)
target_include_directories(badline
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(badline PRIVATE ${badline_libraries})

# Highway compiles each *_simd.cpp once per instruction set, by including it from itself. x86 gets
# AVX-512, AVX2 and a portable fallback; the kernels hold vectors in arrays, which rules out SVE.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *_simd.cpp)
set_source_files_properties(${simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# What the command, the tests and the benchmarks link: the library with its internals in view.
add_library(badline_internals INTERFACE)
target_include_directories(badline_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(badline_internals INTERFACE badline ${badline_libraries})
