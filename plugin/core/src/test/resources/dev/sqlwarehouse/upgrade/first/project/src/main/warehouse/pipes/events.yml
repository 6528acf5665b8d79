pipes:
  - {name: event_files, into: raw.events, files: {path: "landing/*.csv"}, on_error: quarantine}
