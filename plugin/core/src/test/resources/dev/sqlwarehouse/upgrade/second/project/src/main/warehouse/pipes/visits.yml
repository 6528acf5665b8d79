pipes:
  - {name: visit_files, into: raw.visits, files: {path: "landing/*.csv"}}
