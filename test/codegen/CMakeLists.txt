add_executable(regalloc_test regalloc_test.c random_function.c tiny_target.c)
target_link_libraries(regalloc_test PRIVATE lanewise_objects cmocka)
add_test(NAME regalloc COMMAND regalloc_test)
