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

badline_require_header(CLI/CLI.hpp libcli11-dev)
badline_require_header(pcg_random.hpp libpcg-cpp-dev)
# Loaded when first needed: see src/dsp/stretch.cpp.
badline_require_header(SoundTouchDLL.h libsoundtouch-dev)
# Only Highway's headers are used: see src/base/dispatch.hpp.
badline_require_header(hwy/highway.h libhwy-dev)
badline_report_missing()
pkg_check_modules(badline_libhwy QUIET libhwy)
