name: scales
version: "1.0"
vars:
  unit: lb
  heavy: 10
