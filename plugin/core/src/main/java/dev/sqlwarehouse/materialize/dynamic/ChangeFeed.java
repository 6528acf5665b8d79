package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.Found;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.state.position.DynamicState.Feed;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Gives the readers of a dynamic table its deltas, so that a chain of tables finds each change once. Every change makes a
 * new version, and a side table holds the deltas of the versions that a reader has yet to take.
 */
public record ChangeFeed(Dialect dialect, Planning planning, Relation table) {
    /** Holds the feed after a refresh, and the steps that write it. */
    record Next(Feed feed, List<Step> steps) {}

    /** A feed is not to be trusted while its last publish is in doubt, nor where hooks may have changed the table. */
    boolean isTrustworthy(Optional<IcebergCache.Reader> iceberg) {
        boolean ofThisRun = planning.positions().ofDynamic(table).isDeferred();
        DynamicState state = state();
        Optional<IcebergVersion> left = state.tables().own().version();
        return state.feed().version() > 0
                && !state.signature().hooked()
                && (ofThisRun
                        || (!state.interrupted()
                                && (iceberg.isEmpty()
                                        || left.isEmpty()
                                        || iceberg.get().isAsLeft(table, left.get()))));
    }

    Found since(long seen, Node input, StagingArea staging) {
        Feed feed = state().feed();
        long size = state().tables().own().rows();
        var now = new InputPosition.ByFeed(
                feed.version(), size == Staged.UNCOUNTED ? staging.count(dialect.name(table)) : size);
        if (seen == feed.version()) {
            return new Found(now, TableChange.NONE);
        }
        if (seen < feed.since().orElse(Long.MAX_VALUE) || seen > feed.version()) {
            return new Found(now, new TableChange.Unknown(RebuildReason.Event.INPUT_REBUILT.of(input.name())));
        }
        String rows = "select * from " + deltas() + " where __wh_version > " + seen;
        Row counts = staging.query("select count(*), min(" + Delta.SIGN + ") from (" + rows + ") as r")
                .get(0);
        return new Found(now, new TableChange.Rows(new Delta(rows, counts.count(1) > 0), counts.count(0)));
    }

    /** Returns the feed after a change whose delta is not known, so that readers must start afresh. */
    Next restart() {
        Feed feed = state().feed();
        // A table that was of another kind for a while has lost its version, and must not repeat one that a reader has
        // seen.
        long version = feed.version() == 0 ? planning.positions().unusedVersion() : feed.version() + 1;
        return new Next(
                new Feed(version, Optional.of(version), 0),
                feed.rows() == 0 ? List.of() : List.of(new Step.Write("drop table if exists " + deltas())));
    }

    Next stay() {
        return new Next(state().feed(), List.of());
    }

    /** Returns the feed with one more delta. A reader that has fallen too far behind will start afresh. */
    Next append(Model model, Staged delta) {
        if (delta.rows() == 0) {
            return stay();
        }
        Feed feed = state().feed();
        long last = feed.version();
        boolean awaited = feed.rows() > 0
                && feed.rows()
                        < Math.max(
                                InputSizes.FEW_CHANGES, state().tables().own().rows() / 4)
                && versionsRead(model).anyMatch(seen -> seen < last);
        String rows = "select r.*, " + dialect.cast(Long.toString(last + 1), SqlType.BIGINT) + " as __wh_version from "
                + delta.sql() + " as r";
        return awaited
                ? new Next(
                        new Feed(last + 1, feed.since(), feed.rows() + delta.rows()),
                        List.of(new Step.Write("insert into " + deltas() + " " + rows)))
                : new Next(
                        new Feed(last + 1, Optional.of(last), delta.rows()),
                        Step.writes(dialect.overwrite(deltaTable(), rows)));
    }

    /** Returns the steps that delete what all its readers have taken, so that no deleted row lingers here. */
    public List<Step> trim(Model model) {
        Feed feed = state().feed();
        if (feed.rows() == 0
                || !planning.standsAsDynamic(model)
                || planning.positions().ofDynamic(table).isDeferred()) {
            return List.of();
        }
        long taken = versionsRead(model).reduce(feed.version(), Math::min);
        if (taken <= feed.since().orElse(0L)) {
            return List.of();
        }
        boolean all = taken == feed.version();
        // The position goes first, so that without transactions no reader looks for rows that have gone.
        return List.of(
                planning.positions()
                        .ofDynamic(table)
                        .save(state().with(new Feed(feed.version(), Optional.of(taken), all ? 0 : feed.rows()))),
                new Step.Write(
                        all
                                ? "drop table if exists " + deltas()
                                : "delete from " + deltas() + " where __wh_version <= " + taken));
    }

    /** Returns the version that each reader has reached, of those that the feed can still serve. */
    private LongStream versionsRead(Model model) {
        long since = state().feed().since().orElse(0L);
        return planning.dynamicReadersOf(model).stream()
                .flatMap(reader -> planning.positions().ofDynamic(reader.relation()).get().input(model.id()).stream())
                .mapToLong(position -> position.progress() instanceof InputPosition.ByFeed read ? read.version() : -1)
                .filter(seen -> seen >= since);
    }

    private DynamicState state() {
        return planning.positions().ofDynamic(table).get();
    }

    private Relation deltaTable() {
        return planning.positions().sideTable(table, "changed rows");
    }

    private String deltas() {
        return dialect.name(deltaTable());
    }
}
