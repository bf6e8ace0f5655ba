# `ninja -C build bench-neon` compares NEON code on x86 through Lanewise with the same code on SIMDe.
find_path(LANEWISE_SIMDE_INCLUDE_DIR simde/arm/neon.h)
if(NOT LANEWISE_SIMDE_INCLUDE_DIR OR NOT LANEWISE_CLANG)
  return()
endif()

set(clang ${LANEWISE_CLANG} -O2 -march=x86-64-v3 ${CMAKE_CURRENT_SOURCE_DIR}/inputs/kernels.c)
add_custom_target(bench-neon
  COMMAND ${clang} -DON_SIMDE -c -o simde.o
  COMMAND ${clang} -I ${PROJECT_BINARY_DIR}/include/lanewise/intrin -S -emit-llvm -o lanewise.ll
  COMMAND vllc --target x86-avx2 lanewise.ll -o lanewise.s
  COMMAND ${CMAKE_C_COMPILER} -O2 ${CMAKE_CURRENT_SOURCE_DIR}/main.c lanewise.s simde.o -lm -o compare
  COMMAND ./compare
  USES_TERMINAL VERBATIM)
add_dependencies(bench-neon intrinsics)
