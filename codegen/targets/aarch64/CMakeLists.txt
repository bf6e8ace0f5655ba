# The rules for one operation are tried in this order.
lanewise_target(aarch64
  nodes.rules
  idioms.rules
  flags.rules
  memory.rules
  scalar.rules
  float.rules
  multiply.rules
  widths.rules
  integer.rules
  reductions.rules
  movement.rules
  factors.c
  operands.c
  syntax.c
  frames.c
)
