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

# Links the pkg-config `module`, which the Debian `package` provides.
macro(badline_require module package)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(badline_${module} QUIET IMPORTED_TARGET ${module})
  endif()
  if(badline_${module}_FOUND)
    list(APPEND badline_libraries PkgConfig::badline_${module})
  else()
    list(APPEND badline_missing ${package})
  endif()
endmacro()

set(badline_missing "")
find_package(Threads REQUIRED)
set(badline_libraries Threads::Threads ${CMAKE_DL_LIBS})
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND badline_missing pkg-config)
endif()

badline_require(fftw3f libfftw3-dev)
badline_require(fmt libfmt-dev)
badline_require(icu-i18n libicu-dev)
badline_require(icu-uc libicu-dev)
badline_require(lame libmp3lame-dev)
badline_require(libarchive libarchive-dev)
badline_require(libbcg729 libbcg729-dev)
badline_require(libmpg123 libmpg123-dev)
badline_require(libxxhash libxxhash-dev)
badline_require(opencore-amrnb libopencore-amrnb-dev)
badline_require(opencore-amrwb libopencore-amrwb-dev)
badline_require(opus libopus-dev)
badline_require(pocketsphinx libpocketsphinx-dev)
list(REMOVE_ITEM badline_missing libpocketsphinx-dev)  # Without it, the recognizer says so.
badline_require(samplerate libsamplerate0-dev)
badline_require(simdjson libsimdjson-dev)
badline_require(sndfile libsndfile1-dev)
badline_require(spandsp libspandsp-dev)
badline_require(vo-amrwbenc libvo-amrwbenc-dev)
badline_require(vorbis libvorbis-dev)
badline_require(vorbisenc libvorbis-dev)
badline_require(yaml-cpp libyaml-cpp-dev)
badline_require(zlib zlib1g-dev)

# Debian's pocketsphinx.pc lists a folder that does not exist, and one whose err.h would hide the C
# library's. The one file that needs them is given them alone.
if(TARGET PkgConfig::badline_pocketsphinx)
  set_property(TARGET PkgConfig::badline_pocketsphinx PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endif()
