extends: usual
passes:
  - find-dots: {after: promote-slots}
