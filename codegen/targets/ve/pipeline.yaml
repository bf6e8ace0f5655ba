extends: usual
passes:
  - add-lengths: {before: pack-constants}
  - count-elements: {before: pack-constants}
