include(${CMAKE_CURRENT_LIST_DIR}/badline-dependencies.cmake)
badline_report_missing()
include(${CMAKE_CURRENT_LIST_DIR}/badline-targets.cmake)
