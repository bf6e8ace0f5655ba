add_subdirectory(check)
add_subdirectory(harness)
add_subdirectory(codegen)
add_subdirectory(sim)
