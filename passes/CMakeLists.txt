target_sources(lanewise_objects PRIVATE
  combine/demanded_bits.c
  combine/memory.c
  combine/predicates.c
  combine/shuffles.c
  dag_combine.c
  known_bits.c
)

lanewise_rules(simplify
  combine/arithmetic.rules
  combine/bits.rules
  combine/idioms.rules
  combine/masks.rules
  combine/lanes.rules
  combine/masked.rules
)
