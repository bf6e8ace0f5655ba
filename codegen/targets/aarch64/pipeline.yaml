extends: usual
passes:
  - find-byte-dots: {after: promote-slots}
