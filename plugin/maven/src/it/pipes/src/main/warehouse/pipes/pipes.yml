# Each pipe has a mistake that its client reports before it connects to anything.
sources:
  - name: raw
    tables:
      - {name: clicks, columns: [{name: id, data_type: integer}]}
      - {name: exports, columns: [{name: id, data_type: integer}]}
pipes:
  - name: from_topic
    into: raw.clicks
    kafka: {bootstrap_servers: "127.0.0.1:1", topic: clicks, properties: {security.protocol: pigeon}}
  - name: from_bucket
    into: raw.exports
    files: {path: "s3://exports/*.csv", endpoint: "http://127.0.0.1:1", profile: no-such-profile}
