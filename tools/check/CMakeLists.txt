add_executable(vcheck check.c directives.c main.c pattern.c source.c update.c variables.c)
target_compile_definitions(vcheck PRIVATE VCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(vcheck PRIVATE lanewise_tool Lanewise::pcre2)
