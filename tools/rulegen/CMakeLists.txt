find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

add_executable(rulegen
  code_call.c
  code_expression.c
  code_instruction.c
  code_match.c
  emit.c
  lexer.c
  main.c
  parse.c
  parse_expression.c
  parse_instruction.c
  parse_pattern.c
  program.c
  source.c
  target_yaml.c
  ${PROJECT_SOURCE_DIR}/ir/op.c
  ${PROJECT_SOURCE_DIR}/ir/type.c
  ${PROJECT_SOURCE_DIR}/support/arena.c
  ${PROJECT_SOURCE_DIR}/support/failure.c
  ${PROJECT_SOURCE_DIR}/support/text.c
)
target_link_libraries(rulegen PRIVATE PkgConfig::YAML)
