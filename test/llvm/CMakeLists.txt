add_executable(constructs_test constructs_test.c)
target_link_libraries(constructs_test PRIVATE lanewise_objects cmocka)
add_test(NAME llvm-constructs COMMAND constructs_test)

add_executable(list-constructs list_constructs.c)
set_target_properties(list-constructs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_link_libraries(list-constructs PRIVATE lanewise_objects)
