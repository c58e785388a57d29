find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

if(BADLINE_CORE_ONLY)
  set(patterns core/*_test.cpp support/fixtures.cpp support/signals.cpp)
  set(tested badline_core_internals)
else()
  set(patterns *_test.cpp support/*.cpp fuzz/readers.cpp)
  set(tested badline_jobs_internals)
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_executable(badline_tests ${sources})
badline_keep_local_names(badline_tests)
target_include_directories(badline_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(badline_tests PRIVATE ${tested} GTest::gtest_main rapidcheck)
add_dependencies(badline_tests badline_typed_steps)

# Optimising GoogleTest's macros takes longer than running them.
target_compile_options(badline_tests PRIVATE -O0)
set_source_files_properties(support/signals.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(fuzz/seeds_test.cpp PROPERTIES
  COMPILE_DEFINITIONS BADLINE_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
set_source_files_properties(released/pinned_audio_test.cpp PROPERTIES
  COMPILE_DEFINITIONS BADLINE_PINNED_AUDIO="${CMAKE_CURRENT_SOURCE_DIR}/released/audio.tsv")

include(GoogleTest)
gtest_discover_tests(badline_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
if(BADLINE_CORE_ONLY)
  return()
endif()
add_dependencies(badline_tests badline_command)

if(BADLINE_SANITIZE MATCHES fuzzer)
  add_executable(badline_fuzz fuzz/main.cpp fuzz/readers.cpp)
  target_include_directories(badline_fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(badline_fuzz PRIVATE badline_jobs_internals -fsanitize=fuzzer)
endif()

if(NOT BADLINE_SANITIZE)
  # A program of its own, since it replaces malloc, as the sanitizers do.
  add_executable(badline_realtime_tests realtime/audio_thread.cpp support/fixtures.cpp support/signals.cpp)
  target_include_directories(badline_realtime_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(badline_realtime_tests PRIVATE -O0)
  target_link_libraries(badline_realtime_tests PRIVATE badline_core_internals GTest::gtest_main ${CMAKE_DL_LIBS})
  gtest_discover_tests(badline_realtime_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

  add_test(NAME Install.AnOutsideProjectFindsAndRunsIt
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples
            -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/projects/outside_project.cmake)
  add_test(NAME Build.KeepsLocalNamesApart
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/projects/local_names
            local_names --build-generator ${CMAKE_GENERATOR} --test-command local_names)
endif()
