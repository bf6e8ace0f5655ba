# The shared library exports only its API, so the tools have their own copies of these.
set(borrowed driver/sniff.c support/arena.c support/failure.c support/nearest.c support/text.c)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(lanewise_tool STATIC arguments.c files.c report.c invocation.c ${borrowed})
target_link_libraries(lanewise_tool PUBLIC lanewise)
