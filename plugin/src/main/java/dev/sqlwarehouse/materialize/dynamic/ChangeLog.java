package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.List;

/**
 * A dynamic table as its readers see it. Its version rises with each change, and its log holds the signed rows of the
 * versions that a reader has yet to take, so that a chain finds changes once.
 */
public record ChangeLog(Workbench bench, Upstream upstream, Relation table) {
    public static final String KEY = "key";
    static final String VERSION = "version";
    static final String UNSETTLED = "unsettled";
    static final String HOOKED = "hooked";
    private static final String SINCE = "rows since";
    private static final String LOGGED = "logged rows";

    /** A dynamic table's next position, and the steps that log it. */
    record Next(Position position, List<Step> steps) {}

    /** Not while its last publish is in doubt, nor where hooks may have changed its rows. */
    boolean isTrustworthy() {
        return own().number(VERSION) > 0
                && own().get(UNSETTLED).isEmpty()
                && own().get(HOOKED).isEmpty();
    }

    InputTracker.Found since(Position from, String name) {
        long seen = from.number(VERSION);
        Position now = Position.NONE
                .with(VERSION, own().number(VERSION))
                .with(InputChange.ROWS, own().number(InputChange.ROWS));
        if (seen == own().number(VERSION)) {
            return new InputTracker.Found(now, InputChange.Change.NONE);
        }
        if (own().get(SINCE).isEmpty() || seen < own().number(SINCE) || seen > own().number(VERSION)) {
            return new InputTracker.Found(now, new InputChange.Change.Unknown(name + " was rebuilt"));
        }
        String rows = "select * from " + log() + " where __wh_version > " + seen;
        Row counts = bench.query("select count(*), min(" + SignedRows.SIGN + ") from (" + rows + ") as r")
                .get(0);
        return new InputTracker.Found(
                now, new InputChange.Change.Rows(new SignedRows(rows, counts.count(1) > 0), counts.count(0)));
    }

    /** The next position where readers must start afresh. */
    Position restart(Position next) {
        // A table that was of another kind for a while has lost its version, and must not repeat one that a reader has
        // seen.
        long version = own().get(VERSION).isEmpty() ? upstream.positions().unusedVersion() : own().number(VERSION) + 1;
        return next.with(VERSION, version).with(SINCE, version).with(LOGGED, 0);
    }

    /** The next position where the rows stay as they are. */
    Position stay(Position next) {
        return next.with(VERSION, own().get(VERSION))
                .with(SINCE, own().get(SINCE))
                .with(LOGGED, own().get(LOGGED));
    }

    /** The next position after these signed rows. A reader that has fallen too far behind will start afresh. */
    Next advance(Position next, Model model, Staged signed) {
        if (signed.rows() == 0) {
            return new Next(stay(next), List.of());
        }
        long last = own().number(VERSION);
        boolean awaited = own().number(LOGGED) > 0
                && own().number(LOGGED) < Math.max(Changes.FEW_ROWS, own().number(InputChange.ROWS) / 4)
                && upstream.dynamicReadersOf(model).stream()
                        .map(reader -> upstream.positions()
                                .of(reader.relation())
                                .nested(model.id())
                                .number(VERSION))
                        .anyMatch(seen -> seen >= own().number(SINCE) && seen < last);
        String rows = "select r.*, " + bench.dialect().cast(Long.toString(last + 1), SqlType.BIGINT)
                + " as __wh_version from " + signed.sql() + " as r";
        return new Next(
                next.with(VERSION, last + 1)
                        .with(SINCE, awaited ? own().number(SINCE) : last)
                        .with(LOGGED, signed.rows() + (awaited ? own().number(LOGGED) : 0)),
                Step.writes(
                        awaited
                                ? List.of("insert into " + log() + " " + rows)
                                : bench.dialect().overwrite(logTable(), rows)));
    }

    /** The steps that delete from each log what all of its readers have taken, so that no deleted row lingers there. */
    public static List<Step> trimAll(Upstream upstream, Dialect dialect) {
        List<Step> steps = new ArrayList<>();
        for (Model model : upstream.manifest().all(Model.class)) {
            Position own = Upstream.isDynamic(model) ? upstream.positions().of(model.relation()) : Position.NONE;
            if (own.number(LOGGED) == 0 || !upstream.standsAsDynamic(model)) {
                continue;
            }
            long version = own.number(VERSION);
            long taken = upstream.dynamicReadersOf(model).stream()
                    .mapToLong(reader -> upstream.positions()
                            .of(reader.relation())
                            .nested(model.id())
                            .number(VERSION))
                    .filter(seen -> seen >= own.number(SINCE))
                    .reduce(version, Math::min);
            if (taken > own.number(SINCE)) {
                String log = dialect.name(logOf(upstream, model.relation()));
                // The position goes first, so that without transactions no reader looks for rows that have gone.
                steps.add(upstream.positions()
                        .move(
                                model.relation(),
                                own.with(SINCE, taken).with(LOGGED, taken == version ? 0 : own.number(LOGGED))));
                steps.add(new Step.Write(
                        taken == version
                                ? "drop table if exists " + log
                                : "delete from " + log + " where __wh_version <= " + taken));
            }
        }
        return steps;
    }

    /** The step, if one is needed, that drops the log when readers must start afresh. */
    List<Step> discard() {
        return own().number(LOGGED) == 0 ? List.of() : Step.writes(List.of("drop table if exists " + log()));
    }

    private Position own() {
        return upstream.positions().of(table);
    }

    private Relation logTable() {
        return logOf(upstream, table);
    }

    private static Relation logOf(Upstream upstream, Relation table) {
        return upstream.positions().sideTable(table, "changed rows");
    }

    private String log() {
        return bench.dialect().name(logTable());
    }
}
