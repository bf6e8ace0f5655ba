# Each folder here is a target, whose CMakeLists.txt calls lanewise_target. So is any other that LANEWISE_TARGETS names.
set(LANEWISE_TARGETS "" CACHE STRING "The targets to build, as folders of codegen/targets or absolute paths; all if empty")

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE own_folders)
set(folders ${LANEWISE_TARGETS})
if(NOT folders)
  set(folders ${own_folders})
endif()
list(REMOVE_ITEM own_folders ${folders})
string(COMPARE EQUAL "${own_folders}" "" has_all)
set_property(GLOBAL PROPERTY LANEWISE_HAS_ALL_TARGETS ${has_all})

foreach(folder IN LISTS folders)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE OUTPUT_VARIABLE source)
  if(NOT EXISTS ${source}/CMakeLists.txt)
    message(FATAL_ERROR "LANEWISE_TARGETS: '${folder}' is neither a folder of codegen/targets nor the absolute path of a target")
  endif()
  string(REGEX REPLACE "/$" "" source ${source})
  cmake_path(GET source FILENAME name)
  add_subdirectory(${source} ${name})
  if(IS_ABSOLUTE ${folder})
    target_include_directories(lanewise_objects PUBLIC ${source})
    set_property(GLOBAL APPEND PROPERTY LANEWISE_OUTSIDE_TARGETS ${source})
  endif()
endforeach()

get_property(names GLOBAL PROPERTY LANEWISE_TARGET_NAMES)
set(declarations "")
set(addresses "")
set(intrinsics "")
foreach(name IN LISTS names)
  string(APPEND declarations "extern const Target ${name}_target;\nextern const TargetIntrinsics ${name}_intrinsics;\n")
  string(APPEND addresses "&${name}_target, ")
  string(APPEND intrinsics "&${name}_intrinsics, ")
endforeach()
file(CONFIGURE OUTPUT all_targets.c CONTENT [[
#include "codegen/target.h"
#include "ir/target_intrinsics.h"

@declarations@
const Target *const all_targets[] = {@addresses@NULL};
const TargetIntrinsics *const all_target_intrinsics[] = {@intrinsics@NULL};
]] @ONLY)
target_sources(lanewise_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_targets.c)
