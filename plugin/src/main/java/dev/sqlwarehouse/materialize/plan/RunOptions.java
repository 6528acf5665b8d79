package dev.sqlwarehouse.materialize.plan;

import java.time.Instant;
import java.util.Optional;

/**
 * {@code asOf} is the run's one instant; it is {@code replayed} where the user gave it, and otherwise {@code now}. The
 * event times, where given, bound the batches of microbatch models. From {@code largeInput} rows on, an input of a dynamic
 * table counts as large.
 */
public record RunOptions(
        Instant asOf,
        boolean replayed,
        Instant now,
        boolean fullRefresh,
        Optional<Instant> eventTimeStart,
        Optional<Instant> eventTimeEnd,
        long largeInput) {}
