file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")

set(roots . core corpus score jobs)
add_library(badline STATIC ${sources})
add_library(badline::badline ALIAS badline)
target_compile_features(badline PUBLIC cxx_std_20)
target_include_directories(badline
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${roots})
target_link_libraries(badline PRIVATE ${badline_libraries})

# Highway compiles each *_simd.cpp once per instruction set, by including it from itself. x86 gets
# AVX-512, AVX2 and a portable fallback; the kernels hold vectors in arrays, which rules out SVE.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *_simd.cpp)
set(left_out HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
# Unrolled kernels are very slow to instrument: sanitizers get one width, and the fuzzer, whose
# readers never reach them, leaves them plain.
if(BADLINE_SANITIZE)
  string(APPEND left_out |HWY_AVX3)
endif()
if(BADLINE_SANITIZE MATCHES fuzzer)
  set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
set_source_files_properties(${simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${left_out})")

include(${PROJECT_SOURCE_DIR}/cmake/recognizers.cmake)

# What the command, the tests and the benchmarks link: the library with its internals in view.
add_library(badline_internals INTERFACE)
target_include_directories(badline_internals INTERFACE ${roots})
target_link_libraries(badline_internals INTERFACE badline ${badline_libraries})

include(${PROJECT_SOURCE_DIR}/cmake/presets.cmake)
set_source_files_properties(graph/presets.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
set_property(SOURCE graph/version.cpp PROPERTY COMPILE_DEFINITIONS
  BADLINE_VERSION="${PROJECT_VERSION}"
  BADLINE_AMR_VERSION="${badline_opencore-amrnb_VERSION}"
  BADLINE_AMR_WB_ENCODER_VERSION="${badline_vo-amrwbenc_VERSION}"
  BADLINE_BCG729_VERSION="${badline_libbcg729_VERSION}"
  BADLINE_LAME_VERSION="${badline_lame_VERSION}"
  BADLINE_MPG123_VERSION="${badline_libmpg123_VERSION}"
  BADLINE_VORBIS_VERSION="${badline_vorbis_VERSION}"
  BADLINE_HIGHWAY_VERSION="${badline_libhwy_VERSION}"
  BADLINE_SPANDSP_VERSION="${badline_spandsp_VERSION}")

# The command is a library too, so that the Python package can offer it.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(badline_cli STATIC ${cli_sources})
target_link_libraries(badline_cli PUBLIC badline_internals)

add_executable(badline_command cli/main.cpp)
set_target_properties(badline_command PROPERTIES OUTPUT_NAME badline)
target_link_libraries(badline_command PRIVATE badline_cli)
if(BADLINE_COMMAND_ARCHIVES)
  include(${PROJECT_SOURCE_DIR}/cmake/command-archives.cmake)
endif()
