find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  set(badline_missing python3-dev)
  badline_report_missing()
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# From Python 3.12 on, pip builds for the stable ABI, so that one wheel serves every later version.
nanobind_add_module(badline_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN badline ${sources})
badline_keep_local_names(badline_python)
target_link_libraries(badline_python PRIVATE badline_cli)
add_dependencies(badline_python badline_typed_steps)
foreach(runtime nanobind-static nanobind-static-abi3)
  if(TARGET ${runtime})
    target_compile_options(${runtime} PRIVATE -Wno-shadow)
  endif()
endforeach()
if(TARGET badline::cuda)
  target_link_libraries(badline_python PRIVATE badline::cuda)
else()
  target_sources(badline_python PRIVATE ../cuda/src/absent.cpp)
  target_include_directories(badline_python PRIVATE ../cuda/include)
endif()
# Only the entry point is exported, so that no other extension's symbols are confused with ours.
target_link_options(badline_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/badline)
set_target_properties(badline_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
install(TARGETS badline_python DESTINATION badline COMPONENT python EXCLUDE_FROM_ALL)

# SoundTouch is loaded at run time, where auditwheel does not see it, so wheels carry their own.
find_library(soundtouch_library libSoundTouchDll.so.1)
if(soundtouch_library)
  file(REAL_PATH ${soundtouch_library} soundtouch_file)
  install(PROGRAMS ${soundtouch_file} DESTINATION badline/libs RENAME libSoundTouchDll.so.1
          COMPONENT python EXCLUDE_FROM_ALL)
  set_property(TARGET badline_python APPEND PROPERTY INSTALL_RPATH $ORIGIN/libs)
endif()

# The tutorials' clips travel with the package, so that they need no checkout and no network.
set(samples /usr/share/pocketsphinx/test/data)
if(EXISTS ${samples}/librivox)
  install(DIRECTORY ${samples}/librivox ${samples}/cards DESTINATION badline/_samples
          COMPONENT python EXCLUDE_FROM_ALL FILES_MATCHING PATTERN *.wav PATTERN *transcription)
  install(FILES /usr/share/doc/pocketsphinx-testdata/copyright DESTINATION badline/_samples
          COMPONENT python EXCLUDE_FROM_ALL OPTIONAL)
endif()

# Links to the sources make the build folder's python/ importable, with edits seen at once.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/badline badline/*.py)
file(MAKE_DIRECTORY ${package})
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/badline/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
