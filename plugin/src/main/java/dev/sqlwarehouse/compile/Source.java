package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.sql.Relation;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A table that the project reads. It is {@code appendOnly} where the user promises that no row is ever changed. */
public record Source(
        NodeInfo info,
        String sourceName,
        Relation relation,
        boolean appendOnly,
        Optional<String> cursor,
        Optional<Freshness> freshness)
        implements Node {

    /** How old the newest row that passes {@code filter} may be. */
    public record Freshness(
            Optional<String> loadedAt, Optional<Duration> warnAfter, Optional<Duration> errorAfter, String filter) {}

    private enum Tracking {
        COMPARE,
        APPEND_ONLY
    }

    private enum Period {
        MINUTE,
        HOUR,
        DAY
    }

    static Source of(NodeInfo info, SourceTable table) {
        Mapping config = info.config();
        boolean appendOnly =
                config.choice("change_tracking", Tracking.class).orElse(Tracking.COMPARE) == Tracking.APPEND_ONLY;
        if (!appendOnly && config.get("cursor").isPresent()) {
            throw new WarehouseException(
                    config.locationOf("cursor"),
                    "a cursor sees only added rows",
                    "promise change_tracking: append_only, or remove it");
        }
        Mapping limits = config.mapping("freshness").allowOnly("freshness", "warn_after", "error_after", "filter");
        var freshness = new Freshness(
                config.text("loaded_at_field"),
                age(limits, "warn_after"),
                age(limits, "error_after"),
                limits.text("filter").orElse("true"));
        return new Source(
                info,
                table.source(),
                table.relation(),
                appendOnly,
                config.text("cursor"),
                Optional.of(freshness)
                        .filter(given -> given.warnAfter().isPresent()
                                || given.errorAfter().isPresent()));
    }

    private static Optional<Duration> age(Mapping limits, String key) {
        return limits.get(key).map(value -> {
            Mapping age = value.asMapping(key).allowOnly(key, "count", "period");
            Period period = age.choice("period", Period.class).orElseThrow(() -> age.missing("period"));
            return Duration.of(
                    age.count("count", 0).orElseThrow(() -> age.missing("count")), ChronoUnit.valueOf(period + "S"));
        });
    }

    @Override
    public String kind() {
        return "source";
    }

    @Override
    public String name() {
        return sourceName + "." + info.name();
    }
}
