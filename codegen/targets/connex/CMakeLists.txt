# The rules for one operation are tried in this order.
lanewise_target(connex
  host.rules
  lanes.rules
  movement.rules
  transfers.rules
  calls.c
  delays.c
  function.c
  in_order.c
  module.c
  offsets.c
  operands.c
  routes.c
  statements.c
  transfers.c
)

# Every output starts with runtime.hpp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime.hpp)
file(READ runtime.hpp digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(CONFIGURE OUTPUT runtime.inc CONTENT "${bytes}\n")

include(GNUInstallDirs)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sim/connex DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lanewise)
