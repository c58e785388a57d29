# The libraries that badline links. This file is installed, so that find_package(badline) finds
# them in the same way as the build did.

# Stops with the command that installs whatever has been added to badline_missing.
macro(badline_report_missing)
  if(badline_missing)
    list(REMOVE_DUPLICATES badline_missing)
    list(JOIN badline_missing " " badline_missing)
    message(FATAL_ERROR "badline needs system libraries that are missing. On Debian or Ubuntu:\n"
                        "  sudo apt-get install ${badline_missing}\n")
  endif()
endmacro()

# Links the pkg-config `module` into `layer`. The Debian `package` provides it.
macro(badline_require layer module package)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(badline_${module} QUIET IMPORTED_TARGET ${module})
  endif()
  if(badline_${module}_FOUND)
    list(APPEND badline_${layer}_libraries PkgConfig::badline_${module})
    list(APPEND badline_link_flags ${badline_${module}_LDFLAGS})
  else()
    list(APPEND badline_missing ${package})
  endif()
endmacro()

# Links the modules and sets badline_with_PART, if they are all there and the part is wanted.
macro(badline_optional layer part)
  set(badline_with_${part} FALSE)
  if(PKG_CONFIG_FOUND AND NOT ${part} IN_LIST BADLINE_WITHOUT)
    pkg_check_modules(badline_part_${part} QUIET ${ARGN})
    set(badline_with_${part} "${badline_part_${part}_FOUND}")
  endif()
  if(badline_with_${part})
    foreach(module ${ARGN})
      badline_require(${layer} ${module} "")
    endforeach()
  else()
    list(APPEND badline_left_out ${part})
  endif()
endmacro()

set(badline_missing "")
find_package(Threads REQUIRED)
set(badline_core_libraries Threads::Threads ${CMAKE_DL_LIBS})
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND badline_missing pkg-config)
endif()

badline_require(core fftw3f libfftw3-dev)
badline_require(core fmt libfmt-dev)
badline_require(core libhwy libhwy-dev)
badline_require(core libxxhash libxxhash-dev)
badline_require(core opus libopus-dev)
badline_require(core samplerate libsamplerate0-dev)
badline_require(core simdjson libsimdjson-dev)
badline_require(core spandsp libspandsp-dev)
badline_require(core yaml-cpp libyaml-cpp-dev)
badline_optional(core AMR opencore-amrnb opencore-amrwb vo-amrwbenc)
badline_optional(core G729 libbcg729)
badline_optional(core MP3 lame libmpg123)
badline_optional(core VORBIS vorbis vorbisenc)

if(NOT BADLINE_CORE_ONLY)
  badline_require(corpus libarchive libarchive-dev)
  badline_require(corpus libmpg123 libmpg123-dev)
  badline_require(corpus sndfile libsndfile1-dev)
  badline_require(corpus zlib zlib1g-dev)
  badline_require(score icu-i18n libicu-dev)
  badline_require(score icu-uc libicu-dev)
  badline_optional(jobs POCKETSPHINX pocketsphinx)
endif()

# Debian's pocketsphinx.pc lists a folder that does not exist, and one whose err.h would hide the C
# library's. The one file that needs them is given them alone.
if(TARGET PkgConfig::badline_pocketsphinx)
  set_property(TARGET PkgConfig::badline_pocketsphinx PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endif()
