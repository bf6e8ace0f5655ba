target_sources(lanewise_objects PRIVATE
  alias.c
  builder.c
  cfg.c
  fold.c
  graph.c
  module.c
  op.c
  rewrite.c
  rule_log.c
  rule_support.c
  type.c
  uses.c
)
