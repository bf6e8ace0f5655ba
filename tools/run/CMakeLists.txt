add_executable(vrun main.c)
target_link_libraries(vrun PRIVATE lanewise_tool lanewise_sim)
