target_sources(lanewise_objects PRIVATE helpers.c math.c)
lanewise_rules(math angles.rules exponentials.rules inverse_angles.rules logarithms.rules roots.rules)
