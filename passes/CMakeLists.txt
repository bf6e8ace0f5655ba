target_sources(lanewise_objects PRIVATE
  known_bits.c
)
