/** Reads rows for seeds and pipes: from CSV, JSON and Parquet files in folders and buckets, and from Kafka topics. */
@NullMarked
package dev.sqlwarehouse.ingest;

import org.jspecify.annotations.NullMarked;
