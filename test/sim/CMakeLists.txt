add_executable(nyuzi_sim_test nyuzi_test.c)
target_link_libraries(nyuzi_sim_test PRIVATE lanewise_sim cmocka)
add_test(NAME sim-nyuzi COMMAND nyuzi_sim_test)

add_executable(ve_sim_test ve_test.c)
target_link_libraries(ve_sim_test PRIVATE lanewise_sim cmocka)
add_test(NAME sim-ve COMMAND ve_sim_test)
