add_executable(lanewise-bench chart.c compile_time.c growth.c kernels.c latency.c length_loops.c main.c math.c platform.c
  process.c routines.c speed.c table.c ${PROJECT_SOURCE_DIR}/test/harness/buffers.c)
set_target_properties(lanewise-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_compile_definitions(lanewise-bench PRIVATE _DEFAULT_SOURCE ROOT="${PROJECT_SOURCE_DIR}"
  TOOLS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" LIBRARIES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" C_FLAGS="${CMAKE_C_FLAGS}")
target_link_libraries(lanewise-bench PRIVATE lanewise_tool m)
add_dependencies(lanewise-bench vllc vrun)
add_subdirectory(neon)
add_subdirectory(x86)
