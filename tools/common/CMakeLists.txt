add_library(lanewise_tool STATIC arguments.c files.c report.c invocation.c ${PROJECT_SOURCE_DIR}/support/nearest.c)
target_link_libraries(lanewise_tool PUBLIC lanewise)
