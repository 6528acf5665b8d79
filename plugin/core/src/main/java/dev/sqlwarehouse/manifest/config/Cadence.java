package dev.sqlwarehouse.manifest.config;

import java.time.Instant;
import java.time.ZoneId;

/** Says when {@code watch} runs a node again. */
@FunctionalInterface
public interface Cadence {
    Instant nextAfter(Instant lastStart, ZoneId zone);
}
