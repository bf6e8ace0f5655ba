target_sources(lanewise_objects PRIVATE
  bitcasts.c
  boundaries.c
  constants.c
  engine.c
  freezes.c
  full_trips.c
  lanes.c
  lengths.c
  mask_forms.c
  masks.c
  math.c
  memory.c
  pairs.c
  pieces.c
  predicates.c
  reductions.c
  refusals.c
  scalable.c
  scalable_loops.c
  setcc.c
  split.c
  switches.c
  wide_vectors.c
)
lanewise_rules(structure structure.rules permutes.rules)
add_subdirectory(expand)
add_subdirectory(shuffles)
