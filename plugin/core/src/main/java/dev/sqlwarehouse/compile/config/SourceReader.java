package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a source table's change tracking and freshness. */
public final class SourceReader {
    public static final Shape TRACKING = Shape.choice(Source.Tracking.class);
    private static final Keys AGE = Keys.of(
            "an age",
            Key.count("count", 0, "How many periods").required(),
            Key.choice("period", Period.class, "Their length").required());
    public static final Keys FRESHNESS = Keys.of(
            "freshness",
            Key.of("warn_after", AGE, "The age at which it warns"),
            Key.of("error_after", AGE, "The age at which it fails"),
            Key.text("filter", "SQL that picks the rows that count"));

    private SourceReader() {}

    private enum Period {
        MINUTE,
        HOUR,
        DAY
    }

    public static Source read(NodeInfo info, SourceTable table, boolean warningFails) {
        Mapping config = table.properties().config();
        Source.Tracking tracking =
                config.choice("change_tracking", Source.Tracking.class).orElse(Source.Tracking.COMPARE);
        if (tracking != Source.Tracking.APPEND_ONLY && config.get("cursor").isPresent()) {
            throw new WarehouseException(
                    config.locationOf("cursor"),
                    "a cursor sees only added rows",
                    "promise change_tracking: append_only, or remove it");
        }
        Mapping limits = FRESHNESS.check(config.mapping("freshness"));
        var freshness = new Source.Freshness(
                config.text("loaded_at_field"),
                age(limits, "warn_after"),
                Stream.concat(
                                age(limits, "error_after").stream(),
                                warningFails ? age(limits, "warn_after").stream() : Stream.empty())
                        .min(Comparator.naturalOrder()),
                limits.text("filter").orElse("true"));
        return new Source(
                info,
                table.source(),
                table.relation(),
                tracking,
                config.text("cursor"),
                Optional.of(freshness)
                        .filter(given -> given.warnAfter().isPresent()
                                || given.errorAfter().isPresent()));
    }

    /** Returns where a source's rows are read: its table, or the files of its {@code external_location}. */
    public static Relation relationOf(SourceTable table, Dialect dialect) {
        Mapping config = table.properties().config();
        Optional<String> location = config.text("external_location")
                .map(text -> text.strip()
                        .replace("{name}", table.properties().name())
                        .replace("{identifier}", table.relation().name()));
        if (location.isEmpty()) {
            return table.relation();
        }
        boolean isCall = location.get().matches("(?s)\\w*\\(.*\\)|'.*'");
        FileFormat format = isCall
                ? FileFormat.PARQUET
                : FileFormat.ofName(
                                location.get().replaceFirst("(?i)\\.gz$", "").replaceFirst("(?i)\\.tsv$", ".csv"))
                        .orElseThrow(
                                () -> config.invalid(
                                        "external_location",
                                        "end it in " + FileFormat.ENDINGS
                                                + ", as in lake/*.parquet; or write a call such as read_csv('lake/*', delim = ';')"));
        List<Column> types = table.properties().columns().stream()
                .flatMap(column ->
                        column.dataType().map(type -> new Column(column.name(), SqlType.parse(type))).stream())
                .toList();
        Relation files = dialect.filesAt(location.get(), format, types)
                .orElseThrow(() -> new WarehouseException(
                        config.locationOf("external_location"),
                        "only DuckDB reads files where they lie",
                        "remove external_location, and load the files into this table with a pipe"));
        return isCall ? Relation.ofFiles(location.get()) : files;
    }

    private static Optional<Duration> age(Mapping limits, String key) {
        return limits.get(key).map(value -> {
            Mapping age = AGE.check(value.asMapping(key));
            Period period = age.choice("period", Period.class).orElseThrow(() -> age.missing("period"));
            return Duration.of(
                    age.count("count", 0).orElseThrow(() -> age.missing("count")), ChronoUnit.valueOf(period + "S"));
        });
    }
}
