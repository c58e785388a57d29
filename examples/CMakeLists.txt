# This folder also builds alone, against an installed badline.
cmake_minimum_required(VERSION 3.25)
project(badline_examples LANGUAGES CXX)
if(NOT TARGET badline::badline)
  find_package(badline REQUIRED)
endif()

foreach(example IN ITEMS
    augment_clip
    custom_step
    link_recognizer
    load_batches
    make_features
    prepare_corpus
    score_text
    stream_call
    typed_recipe)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE badline::badline)
endforeach()

find_package(GTest QUIET)
if(GTest_FOUND)
  add_executable(robustness_test robustness_test.cpp)
  target_link_libraries(robustness_test PRIVATE badline::badline GTest::gtest_main)
  add_test(NAME Example.GatesARecognizer COMMAND robustness_test)
endif()
