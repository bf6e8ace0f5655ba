add_executable(vopt main.c)
target_link_libraries(vopt PRIVATE lanewise_tool lanewise_views)
