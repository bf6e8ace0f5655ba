# The rules for one operation are tried in this order.
lanewise_target(aarch64
  nodes.rules
  flags.rules
  memory.rules
  scalar.rules
  float.rules
  widths.rules
  integer.rules
  reductions.rules
  movement.rules
  operands.c
  syntax.c
  frames.c
)
