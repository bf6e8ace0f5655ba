target_sources(lanewise_objects PRIVATE
  emit.c
  emit_data.c
  emit_symbols.c
  frame.c
  layout.c
  regalloc/allocate.c
  regalloc/check.c
  regalloc/edges.c
  regalloc/entry.c
  regalloc/instruction.c
  regalloc/liveness.c
  regalloc/moves.c
  regalloc/registers.c
  regalloc/spills.c
)
add_subdirectory(targets)
