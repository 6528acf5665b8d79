/** Reads a topic from given offsets. */
@NullMarked
package dev.sqlwarehouse.ingest.kafka;

import org.jspecify.annotations.NullMarked;
