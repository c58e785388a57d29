# The recognizers that are linked in. Their headers define bare macros, so each compiles alone.
set_source_files_properties(jobs/recognizers/pocketsphinx.cpp jobs/recognizers/sherpa_onnx.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

pkg_get_variable(pocketsphinx_models pocketsphinx modeldir)
list(TRANSFORM badline_pocketsphinx_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE sphinx_includes)
set_property(SOURCE jobs/recognizers/pocketsphinx.cpp PROPERTY COMPILE_OPTIONS ${sphinx_includes})
set_property(SOURCE jobs/recognizers/pocketsphinx.cpp PROPERTY COMPILE_DEFINITIONS
  BADLINE_POCKETSPHINX_MODELS="${pocketsphinx_models}"
  BADLINE_POCKETSPHINX_VERSION="${badline_pocketsphinx_VERSION}")

set(BADLINE_SHERPA_ONNX "" CACHE PATH "A folder with sherpa-onnx's include/ and lib/, to link it")
if(BADLINE_SHERPA_ONNX)
  find_library(sherpa_onnx_library sherpa-onnx-c-api PATHS ${BADLINE_SHERPA_ONNX}/lib
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  target_link_libraries(badline PRIVATE ${sherpa_onnx_library})
  set_source_files_properties(jobs/recognizers/sherpa_onnx.cpp PROPERTIES
    COMPILE_DEFINITIONS BADLINE_WITH_SHERPA_ONNX
    COMPILE_OPTIONS "-isystem;${BADLINE_SHERPA_ONNX}/include")
  list(APPEND CMAKE_INSTALL_RPATH ${BADLINE_SHERPA_ONNX}/lib)
endif()
