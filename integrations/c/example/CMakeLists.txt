cmake_minimum_required(VERSION 3.18)
project(joust LANGUAGES C)

add_subdirectory(.. netinput)

add_executable(joust joust.c)
target_link_libraries(joust PRIVATE netinput::static)

# The same game, with a load that forgets the random generator.
add_executable(joust-bug joust.c)
target_compile_definitions(joust-bug PRIVATE JOUST_BUG)
target_link_libraries(joust-bug PRIVATE netinput::static)
