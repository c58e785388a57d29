# Installs badline, moves the installation, and builds and runs a copy of the examples against it.
set(work ${BUILD}/outside)
set(cards /usr/share/pocketsphinx/test/data/cards)
set(clip ${cards}/001.wav)
file(REMOVE_RECURSE ${work})
file(COPY ${EXAMPLES}/ DESTINATION ${work}/project)

function(run expected)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output
                  RESULT_VARIABLE status)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${expected}")
    message(FATAL_ERROR "${ARGN}\nended with ${status}, and should print '${expected}':\n${output}")
  endif()
endfunction()

run("badline-config" ${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/staging)
file(RENAME ${work}/staging ${work}/prefix)
run("call-train" ${work}/prefix/bin/badline presets)
run("Generating done" ${CMAKE_COMMAND} -S ${work}/project -B ${work}/build -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${work}/prefix -DCMAKE_CXX_COMPILER=${COMPILER})
run("augment_clip" ${CMAKE_COMMAND} --build ${work}/build)
run("\"type\":\"opus\"" ${work}/build/augment_clip ${clip} ${work}/call.wav)
run("\"type\":\"crackle\".*the same audio" ${work}/build/custom_step ${clip} ${work}/crackle.wav)
run("latency [1-9].*\"type\":\"opus\"" ${work}/build/stream_call ${clip} ${work}/live.wav)
run("ran opus" ${work}/build/typed_recipe)
run("80 mels" ${work}/build/make_features ${clip})
run("WER 25%" ${work}/build/score_text)
run("wrote [1-9]" ${work}/build/prepare_corpus ${cards} ${work}/corpus)
run("epoch 1: 1 x" ${work}/build/load_batches ${clip})
file(WRITE ${work}/clip.jsonl "{\"audio_filepath\": \"${clip}\", \"text\": \"ten of clubs\"}\n"
     "{\"audio_filepath\": \"${cards}/003.wav\", \"text\": \"seven of clubs\"}\n")
run("g711-babble-10db +[0-9]" ${work}/build/link_recognizer ${work}/clip.jsonl)

file(GLOB_RECURSE pc ${work}/prefix/badline.pc)
execute_process(COMMAND pkg-config --cflags --libs ${pc} OUTPUT_VARIABLE flags)
separate_arguments(flags UNIX_COMMAND "${flags}")
run("" ${COMPILER} -std=c++20 ${work}/project/augment_clip.cpp ${flags} -o ${work}/by_pkg_config)
run("opus" ${work}/by_pkg_config ${clip} ${work}/call.wav)
