target_sources(lanewise_sim PRIVATE arithmetic.c call.c execute.c syntax.c vector.c)
