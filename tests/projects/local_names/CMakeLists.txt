# Each file has a local function of the same name. As one unit, they would call the wrong one.
cmake_minimum_required(VERSION 3.25)
project(local_names LANGUAGES CXX)
set(CMAKE_UNITY_BUILD ON)
include(../../../cmake/unity.cmake)
add_executable(local_names first.cpp second.cpp)
badline_keep_local_names(local_names)
