add_library(lanewise_sim STATIC assembler.c directives.c expression.c lexer.c literal.c memory.c run.c sim.c symbols.c)
target_link_libraries(lanewise_sim PRIVATE m)

# Each of these folders adds its sources to the library, and defines <folder>_simulator.
set(simulators nyuzi ve)

foreach(simulator IN LISTS simulators)
  add_subdirectory(${simulator})
  string(APPEND simulator_list "SIMULATOR(${simulator})\n")
endforeach()
file(CONFIGURE OUTPUT simulators.inc CONTENT "${simulator_list}")
