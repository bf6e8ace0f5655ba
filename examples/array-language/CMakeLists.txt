# Builds with the rest of Lanewise, or alone against an installed one.
cmake_minimum_required(VERSION 3.21)
project(Arrays LANGUAGES C)

if(NOT TARGET Lanewise::lanewise)
  find_package(Lanewise 0.1 REQUIRED)
endif()

add_executable(arrays arrays.c)
target_link_libraries(arrays PRIVATE Lanewise::lanewise)
