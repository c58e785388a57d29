# Loading shared libraries is most of a small job, so the command takes these from the archives that
# lie beside them, where there are any. Left out are libopus, so that LD_LIBRARY_PATH can replace it,
# ICU, whose data is 30 MB, and what libsndfile loads anyway.
set(archives "")
foreach(module fftw3f libbcg729 libxxhash opencore-amrnb opencore-amrwb pocketsphinx spandsp
               vo-amrwbenc yaml-cpp zlib)
  foreach(library IN LISTS badline_${module}_LINK_LIBRARIES)
    string(REGEX REPLACE "\\.so$" ".a" archive ${library})
    if(EXISTS ${archive} AND NOT archive MATCHES "/libm\\.a$")
      list(APPEND archives ${archive})
    endif()
  endforeach()
endforeach()
target_link_libraries(badline_command PRIVATE badline ${archives})
target_link_options(badline_command PRIVATE LINKER:--as-needed)
