pipes:
  - name: product_event_files
    description: Exports of product events. A corrected file replaces its earlier rows.
    enabled: ${events_are_piped()}
    into: product.product_events
    files: {path: "landing/product_events/*.csv", on_change: replace}
    columns:
      ingest_time: {metadata: loaded_at}
    refresh_interval: 1m
    tags: [product]

  - name: product_event_topic
    description: Product events as they happen, in JSON with the table's column names.
    enabled: ${kafka_is_on()}
    into: product.product_events
    kafka: {bootstrap_servers: "${var('kafka_servers')}", topic: product_events}
    columns:
      ingest_time: {metadata: loaded_at}
    on_error: quarantine
    refresh_interval: 10s
    tags: [product]
