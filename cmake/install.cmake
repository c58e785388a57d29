include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/badline)
write_basic_package_version_file(badline-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS badline EXPORT badline-targets)
install(TARGETS badline_command)
install(DIRECTORY include/badline TYPE INCLUDE)
install(EXPORT badline-targets NAMESPACE badline:: DESTINATION ${package_dir})
install(FILES cmake/badline-config.cmake cmake/badline-dependencies.cmake
              ${PROJECT_BINARY_DIR}/badline-config-version.cmake
        DESTINATION ${package_dir})

if(TARGET badline_cuda)
  install(TARGETS badline_cuda EXPORT badline-cuda-targets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY cuda/include/badline TYPE INCLUDE)
  install(EXPORT badline-cuda-targets NAMESPACE badline:: DESTINATION ${package_dir})
endif()
