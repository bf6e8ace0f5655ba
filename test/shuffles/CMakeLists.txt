add_executable(shuffles_test shuffles_test.c)
target_link_libraries(shuffles_test PRIVATE lanewise_objects cmocka)
add_test(NAME shuffles COMMAND shuffles_test)
