passes:
  - dag-combine: {legal-only: true}
