packages:
  - local: scales
