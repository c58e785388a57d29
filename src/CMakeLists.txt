# One library for each layer. It sees its own headers and those of the layers under it, so an include
# that points up does not compile. badline_NAME_internals also shows a layer's private headers.
function(badline_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ON;WITHOUT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
  list(REMOVE_ITEM sources "" ${layer_WITHOUT})
  add_library(badline_${name} STATIC ${sources})
  badline_keep_local_names(badline_${name})
  add_library(badline::${name} ALIAS badline_${name})
  set_target_properties(badline_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(badline_${name} PUBLIC cxx_std_20)
  target_include_directories(badline_${name} PRIVATE .
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/${name}>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(badline_${name} PRIVATE ${badline_${name}_libraries})
  install(TARGETS badline_${name} EXPORT badline-targets)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/${name}/badline TYPE INCLUDE)

  add_library(badline_${name}_internals INTERFACE)
  target_include_directories(badline_${name}_internals INTERFACE .)
  target_link_libraries(badline_${name}_internals INTERFACE badline_${name} ${badline_${name}_libraries})
  foreach(lower IN LISTS layer_ON)
    target_link_libraries(badline_${name} PUBLIC badline_${lower}
                          PRIVATE $<BUILD_INTERFACE:badline_${lower}_internals>)
    target_link_libraries(badline_${name}_internals INTERFACE badline_${lower}_internals)
  endforeach()

  # Highway compiles each *_simd.cpp once per instruction set, by including it from itself. x86 gets
  # AVX-512, AVX2 and a portable fallback; the kernels hold vectors in arrays, which rules out SVE.
  list(FILTER sources INCLUDE REGEX "_simd.cpp$")
  set(left_out HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
  # Unrolled kernels are very slow to instrument: sanitizers get one width, and the fuzzer, whose
  # readers never reach them, leaves them plain.
  if(BADLINE_SANITIZE)
    string(APPEND left_out |HWY_AVX3)
  endif()
  if(BADLINE_SANITIZE MATCHES fuzzer)
    set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
  endif()
  set_property(SOURCE ${sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${left_out})")
endfunction()

add_subdirectory(core)
add_subdirectory(generate)
if(BADLINE_CORE_ONLY)
  return()
endif()
foreach(folder corpus score jobs cli)
  add_subdirectory(${folder})
endforeach()

add_library(badline INTERFACE)
add_library(badline::badline ALIAS badline)
target_link_libraries(badline INTERFACE badline_jobs)
add_dependencies(badline badline_typed_steps)
install(TARGETS badline EXPORT badline-targets)
