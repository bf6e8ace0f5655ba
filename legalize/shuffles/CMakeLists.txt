target_sources(lanewise_objects PRIVATE emit.c fallback.c halves.c lower.c match.c picks.c plan.c sequences.c split.c webs.c)
