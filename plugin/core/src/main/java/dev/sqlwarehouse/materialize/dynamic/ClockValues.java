package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Holds the time that each clock of a query tells in this refresh, and told in the last. Both are constants in SQL, by the clock's name. */
record ClockValues(Map<String, String> now, Map<String, String> before, boolean supposed) {
    static ClockValues read(List<Clock> clocks, Map<String, String> before, StagingArea staging) {
        Map<String, String> now = new TreeMap<>();
        clocks.forEach(clock -> now.put(clock.name(), clock.written()));
        if (staging.isDryRun()) {
            return new ClockValues(now, now, true);
        }
        Dialect dialect = staging.dialect();
        for (Clock clock : clocks) {
            if (Clock.OF_ENGINES.contains(clock)) {
                SqlType type = staging.describe("select " + clock.written() + " as v")
                        .get(0)
                        .type();
                now.put(
                        clock.name(),
                        dialect.cast(
                                SqlText.literal(staging.query("select " + dialect.cast(clock.written(), SqlType.TEXT))
                                        .get(0)
                                        .text(0)),
                                type));
            }
        }
        return new ClockValues(now, before, false);
    }

    /** A dry run supposes that they all have. */
    Stream<String> moved() {
        return now.keySet().stream().filter(name -> supposed || !Objects.equals(now.get(name), before.get(name)));
    }

    String valueOf(Clock clock) {
        return requireNonNull(now.get(clock.name()));
    }

    String lastValueOf(Clock clock) {
        return Optional.ofNullable(before.get(clock.name()))
                .orElseThrow(() -> new NoDelta(RebuildReason.Plain.CLOCK_MOVED));
    }
}
