extends: usual
passes:
  - pack-constants: remove
