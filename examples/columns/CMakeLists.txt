# Builds with the rest of Lanewise, or alone against an installed one.
cmake_minimum_required(VERSION 3.21)
project(Columns LANGUAGES C)

if(NOT TARGET Lanewise::lanewise)
  find_package(Lanewise 0.1 REQUIRED)
endif()

add_executable(columns columns.c)
target_link_libraries(columns PRIVATE Lanewise::lanewise)
