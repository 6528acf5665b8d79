package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Change;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Reading;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A dynamic table as those downstream see it. Its version rises with each change, and its log holds the keys that changed
 * in every version after {@code since}, so that a chain detects changes once.
 */
public record ChangeLog(Workbench bench, Positions positions, Relation table) {
    static final String VERSION = "version";
    public static final String KEY = "key";
    static final String UNSETTLED = "unsettled";
    private static final String SINCE = "since";
    private static final int VERSIONS_KEPT = 100;

    /** A dynamic table's next position, and the steps that log it. */
    record Next(Position position, List<Step> steps) {}

    boolean isKeyedBy(String keySql) {
        return keySql.equals("r." + bench.dialect().quote(positions.of(table).get(KEY)));
    }

    Reading keysSince(Position from, String name) {
        Position now = current();
        if (isSame(from, now)) {
            return new Reading(now, Change.NONE);
        }
        long seen = from.number(VERSION);
        boolean logged = !now.equals(Position.NONE)
                && seen > 0
                && seen >= positions.of(table).number(SINCE)
                && seen < now.number(VERSION);
        return new Reading(
                now,
                logged
                        ? new Change.Keys("select k from " + log() + " where version > " + seen)
                        : new Change.Unknown(name + " was rebuilt"));
    }

    Reading unlessUnchanged(Position from, ChangeDetector compare) {
        Position now = current();
        if (isSame(from, now)) {
            return new Reading(from, Change.NONE);
        }
        Reading reading = compare.read(from.nested("compared"));
        return new Reading(now.with("compared", reading.position()), reading.change(), reading.digests());
    }

    /** No position at all while the table's last publish is in doubt. */
    private Position current() {
        Position own = positions.of(table);
        return own.number(VERSION) > 0 && own.get(UNSETTLED).isEmpty()
                ? Position.NONE.with(VERSION, own.number(VERSION))
                : Position.NONE;
    }

    private static boolean isSame(Position seen, Position now) {
        return now.number(VERSION) > 0 && seen.number(VERSION) == now.number(VERSION);
    }

    /** {@code changedKeys} is a table with the column {@code k}; without it, readers must start afresh. */
    Next advance(Position next, Optional<String> changedKeys) {
        Position own = positions.of(table);
        long version = own.number(VERSION) + 1;
        long since = changedKeys.isPresent() ? own.number(SINCE) : version;
        List<String> statements = new ArrayList<>();
        if (changedKeys.isPresent()) {
            String logged = "select cast(" + version + " as bigint) as version, k from " + changedKeys.get();
            statements.addAll(
                    since == version - 1
                            ? bench.dialect().overwrite(logTable(), logged)
                            : List.of("insert into " + log() + " " + logged));
        }
        if (version - since >= 2 * VERSIONS_KEPT) {
            since = version - VERSIONS_KEPT;
            statements.add("delete from " + log() + " where version <= " + since);
        }
        return new Next(next.with(VERSION, version).with(SINCE, since), Step.writes(statements));
    }

    /** The next position where the rows stay as they are. */
    Position stay(Position next) {
        return next.with(VERSION, positions.of(table).number(VERSION))
                .with(SINCE, positions.of(table).number(SINCE));
    }

    private Relation logTable() {
        return positions.sideTable(table, "changed keys");
    }

    private String log() {
        return bench.dialect().name(logTable());
    }
}
