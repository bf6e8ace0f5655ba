add_library(lanewise_sim STATIC assembler.c directives.c expression.c lexer.c literal.c memory.c run.c sim.c symbols.c)
target_link_libraries(lanewise_sim PRIVATE m)

# Each of these folders adds its sources to the library, and defines <folder>_simulator.
set(simulators nyuzi ve)

foreach(simulator IN LISTS simulators)
  add_subdirectory(${simulator})
endforeach()

# These come from lanewise_simulator.
get_property(outside_names GLOBAL PROPERTY LANEWISE_SIMULATOR_NAMES)
get_property(outside_sources GLOBAL PROPERTY LANEWISE_SIMULATOR_SOURCES)
target_sources(lanewise_sim PRIVATE ${outside_sources})

foreach(simulator IN LISTS simulators outside_names)
  string(APPEND simulator_list "SIMULATOR(${simulator})\n")
endforeach()
file(CONFIGURE OUTPUT simulators.inc CONTENT "${simulator_list}")
