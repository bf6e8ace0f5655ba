add_executable(vrun main.c native.c)
target_link_libraries(vrun PRIVATE lanewise_tool lanewise_sim)
