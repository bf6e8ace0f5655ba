cmake_minimum_required(VERSION 3.21)
project(Lanewise VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(LANEWISE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Folding and the interpreter must round every float operation on its own.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off)
if(LANEWISE_WERROR)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_POSIX_C_SOURCE=200809L)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR})

# Everything in the library. Unit tests link these objects; the tools link the shared library.
add_library(lanewise_objects OBJECT)
target_link_libraries(lanewise_objects PUBLIC m)
include(cmake/Rules.cmake)
add_subdirectory(tools/rulegen)
add_subdirectory(support)
add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(codegen/targets)

add_subdirectory(sim)
add_subdirectory(tools/check)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
