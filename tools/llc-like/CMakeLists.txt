add_executable(vllc main.c)
target_link_libraries(vllc PRIVATE lanewise_tool lanewise_views)
