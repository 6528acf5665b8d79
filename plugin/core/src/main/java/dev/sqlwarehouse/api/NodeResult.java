package dev.sqlwarehouse.api;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Says what became of one node.
 *
 * @param nodeId its id, such as {@code model.shop.orders}
 * @param uniqueId its id in {@code manifest.json}, which in a dbt project is the one that dbt would give it
 * @param name the name by which {@code ref} and selectors know it
 * @param kind what it is, such as {@code view}, {@code seed} or {@code test}
 * @param status how it ended
 * @param rows how many rows it wrote, or for a test how many bad rows it found
 * @param detail what it did in a few words, such as {@code incremental by day: 2 keys}
 * @param message the file, line, cause and fix of its failure or warning; else empty
 * @param started when it started, after any wait for another run
 * @param took its whole time
 * @param phases that time, divided among the phases that it went through
 */
public record NodeResult(
        String nodeId,
        String uniqueId,
        String name,
        String kind,
        Status status,
        OptionalLong rows,
        String detail,
        String message,
        Instant started,
        Duration took,
        Map<Phase, Duration> phases) {}
