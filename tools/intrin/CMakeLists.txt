set(borrowed support/arena.c support/failure.c support/interner.c support/text.c driver/yaml_tree.c)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(vintrin builtins.c c_body.c c_primitives.c c_types.c emit_header.c emit_listings.c emit_tests.c
  emit_vir.c evaluate.c instances.c load.c main.c members.c names.c operations.c source.c syntax.c types.c values.c
  ${borrowed})
target_link_libraries(vintrin PRIVATE lanewise_tool Lanewise::pcre2 Lanewise::yaml)
