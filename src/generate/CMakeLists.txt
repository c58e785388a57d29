add_executable(badline_generate typed_steps.cpp)
target_link_libraries(badline_generate PRIVATE badline_core_internals)

set(header ${PROJECT_BINARY_DIR}/include/badline/steps.hpp)
set(module ${PROJECT_BINARY_DIR}/python/badline/_typed_steps.py)
add_custom_command(OUTPUT ${header} ${module} COMMAND badline_generate ${header} ${module}
                   DEPENDS badline_generate)
add_custom_target(badline_typed_steps ALL DEPENDS ${header} ${module})
target_include_directories(badline_core INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/badline)
install(FILES ${module} DESTINATION badline COMPONENT python EXCLUDE_FROM_ALL)
