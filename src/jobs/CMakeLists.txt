badline_layer(jobs ON corpus score)
include(${PROJECT_SOURCE_DIR}/cmake/recognizers.cmake)
