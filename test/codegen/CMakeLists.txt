add_executable(regalloc_test regalloc_test.c random_function.c tiny_target.c)
target_link_libraries(regalloc_test PRIVATE lanewise_objects cmocka)
add_test(NAME regalloc COMMAND regalloc_test)

add_executable(emit_test emit_test.c tiny_target.c)
target_link_libraries(emit_test PRIVATE lanewise_objects cmocka)
add_test(NAME emit COMMAND emit_test)
