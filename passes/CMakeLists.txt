target_sources(lanewise_objects PRIVATE
  combine/demanded_bits.c
  combine/memory.c
  combine/predicates.c
  combine/shuffles.c
  dag_combine.c
  known_bits.c
  promote_slots.c
  slot_variables.c
  loops/hoist.c
  loops/induction.c
  loops/loops.c
  loops/sink.c
  loops/steps.c
  optimize_loops.c
  simplify_cfg.c
)

lanewise_rules(simplify
  combine/arithmetic.rules
  combine/bits.rules
  combine/division.rules
  combine/idioms.rules
  combine/masks.rules
  combine/lanes.rules
  combine/masked.rules
)
