# Older releases lack some of the types, and disagree with themselves about more of them.
find_program(LANEWISE_SIGNATURES_CLANG clang-22 DOC "The compiler that random signatures are checked against")

add_executable(check-signatures check.c generate.c main.c write.c)
set_target_properties(check-signatures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_compile_definitions(check-signatures PRIVATE _XOPEN_SOURCE=700 VLLC="$<TARGET_FILE:vllc>"
  CLANG="$<$<BOOL:${LANEWISE_SIGNATURES_CLANG}>:${LANEWISE_SIGNATURES_CLANG}>"
  RUN_AVX512="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-avx512"
  INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs" BOARD="${PROJECT_SOURCE_DIR}/test/harness/board")
target_link_libraries(check-signatures PRIVATE lanewise_tool)
add_dependencies(check-signatures vllc)

foreach(target x86-avx2 x86-avx512 aarch64 aarch64-sve arm-mve riscv-v)
  add_test(NAME signatures:${target} COMMAND check-signatures ${target} --count 150)
  set_tests_properties(signatures:${target} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
