target_sources(lanewise_objects PRIVATE helpers.c)

# The rules for one operation are tried in this order.
lanewise_rules(generic
  booleans.rules
  narrow.rules
  arithmetic.rules
  carries.rules
  dots.rules
  shifts.rules
  bits.rules
  division.rules
  resize.rules
  soft_f16.rules
  floats.rules
  float_division.rules
  conversions.rules
  pairs.rules
)
