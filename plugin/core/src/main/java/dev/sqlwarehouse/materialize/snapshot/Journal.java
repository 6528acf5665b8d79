package dev.sqlwarehouse.materialize.snapshot;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Positions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Records when each version of a snapshot was opened and closed, by the run's instant. The table's own dates cannot tell that
 * where {@code updated_at} gives them, and its layout is dbt's, so this is kept in the state schema.
 */
record Journal(BuildTarget target, SnapshotConfig config, Positions positions, Catalog catalog) {

    private static final List<Column> COLUMNS = List.of(
            new Column("scd_id", SqlType.TEXT),
            new Column("closes", SqlType.BOOLEAN),
            new Column("recorded_at", SqlType.TIMESTAMP));

    private Relation table() {
        return positions.sideTable(target.relation(), "journal");
    }

    private String name() {
        return target.dialect().name(table());
    }

    private boolean exists() {
        return target.holdsTable() && catalog.existing(table()).isPresent();
    }

    List<Step> drop() {
        return catalog.existing(table()).isPresent()
                ? Step.writes(List.of("drop table if exists " + name()))
                : List.of();
    }

    /**
     * Returns the steps that enter the versions which two queries give. They go before the versions themselves, since an entry
     * in vain is harmless.
     */
    List<Step> enter(String opened, String closed, Instant recorded) {
        Dialect dialect = target.dialect();
        BiFunction<Boolean, String, String> entries = (closes, versions) -> "select %s, %s, %s from (%s) as v"
                .formatted(
                        dialect.cast(dialect.quote(config.meta().scdId()), SqlType.TEXT),
                        closes,
                        literal(recorded),
                        versions);
        Step insert = new Step.Write("insert into " + name() + " " + entries.apply(false, opened) + " union all "
                + entries.apply(true, closed));
        return exists() ? List.of(insert) : List.of(new Step.CreateTable(table(), COLUMNS), insert);
    }

    /** Returns a nested query with a row for each {@code __id} that has entries, and when it was {@code __opened} and {@code __closed}. */
    String latest() {
        return "(select scd_id as __id, max(case when not closes then recorded_at end) as __opened, max(case when closes then recorded_at end) as __closed from %s as j group by scd_id)"
                .formatted(exists() ? name() : "(" + target.dialect().noRows(COLUMNS) + ")");
    }

    Optional<Instant> started() {
        return SnapshotClock.stateOf(target, positions).started();
    }

    List<Step> forgetAfter(Instant instant) {
        return exists()
                ? Step.writes(List.of("delete from " + name() + " where recorded_at > " + literal(instant)))
                : List.of();
    }
}
