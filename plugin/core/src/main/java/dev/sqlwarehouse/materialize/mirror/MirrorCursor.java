package dev.sqlwarehouse.materialize.mirror;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.database.CopiedColumn;
import dev.sqlwarehouse.ingest.database.RemoteReader;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.sql.Widening;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** Represents the column that each write of an application sets, to its time or to a growing number. */
record MirrorCursor(CopiedColumn column, DatabaseInput.Cursor config, Instant now) {
    static MirrorCursor of(MirrorColumns columns, DatabaseInput input, DatabaseInput.Cursor config, Instant now) {
        CopiedColumn column = MirrorColumns.named(columns.all(), config.column(), "cursor", input);
        SqlType type = column.column().type();
        boolean counts = type instanceof SqlType.Whole || type instanceof SqlType.Decimal;
        if (!counts && !Widening.isTemporal(type)) {
            throw new WarehouseException(
                    input.locationOf("cursor"),
                    "the cursor " + config.column() + " is " + type.standardName(),
                    "name a timestamp, a date or an exact number");
        }
        if (counts != config.steps().isPresent()
                && config.steps().filter(steps -> steps == 0).isEmpty()) {
            throw new WarehouseException(
                    input.locationOf("lookback"),
                    "the cursor " + config.column() + " is " + type.standardName() + ", and its lookback is "
                            + (counts ? "a time" : "a number"),
                    counts
                            ? "say by how much it may grow while one write waits to commit, as in lookback: 10000"
                            : "give it a unit, as in lookback: 10m");
        }
        return new MirrorCursor(column, config, now);
    }

    RemoteReader.Since since(String position) {
        SqlType type = column.column().type();
        if (!Widening.isTemporal(type)) {
            return new RemoteReader.Since(
                    column.remote(),
                    new BigDecimal(position)
                            .subtract(BigDecimal.valueOf(config.steps().orElseThrow())));
        }
        LocalDateTime least = LocalDateTime.parse(position.replace(' ', 'T')).minus(config.time());
        return new RemoteReader.Since(
                column.remote(),
                type instanceof SqlType.Timestamp timestamp
                        ? timestamp.zoned() ? least.atOffset(ZoneOffset.UTC) : least
                        : least.toLocalDate());
    }

    /** One row that is dated in the future would otherwise hide every write until then. */
    Optional<String> latestIn(Staged rows, StagingArea staging) {
        Dialect dialect = staging.dialect();
        SqlType type = column.column().type();
        String name = dialect.name(column.column());
        String sql = Widening.isTemporal(type)
                ? "select %s from %s where %s between %s and %s"
                        .formatted(
                                dialect.localTime("max(" + name + ")", type, TimeZones.UTC),
                                rows.sql(),
                                name,
                                bound(Instant.EPOCH, dialect),
                                bound(now, dialect))
                : "select max(%s) from %s".formatted(name, rows.sql());
        return Optional.ofNullable(staging.query(sql).get(0).cells().get(0));
    }

    private String bound(Instant instant, Dialect dialect) {
        return column.column().type() instanceof SqlType.Timestamp timestamp && timestamp.zoned()
                ? dialect.instant(instant, TimeZones.UTC)
                : SqlText.literal(instant);
    }
}
