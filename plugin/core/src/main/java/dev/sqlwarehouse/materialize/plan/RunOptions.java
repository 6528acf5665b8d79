package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.sql.TimeZones;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Holds what the user has asked of one run.
 *
 * @param asOf the run's one instant, which is {@code now} unless the user gave it and so it is {@code replayed}
 * @param acceptsGaps whether a stream's consumer may go on past rows that its cursor has missed
 * @param eventTimeStart with {@code eventTimeEnd}, bounds the batches of microbatch models, as a {@link TimeZones#wallClock}
 * @param largeInput from how many rows on an input of a dynamic table counts as large
 */
public record RunOptions(
        Instant asOf,
        boolean replayed,
        Instant now,
        Zones zones,
        boolean fullRefresh,
        Adoption adoption,
        boolean acceptsGaps,
        Optional<Instant> eventTimeStart,
        Optional<Instant> eventTimeEnd,
        long largeInput) {
    /** Holds the zone of the run's sessions, and the one that a dbt profile names, in which dbt dated the snapshots that it wrote. */
    public record Zones(ZoneId session, Optional<ZoneId> ofProfile) {}

    /** Says what may replace a table that has rows, and that no run here built. */
    public enum Adoption {
        NONE,
        BY_TABLES,
        BY_ANY_NODE
    }

    /** Returns the run's instant as a {@link TimeZones#wallClock} in its zone. Microbatches count their periods by that clock. */
    public Instant localAsOf() {
        return TimeZones.wallClock(asOf, zones.session());
    }

    /** Returns these options for a run that began at another instant. */
    public RunOptions at(Instant instant) {
        return new RunOptions(
                instant,
                replayed,
                instant,
                zones,
                fullRefresh,
                adoption,
                acceptsGaps,
                eventTimeStart,
                eventTimeEnd,
                largeInput);
    }
}
