add_library(lanewise_fuzzing OBJECT check.c generate.c generate_frozen.c generate_memory.c generate_operations.c
  generate_values.c input.c loaded.c native.c reduce.c same_code.c start.c)
target_compile_definitions(lanewise_fuzzing PRIVATE RUNNER_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/runner.c"
  BOARD="${PROJECT_SOURCE_DIR}/test/harness/board"
  RISCV="${PROJECT_SOURCE_DIR}/test/harness/riscv"
  RUN_AVX512="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-avx512"
  SIM_FOLDER="${PROJECT_SOURCE_DIR}/sim")
target_link_libraries(lanewise_fuzzing PRIVATE lanewise_objects lanewise_sim)

add_executable(lanewise-fuzz main.c)
set_target_properties(lanewise-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_link_libraries(lanewise-fuzz PRIVATE lanewise_fuzzing lanewise_objects lanewise_sim)

# The tests in ../coverage count on these seeds being run.
add_test(NAME fuzz COMMAND lanewise-fuzz --count 2000)
get_property(outside GLOBAL PROPERTY LANEWISE_SIMULATOR_NAMES)
foreach(target x86-avx2 x86-avx512 nyuzi aarch64 aarch64+dotprod,fullfp16,i8mm aarch64-sve arm-mve riscv-v ve ${outside})
  add_test(NAME fuzz:${target} COMMAND lanewise-fuzz --target ${target} --count 600)
  set_tests_properties(fuzz:${target} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME fuzz:x86-avx512-features COMMAND lanewise-fuzz --seed 1001 --count 300 --quick
  --target x86-avx512+avx512vnni,avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx512bitalg)
set_tests_properties(fuzz:x86-avx512-features PROPERTIES SKIP_RETURN_CODE 77)
# Only on the smallest machine does a fixed vector fill its registers.
add_test(NAME fuzz:riscv-v:128 COMMAND lanewise-fuzz --target riscv-v --seed 601 --count 300)
set_tests_properties(fuzz:riscv-v:128 PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT VLEN=128)
add_test(NAME fuzz:aarch64-sve:128 COMMAND lanewise-fuzz --target aarch64-sve --seed 601 --count 300)
set_tests_properties(fuzz:aarch64-sve:128 PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT VLEN=128)
# Its programs go through a C++ compiler.
add_test(NAME fuzz:connex COMMAND lanewise-fuzz --target connex --count 40)
set_tests_properties(fuzz:connex PROPERTIES SKIP_RETURN_CODE 77)
