# Leaves out the sources of steps whose libraries are missing, and tells the code what to ask for.
macro(badline_optional_steps name packages)
  if(badline_with_${name})
    list(APPEND lacks BADLINE_LACKS_${name}="")
  else()
    list(APPEND lacks BADLINE_LACKS_${name}="${packages}")
    foreach(source ${ARGN})
      list(APPEND without ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp)
    endforeach()
  endif()
endmacro()

badline_optional_steps(AMR "libopencore-amrnb-dev, libopencore-amrwb-dev and libvo-amrwbenc-dev"
                       codecs/amr steps/amr_nb steps/amr_wb)
badline_optional_steps(G729 libbcg729-dev codecs/g729 steps/g729)
badline_optional_steps(LC3 liblc3-dev codecs/lc3 steps/lc3)
badline_optional_steps(MP3 "libmp3lame-dev and libmpg123-dev" codecs/mp3 steps/mp3)
badline_optional_steps(SBC libsbc-dev codecs/msbc steps/msbc)
badline_optional_steps(SOUNDTOUCH libsoundtouch-dev dsp/stretch steps/pitch steps/tempo)
badline_optional_steps(VORBIS libvorbis-dev codecs/vorbis steps/vorbis)
badline_optional_steps(WEBRTC "libwebrtc-audio-processing-dev 0.3" dsp/suppressor steps/denoise)

badline_layer(core WITHOUT ${without})

include(${PROJECT_SOURCE_DIR}/cmake/presets.cmake)
set_property(SOURCE graph/presets.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
# WebRTC's headers define macros with common names.
set_property(SOURCE dsp/suppressor.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(SOURCE steps/built_in.cpp PROPERTY COMPILE_DEFINITIONS ${lacks})
set_property(SOURCE graph/version.cpp PROPERTY COMPILE_DEFINITIONS ${lacks}
  BADLINE_VERSION="${PROJECT_VERSION}"
  BADLINE_AMR_VERSION="${badline_opencore-amrnb_VERSION}"
  BADLINE_AMR_WB_ENCODER_VERSION="${badline_vo-amrwbenc_VERSION}"
  BADLINE_BCG729_VERSION="${badline_libbcg729_VERSION}"
  BADLINE_LAME_VERSION="${badline_lame_VERSION}"
  BADLINE_MPG123_VERSION="${badline_libmpg123_VERSION}"
  BADLINE_VORBIS_VERSION="${badline_vorbis_VERSION}"
  BADLINE_LC3_VERSION="${badline_lc3_VERSION}"
  BADLINE_SBC_VERSION="${badline_sbc_VERSION}"
  BADLINE_WEBRTC_VERSION="${badline_webrtc-audio-processing_VERSION}"
  BADLINE_HIGHWAY_VERSION="${badline_libhwy_VERSION}"
  BADLINE_SPANDSP_VERSION="${badline_spandsp_VERSION}")
