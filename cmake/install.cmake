include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/badline)
write_basic_package_version_file(badline-config-version.cmake COMPATIBILITY SameMinorVersion)

configure_file(cmake/badline-config.cmake.in badline-config.cmake @ONLY)

set(pc_libraries -lbadline_core ${badline_link_flags})
if(NOT BADLINE_CORE_ONLY)
  list(PREPEND pc_libraries -lbadline_jobs -lbadline_score -lbadline_corpus)
endif()
if(BADLINE_SHERPA_ONNX)
  list(APPEND pc_libraries -L${BADLINE_SHERPA_ONNX}/lib -Wl,-rpath,${BADLINE_SHERPA_ONNX}/lib
       -lsherpa-onnx-c-api)
endif()
list(JOIN pc_libraries " " pc_libraries)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/badline.pc.in badline.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/badline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(EXPORT badline-targets NAMESPACE badline:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/badline-config.cmake cmake/badline-dependencies.cmake
              ${PROJECT_BINARY_DIR}/badline-config-version.cmake
        DESTINATION ${package_dir})

if(TARGET badline_cuda)
  install(TARGETS badline_cuda EXPORT badline-cuda-targets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY cuda/include/badline TYPE INCLUDE)
  install(EXPORT badline-cuda-targets NAMESPACE badline:: DESTINATION ${package_dir})
endif()
