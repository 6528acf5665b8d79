package dev.sqlwarehouse.manifest.config;

import java.time.Instant;

/** When {@code watch} runs a node again. */
@FunctionalInterface
public interface Cadence {
    Instant nextAfter(Instant lastStart);
}
