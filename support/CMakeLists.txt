target_sources(lanewise_objects PRIVATE
  arena.c
  failure.c
  interner.c
  nearest.c
  refusals.c
  text.c
)
