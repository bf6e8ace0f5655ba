# The rules for one operation are tried in this order.
lanewise_target(arm_mve
  flags.rules
  reductions.rules
  movement.rules
  intrinsics.rules
  memory.rules
  gathers.rules
  scalar.rules
  masks.rules
  vector.rules
  aapcs32.c
  operands.c
  revise.c
  sums.c
  syntax.c
)
