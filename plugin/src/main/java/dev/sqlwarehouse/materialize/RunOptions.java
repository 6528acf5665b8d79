package dev.sqlwarehouse.materialize;

import java.time.Instant;

/** {@code asOf} is the run's one instant; it is {@code replayed} where the user gave it, and otherwise {@code now}. */
public record RunOptions(Instant asOf, boolean replayed, Instant now, boolean fullRefresh) {}
