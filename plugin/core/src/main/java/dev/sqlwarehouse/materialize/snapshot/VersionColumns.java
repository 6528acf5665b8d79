package dev.sqlwarehouse.materialize.snapshot;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the SQL for the columns that a snapshot adds to each version of a row. Their times are those of {@code clock}. */
public record VersionColumns(Dialect dialect, SnapshotConfig config, RunOptions options, ZoneId clock) {
    /** No version was really closed this far ahead, so a later end can only be a mark for "still current". */
    private static final Duration BEYOND_ANY_CLOSING = Duration.ofDays(2);

    String asOf() {
        return literal(onTheTablesClock(options.asOf()));
    }

    /** Returns the instant whose time in UTC reads as the table's own clock does. */
    Instant onTheTablesClock(Instant instant) {
        return TimeZones.wallClock(instant, clock);
    }

    /** Returns a condition that holds where the version's id is one that this plugin makes. dbt's are made another way. */
    public String isOwn(String row, List<Column> key, List<Column> stored) {
        String from = Column.find(stored, config.meta().validFrom())
                .map(column -> local(row + "." + dialect.name(column), column.type()))
                .orElse("null");
        return "coalesce(" + row + "." + dialect.quote(config.meta().scdId()) + " = "
                + values(row, key, from, from, "''").get(config.meta().scdId()) + ", false)";
    }

    String local(String value, SqlType type) {
        return dialect.localTime(value, type, clock);
    }

    /** Returns a value for one of the added columns, which dbt may have given a zone. */
    String asStored(String value, Column column) {
        return dialect.cast(SnapshotClock.isZoned(column) ? dialect.zonedTime(value, clock) : value, column.type());
    }

    /** Returns when the source says that the row aliased {@code row} last changed. */
    String stamp(String row, List<Column> columns) {
        return config.updatedAt()
                .flatMap(name -> Column.find(columns, name))
                .map(column -> local(row + "." + dialect.name(column), column.type()))
                .orElse(asOf());
    }

    String openEnd() {
        return dialect.cast(config.validToCurrent().orElse("null"), SqlType.TIMESTAMP);
    }

    public String isOpen(String row) {
        String end = row + "." + dialect.quote(config.meta().validTo());
        return "(%1$s is null or %1$s > %2$s%3$s)"
                .formatted(
                        end,
                        literal(options.now().plus(BEYOND_ANY_CLOSING)),
                        config.validToCurrent().isPresent() ? " or " + end + " = " + openEnd() : "");
    }

    /** Returns the added columns of a new version, by name. A key has one version from each instant, which makes the id unique. */
    Map<String, String> values(String row, List<Column> key, String updatedAt, String validFrom, String isDeleted) {
        List<String> identity = Stream.concat(
                        key.stream().map(column -> row + "." + dialect.name(column)), Stream.of(validFrom))
                .toList();
        return named(dialect.functions().surrogateKey(identity), updatedAt, validFrom, openEnd(), isDeleted);
    }

    /** Returns {@link #values} as a select list. */
    String opening(
            String row, List<Column> key, String updatedAt, String validFrom, boolean tombstones, String isDeleted) {
        return selectList(values(row, key, updatedAt, validFrom, isDeleted), tombstones);
    }

    String placeholders(boolean tombstones) {
        return selectList(named("''", asOf(), asOf(), asOf(), "''"), tombstones);
    }

    private Map<String, String> named(String id, String updatedAt, String validFrom, String validTo, String isDeleted) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(config.meta().scdId(), dialect.cast(id, SqlType.TEXT));
        values.put(config.meta().updatedAt(), updatedAt);
        values.put(config.meta().validFrom(), validFrom);
        values.put(config.meta().validTo(), validTo);
        values.put(config.meta().isDeleted(), dialect.cast(isDeleted, SqlType.TEXT));
        return values;
    }

    private String selectList(Map<String, String> values, boolean tombstones) {
        return values.entrySet().stream()
                .filter(value ->
                        tombstones || !value.getKey().equals(config.meta().isDeleted()))
                .map(value -> value.getValue() + " as " + dialect.quote(value.getKey()))
                .collect(joining(", "));
    }
}
