# Each folder here is a target, whose CMakeLists.txt calls lanewise_target.
set(LANEWISE_TARGETS "" CACHE STRING "The folders of codegen/targets to build; all if empty")

set(folders ${LANEWISE_TARGETS})
if(NOT folders)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

get_property(names GLOBAL PROPERTY LANEWISE_TARGET_NAMES)
set(declarations "")
set(addresses "")
foreach(name IN LISTS names)
  string(APPEND declarations "extern const Target ${name}_target;\n")
  string(APPEND addresses "&${name}_target, ")
endforeach()
file(CONFIGURE OUTPUT all_targets.c CONTENT [[
#include "codegen/target.h"

@declarations@
const Target *const all_targets[] = {@addresses@NULL};
]] @ONLY)
target_sources(lanewise_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_targets.c)
