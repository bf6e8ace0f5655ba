# The rules for one operation are tried in this order.
lanewise_target(x86_avx2
  flags.rules
  scalar.rules
  float.rules
  integer.rules
  widths.rules
  movement.rules
  shuffles.rules
  frames.rules
  encode.c
  linking.c
  frames.c
  syntax.c
  system_v.c
)
