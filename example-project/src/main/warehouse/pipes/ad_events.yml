pipes:
  - name: ad_event_files
    description: Exports of ad events. A corrected file replaces its earlier rows.
    enabled: ${events_are_piped()}
    into: ads.bronze_ad_events
    files: {path: "landing/ad_events/*.csv", on_change: replace}
    columns:
      ingest_time: {metadata: loaded_at}
    refresh_interval: 1m
    tags: [attribution]

  - name: ad_click_topic
    description: Clicks as they happen, in JSON with the table's column names.
    enabled: ${kafka_is_on()}
    into: ads.bronze_ad_events
    kafka: {bootstrap_servers: "${var('kafka_servers')}", topic: ad_clickstream}
    columns:
      event_type: {value: click}
      ingest_time: {metadata: loaded_at}
    on_error: quarantine
    refresh_interval: 10s
    tags: [attribution]
