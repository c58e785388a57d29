# The command is a library too, so that the Python package can offer it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(badline_cli STATIC ${sources})
badline_keep_local_names(badline_cli)
target_include_directories(badline_cli PUBLIC ..)
target_link_libraries(badline_cli PUBLIC badline_jobs_internals)

add_executable(badline_command main.cpp)
set_target_properties(badline_command PROPERTIES OUTPUT_NAME badline)
target_link_libraries(badline_command PRIVATE badline_cli)
install(TARGETS badline_command)
