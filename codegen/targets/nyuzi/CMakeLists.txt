# The rules for one operation are tried in this order.
lanewise_target(nyuzi
  masks.rules
  arithmetic.rules
  movement.rules
  memory.rules
  frames.rules
  accesses.c
  convention.c
  frames.c
  registers.c
  syntax.c
)
