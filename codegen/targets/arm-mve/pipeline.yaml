extends: usual
passes:
  - optimize-loops: remove
  - optimize-loops: {before: lower-shuffles}
  - predicate-tails: {after: pack-constants}
