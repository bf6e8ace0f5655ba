# Wren, the made-up machine of docs/porting.md. Build it with -DLANEWISE_TARGETS=/absolute/path/of/this/folder.
option(WREN_TUNED "Use all of Wren's instructions, not only the base set" ON)

# The rules for one operation are tried in this order.
if(WREN_TUNED)
  lanewise_target(wren tuned.rules base.rules)
else()
  lanewise_target(wren base.rules)
endif()
lanewise_simulator(wren simulator.c)
