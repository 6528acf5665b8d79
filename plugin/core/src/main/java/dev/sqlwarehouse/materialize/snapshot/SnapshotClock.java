package dev.sqlwarehouse.materialize.snapshot;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DefaultZone;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.SnapshotState;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds the time zone in which a snapshot's table is dated. It is recorded with the table, so that no setting or hook can change it. */
public final class SnapshotClock {

    private SnapshotClock() {}

    static SnapshotState stateOf(BuildTarget target, Positions positions) {
        return target.holdsOwnTable() ? positions.ofSnapshot(target.relation()).get() : SnapshotState.NONE;
    }

    /** Returns the zone that the config or the record names. */
    public static Optional<ZoneId> known(BuildTarget target, SnapshotConfig config, Positions positions) {
        return config.timeZone().or(() -> stateOf(target, positions).clock());
    }

    static ZoneId of(BuildTarget target, SnapshotConfig config, Positions positions, RunOptions options) {
        return known(target, config, positions)
                .orElseGet(() -> target.holdsTable() && !target.staging().isDryRun()
                        ? inherited(target, config, options)
                        : TimeZones.UTC);
    }

    /** Returns the clock of a table that dbt or an earlier release wrote. */
    private static ZoneId inherited(BuildTarget target, SnapshotConfig config, RunOptions options) {
        List<Column> stored = target.storedColumns();
        if (Column.find(stored, config.meta().validFrom())
                .filter(column -> !isZoned(column))
                .isEmpty()) {
            return TimeZones.UTC;
        }
        StagingArea staging = target.staging();
        ZoneId ofSession = DefaultZone.named(
                staging.query(staging.dialect().sessionSettings()).get(0).text(0));
        boolean hooked = !ofSession.equals(options.zones().session())
                || target.node().storage().hooks().before().stream().anyMatch(Hook::setsTimeZone);
        List<Column> key = config.key().columns().stream()
                .flatMap(name -> Column.find(stored, name).stream())
                .toList();
        String isOwn = new VersionColumns(staging.dialect(), config, options, TimeZones.UTC).isOwn("t", key, stored);
        if (target.builtAs().isEmpty() && staging.anyRow(target.sql(), "not " + isOwn)) {
            return hooked
                    ? ofSession
                    : options.zones().ofProfile().orElseGet(() -> DefaultZone.of(staging.dialect(), staging::query));
        }
        return config.updatedAt()
                .flatMap(name -> Column.find(stored, name))
                .filter(SnapshotClock::isZoned)
                .map(stamp -> byLatestStamp(
                        target,
                        config,
                        stamp,
                        Stream.of(TimeZones.UTC, ofSession).distinct().toList()))
                .orElse(TimeZones.UTC);
    }

    /** An earlier release dated runs in UTC, but took an instant in {@code updated_at} by the zone that a hook had set. */
    private static ZoneId byLatestStamp(
            BuildTarget target, SnapshotConfig config, Column stamp, List<ZoneId> candidates) {
        Dialect dialect = target.dialect();
        String place = IntStream.range(0, candidates.size())
                .mapToObj(index -> "when %s = %s then %s"
                        .formatted(
                                dialect.localTime(dialect.name(stamp), stamp.type(), candidates.get(index)),
                                dialect.quote(config.meta().updatedAt()),
                                index))
                .collect(joining(" ", "case ", " end"));
        List<Row> latest = target.staging()
                .query("select %1$s from %2$s where %3$s is not null order by %1$s is null, %4$s desc limit 1"
                        .formatted(
                                place,
                                target.sql(),
                                dialect.name(stamp),
                                dialect.quote(config.meta().validFrom())));
        if (!latest.isEmpty() && latest.get(0).cells().get(0) == null) {
            throw new WarehouseException(
                    "the versions in " + target.relation()
                            + " are dated neither in UTC nor in the session's zone; nothing was written",
                    "name their zone in the snapshot's time_zone");
        }
        return candidates.get(latest.isEmpty() ? 0 : (int) latest.get(0).count(0));
    }

    static boolean isZoned(Column column) {
        return column.type() instanceof SqlType.Timestamp timestamp && timestamp.zoned();
    }
}
