# The example and the test programs, as strict C99 and C++11 with every warning an error.
cmake_minimum_required(VERSION 3.18)
project(netinput-tests LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Warnings about the headers count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
add_compile_options(-g -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Werror
                    $<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast>)

add_subdirectory(../example example)

foreach(source echo_game.cpp tally.cpp run_ahead.c wrong_calls.c)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} programs/${source})
  target_link_libraries(${program} PRIVATE netinput::shared)
endforeach()
target_include_directories(run_ahead PRIVATE programs/stand_in)
