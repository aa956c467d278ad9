# Gives a game the targets netinput::static and netinput::shared, through add_subdirectory.
cmake_minimum_required(VERSION 3.18)
project(netinput LANGUAGES C)

set(NETINPUT_LIBRARY_DIR "" CACHE PATH "A folder with libraries that are built already. If it is empty, cargo builds them.")

set(folder "${NETINPUT_LIBRARY_DIR}")
if(NOT folder)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
if(WIN32)
  set(static_file "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}netinput_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(shared_file "${folder}/netinput_c.dll")
  set(import_file "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}netinput_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(system_libraries ws2_32 userenv ntdll bcrypt advapi32 dbghelp)
else()
  set(static_file "${folder}/libnetinput_c.a")
  set(shared_file "${folder}/libnetinput_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  find_package(Threads REQUIRED)
  set(system_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endif()

add_library(netinput_static STATIC IMPORTED GLOBAL)
set_target_properties(netinput_static PROPERTIES
  IMPORTED_LOCATION "${static_file}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include"
  INTERFACE_LINK_LIBRARIES "${system_libraries}")
# The archive holds whole crates, of which a game needs a small part.
target_link_options(netinput_static INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections>)
add_library(netinput::static ALIAS netinput_static)

add_library(netinput_shared SHARED IMPORTED GLOBAL)
set_target_properties(netinput_shared PROPERTIES
  IMPORTED_LOCATION "${shared_file}"
  IMPORTED_IMPLIB "${import_file}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
add_library(netinput::shared ALIAS netinput_shared)

if(NOT NETINPUT_LIBRARY_DIR)
  find_program(NETINPUT_CARGO cargo REQUIRED)
  # It runs on every build, since only cargo knows whether anything is out of date.
  add_custom_target(netinput_cargo
    COMMAND "${NETINPUT_CARGO}" build --locked --release --package netinput-c
            --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
    BYPRODUCTS "${static_file}" "${shared_file}" ${import_file}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  add_dependencies(netinput_static netinput_cargo)
  add_dependencies(netinput_shared netinput_cargo)
endif()
