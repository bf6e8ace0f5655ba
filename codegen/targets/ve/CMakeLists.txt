# The rules for one operation are tried in this order.
lanewise_target(ve
  scalar.rules
  packed.rules
  masks.rules
  memory.rules
  arithmetic.rules
  movement.rules
  frames.rules
  accesses.c
  frames.c
  operands.c
  packing.c
  shuffles.c
  syntax.c
  twins.c
)
