extends: default
passes:
  - pack-constants: remove
