package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** Finds the time zone of a session whose client names none. */
public final class DefaultZone {
    private DefaultZone() {}

    public static ZoneId of(Dialect dialect, Function<String, List<Row>> query) {
        return named(dialect.serverZone()
                .map(sql -> query.apply(sql).get(0).text(0))
                .orElse(ZoneId.systemDefault().getId()));
    }

    /** Returns the zone that an engine or a profile calls by this name. */
    public static ZoneId named(String name) {
        return TimeZones.named(name)
                .orElseThrow(
                        () -> new WarehouseException(
                                "the time zone '" + name + "' is no region's name",
                                "name one, such as Asia/Shanghai, in warehouse.timeZone; for a snapshot that dbt wrote, in its time_zone"));
    }
}
