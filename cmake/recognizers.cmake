# The recognizers that are linked in, each if it is there. Their headers define bare macros, so each
# compiles alone.
set(recognizers ${PROJECT_SOURCE_DIR}/src/jobs/recognizers)
set_source_files_properties(${recognizers}/pocketsphinx.cpp ${recognizers}/sherpa_onnx.cpp
  ${recognizers}/http.cpp ${recognizers}/built_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(badline_with_POCKETSPHINX)
  pkg_get_variable(pocketsphinx_models pocketsphinx modeldir)
  list(TRANSFORM badline_pocketsphinx_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE sphinx_includes)
  set_property(SOURCE ${recognizers}/pocketsphinx.cpp PROPERTY COMPILE_OPTIONS ${sphinx_includes})
  set_property(SOURCE ${recognizers}/pocketsphinx.cpp ${recognizers}/built_in.cpp
    APPEND PROPERTY COMPILE_DEFINITIONS BADLINE_WITH_POCKETSPHINX
    BADLINE_POCKETSPHINX_MODELS="${pocketsphinx_models}"
    BADLINE_POCKETSPHINX_VERSION="${badline_pocketsphinx_VERSION}")
endif()

# Loaded when first needed, so only its header is used here.
find_path(badline_curl_include curl/curl.h)
if(badline_curl_include AND NOT CURL IN_LIST BADLINE_WITHOUT)
  target_include_directories(badline_jobs SYSTEM PRIVATE ${badline_curl_include})
  set_property(SOURCE ${recognizers}/http.cpp PROPERTY COMPILE_DEFINITIONS BADLINE_WITH_CURL)
else()
  message(NOTICE "badline is built without CURL, which openai:URL needs.")
endif()

set(BADLINE_SHERPA_ONNX "" CACHE PATH "A folder with sherpa-onnx's include/ and lib/, to link it")
if(BADLINE_SHERPA_ONNX)
  find_library(sherpa_onnx_library sherpa-onnx-c-api PATHS ${BADLINE_SHERPA_ONNX}/lib
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  target_link_libraries(badline_jobs PRIVATE ${sherpa_onnx_library})
  set_property(SOURCE ${recognizers}/sherpa_onnx.cpp
    PROPERTY COMPILE_OPTIONS -isystem ${BADLINE_SHERPA_ONNX}/include)
  set_property(SOURCE ${recognizers}/sherpa_onnx.cpp ${recognizers}/built_in.cpp
    APPEND PROPERTY COMPILE_DEFINITIONS BADLINE_WITH_SHERPA_ONNX)
endif()
