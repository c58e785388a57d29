# Header-only libraries, which users of an installed badline do not need.
macro(badline_require_header header package)
  string(MAKE_C_IDENTIFIER "badline_${package}_include" variable)
  find_path(${variable} ${header})
  if(${variable})
    include_directories(SYSTEM ${${variable}})
  else()
    list(APPEND badline_missing ${package})
  endif()
endmacro()

badline_require_header(pcg_random.hpp libpcg-cpp-dev)
if(NOT BADLINE_CORE_ONLY)
  badline_require_header(CLI/CLI.hpp libcli11-dev)
endif()
badline_report_missing()

# Only libarchive's tar reader is used. The shared library would load half a dozen others at every
# start, and Debian's needs a newer glibc than Ubuntu 22.04 has, which would tie the wheel to that.
find_library(badline_static_libarchive libarchive.a)
if(badline_static_libarchive AND TARGET PkgConfig::badline_libarchive)
  include(CheckCXXSourceCompiles)
  block()
    set(CMAKE_REQUIRED_QUIET TRUE)
    set(CMAKE_REQUIRED_FLAGS -fPIC)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:--no-undefined)
    set(CMAKE_REQUIRED_LIBRARIES ${badline_static_libarchive} z)
    check_cxx_source_compiles("#include <archive.h>
      int main() { return archive_read_support_format_tar(archive_read_new()); }" badline_tar_links_alone)
  endblock()
  if(badline_tar_links_alone)
    set_property(TARGET PkgConfig::badline_libarchive
                 PROPERTY INTERFACE_LINK_LIBRARIES ${badline_static_libarchive} z)
  endif()
endif()

# Loaded when first needed: see src/core/dsp/stretch.cpp.
find_path(badline_soundtouch_include SoundTouchDLL.h)
if(badline_soundtouch_include AND NOT SOUNDTOUCH IN_LIST BADLINE_WITHOUT)
  include_directories(SYSTEM ${badline_soundtouch_include})
  set(badline_with_SOUNDTOUCH TRUE)
else()
  list(APPEND badline_left_out SOUNDTOUCH)
endif()
if(badline_left_out)
  message(NOTICE "badline is built without ${badline_left_out}. scripts/packages lists their libraries.")
endif()
