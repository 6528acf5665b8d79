package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.sql.TimeZones;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Says when {@code watch} runs a node again. */
public sealed interface Cadence {
    Instant nextAfter(Instant lastStart, ZoneId zone);

    /** The node runs this long after its last start. */
    record Interval(Duration length) implements Cadence {
        @Override
        public Instant nextAfter(Instant lastStart, ZoneId zone) {
            return lastStart.plus(length);
        }
    }

    /** The node runs at the times of a cron expression, of which {@code next} gives the first after a time on a clock that never changes. */
    record Cron(UnaryOperator<ZonedDateTime> next) implements Cadence {
        /** Counted by the wall clock, a time that the clocks skip comes just after the gap, and one that they repeat comes once. */
        @Override
        public Instant nextAfter(Instant lastStart, ZoneId zone) {
            return Stream.iterate(TimeZones.wallClock(lastStart, zone).atZone(ZoneOffset.UTC), next)
                    .skip(1)
                    .map(time -> time.toLocalDateTime().atZone(zone).toInstant())
                    .filter(lastStart::isBefore)
                    .findFirst()
                    .orElseThrow();
        }
    }
}
