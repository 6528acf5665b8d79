package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.manifest.NodeKind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says how a model's query is kept. */
public sealed interface Materialization {
    /** The model is a view. */
    record View() implements Materialization {}

    /** The model is a table, which every run rebuilds. */
    record Table() implements Materialization {}

    /** The model is kept nowhere, and becomes a CTE of the queries that read it. */
    record Ephemeral() implements Materialization {}

    /** The model is built by a template's own statements. {@code builds} is {@code SCRIPTED} where nobody knows what those make. */
    record Scripted(String name, NodeKind builds, boolean writesFiles) implements Materialization {}

    /** The model is a table that is refreshed where its inputs changed. */
    record Dynamic(Optional<String> refreshKey, RefreshMode mode) implements Materialization {}

    /** Says whether a dynamic table is refreshed by its changes where that is cheaper, always, or never. */
    enum RefreshMode {
        AUTO,
        INCREMENTAL,
        FULL
    }

    /** The model is a table that gathers rows over runs. */
    sealed interface Accumulating extends Materialization {
        UniqueKey key();

        Upkeep upkeep();
    }

    /** The model is a table to which each run adds a batch. */
    record Incremental(
            Strategy strategy,
            UniqueKey key,
            Optional<List<String>> updateColumns,
            List<String> excludeColumns,
            List<String> predicates,
            Upkeep upkeep)
            implements Accumulating {}

    /** The model is a table that is filled one period at a time. {@code lookback} finished periods are done again on each run. */
    record Microbatch(String eventTime, BatchSize size, Instant begin, int lookback, UniqueKey key, Upkeep upkeep)
            implements Accumulating {}

    /** Says how an incremental table meets change. {@code fullRefresh}, where set, beats the flag. */
    record Upkeep(OnSchemaChange onSchemaChange, OnLogicChange onLogicChange, Optional<Boolean> fullRefresh) {}

    /** Says how a batch joins the table. */
    enum Strategy {
        MERGE,
        APPEND,
        DELETE_INSERT,
        MICROBATCH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '+');
        }
    }

    /** Says what to do when a batch has other columns than the table. */
    enum OnSchemaChange {
        FAIL,
        APPEND_NEW_COLUMNS,
        SYNC_ALL_COLUMNS,
        IGNORE
    }

    /** Says what to do when the model's SQL is no longer that which built the table. */
    enum OnLogicChange {
        WARN,
        REBUILD,
        IGNORE
    }

    /** Represents a period of the calendar. Its instants are {@link TimeZones#wallClock wall-clock times}, so each day has its own length. */
    enum BatchSize {
        HOUR,
        DAY,
        MONTH,
        YEAR;

        public Instant startOf(Instant instant) {
            ZonedDateTime day = instant.atZone(ZoneOffset.UTC).truncatedTo(ChronoUnit.DAYS);
            return switch (this) {
                case HOUR -> instant.truncatedTo(ChronoUnit.HOURS);
                case DAY -> day.toInstant();
                case MONTH -> day.withDayOfMonth(1).toInstant();
                case YEAR -> day.withDayOfYear(1).toInstant();
            };
        }

        public Instant plus(Instant start, long periods) {
            return start.atZone(ZoneOffset.UTC)
                    .plus(periods, ChronoUnit.valueOf(name() + "S"))
                    .toInstant();
        }
    }
}
