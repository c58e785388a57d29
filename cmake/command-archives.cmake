# Loading shared libraries is most of a small job, and PocketSphinx's bring BLAS, LAPACK and Fortran's
# run time. So the command takes these from the archives beside them, where there are any. Libraries
# that make audio stay shared, so that it runs the same code as every other program. (The G.722 of
# Debian 12's libspandsp.a also crashes.)
set(archives "")
foreach(module libxxhash pocketsphinx yaml-cpp zlib)
  foreach(library IN LISTS badline_${module}_LINK_LIBRARIES)
    string(REGEX REPLACE "\\.so$" ".a" archive ${library})
    if(EXISTS ${archive} AND NOT archive MATCHES "/libm\\.a$")
      list(APPEND archives ${archive})
    endif()
  endforeach()
endforeach()
target_link_libraries(badline_command PRIVATE badline ${archives})
target_link_options(badline_command PRIVATE LINKER:--as-needed)
