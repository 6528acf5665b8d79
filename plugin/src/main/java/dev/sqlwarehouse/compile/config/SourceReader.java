package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Reads a source table's change tracking and freshness. */
public final class SourceReader {
    private SourceReader() {}

    private enum Tracking {
        COMPARE,
        APPEND_ONLY
    }

    private enum Period {
        MINUTE,
        HOUR,
        DAY
    }

    public static Source read(NodeInfo info, SourceTable table) {
        Mapping config = table.properties().config();
        boolean appendOnly =
                config.choice("change_tracking", Tracking.class).orElse(Tracking.COMPARE) == Tracking.APPEND_ONLY;
        if (!appendOnly && config.get("cursor").isPresent()) {
            throw new WarehouseException(
                    config.locationOf("cursor"),
                    "a cursor sees only added rows",
                    "promise change_tracking: append_only, or remove it");
        }
        Mapping limits = config.mapping("freshness").allowOnly("freshness", "warn_after", "error_after", "filter");
        var freshness = new Source.Freshness(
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
}
