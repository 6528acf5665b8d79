package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Event;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.changes.ChangeLog;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.Found;
import dev.sqlwarehouse.materialize.changes.SourceLog;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.incremental.AppendCursor;
import dev.sqlwarehouse.materialize.lake.IcebergDelta;
import dev.sqlwarehouse.materialize.lake.IcebergInputs;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.CursorPosition;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.state.position.InputPosition.ByComparison;
import dev.sqlwarehouse.state.position.InputPosition.ByCursor;
import dev.sqlwarehouse.state.position.InputPosition.ByFeed;
import dev.sqlwarehouse.state.position.InputPosition.Progress;
import dev.sqlwarehouse.state.position.InputPosition.Tracking;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds out what has changed in an input, by the cheapest way that is exact. */
record InputTracker(
        StagingArea staging,
        Planning planning,
        InputCache.Reader cache,
        Optional<IcebergInputs> onIceberg,
        Environment environment,
        long large) {
    /** Follows an Iceberg table under the method that its position has from a release which went by cursors and comparisons there. */
    Optional<InputChange> keepingItsMethod(Node input, InputPosition last) {
        if (last.snapshot().isEmpty()
                || last.version().isPresent()
                || !last.layout().equals(layout(input, Planning.cursorOf(input), TableVersion.UNKNOWN))) {
            return Optional.empty();
        }
        String from = last.snapshot().get();
        return onIceberg
                .flatMap(inputs -> inputs.of(input))
                .flatMap(IcebergInputs.Seen::log)
                .map(log -> {
                    String now = log.version().snapshot();
                    String table = staging.dialect().atSnapshot(Planning.relationOf(input), now);
                    if (now.equals(from)) {
                        return new InputChange(input, table, true, last, TableChange.NONE);
                    }
                    long rows = log.head().rows();
                    if (last.progress() instanceof ByCursor read) {
                        String schema = log.commits().stream()
                                .filter(each -> each.snapshot().equals(from))
                                .map(IcebergVersion::schema)
                                .findFirst()
                                .orElse("");
                        return new InputChange(
                                input,
                                table,
                                true,
                                new InputPosition(
                                        last.layout(),
                                        Optional.of(now),
                                        new ByCursor(
                                                new CursorPosition(Optional.empty(), rows),
                                                "",
                                                Optional.empty(),
                                                Optional.empty())),
                                new IcebergDelta(onIceberg.orElseThrow().iceberg(), staging.dialect(), input, log)
                                        .since(new IcebergVersion("", from, schema), read.rows()));
                    }
                    return new InputChange(
                            input,
                            table,
                            true,
                            new InputPosition(last.layout(), Optional.of(now), new ByComparison(rows, now, "")),
                            new TableChange.Unknown(Event.INPUT_CHANGED.of(input.name())));
                });
    }

    InputChange track(Node input, Optional<InputPosition> last) {
        if (planning.standsAsDynamic(input) && feedOf(input).isTrustworthy(onIceberg.map(IcebergInputs::iceberg))) {
            return track(input, Tracking.CHANGE_FEED, Optional.empty(), last);
        }
        Optional<IcebergInputs.Seen> seen = onIceberg.flatMap(inputs -> inputs.of(input));
        if (seen.isPresent()) {
            return bySnapshots(input, seen.get(), last);
        }
        if (staging.isDryRun()
                && staging.dialect().keepsIcebergTables()
                && last.map(position -> position.tracking() == Tracking.SNAPSHOTS)
                        .orElse(input.kind() != NodeKind.VIEW)) {
            return track(input, Tracking.SNAPSHOTS, Optional.empty(), last);
        }
        if (Planning.cursorOf(input).isPresent()) {
            return track(input, Tracking.CURSOR, Optional.empty(), last);
        }
        Optional<SourceLog> triggers = SourceLog.of(planning, staging.dialect(), input);
        Optional<ChangeLog> triggered =
                triggers.filter(log -> !staging.isDryRun()).flatMap(log -> log.open(staging));
        if (triggered.isPresent() || (triggers.isPresent() && staging.isDryRun())) {
            return track(input, Tracking.TRIGGERS, triggered, last);
        }
        Optional<ChangeLog> written =
                WriteLog.of(planning, staging.dialect(), input).map(ChangeLog.class::cast);
        if (written.isPresent()
                && last.filter(position -> position.tracking() == Tracking.WRITE_LOG)
                        .isPresent()) {
            return track(input, Tracking.WRITE_LOG, written, last);
        }
        // A small table is quicker to compare than to log. A large one goes over to its log at a change, so that an
        // upgrade alone rebuilds nothing.
        InputChange compared = track(input, Tracking.COMPARISON, Optional.empty(), last);
        return written.isPresent() && compared.changed() && compared.rows() >= large && !staging.isDryRun()
                ? track(input, Tracking.WRITE_LOG, written, last)
                : compared;
    }

    private InputChange bySnapshots(Node input, IcebergInputs.Seen seen, Optional<InputPosition> last) {
        IcebergVersion now = seen.version();
        String layout = layout(input, Optional.empty(), TableVersion.UNKNOWN);
        long rowsThen = last.map(position -> position.progress().rows()).orElse(0L);
        TableChange change = last.filter(position -> position.layout().equals(layout))
                .flatMap(InputPosition::version)
                .map(from -> seen.log()
                        .map(log -> new IcebergDelta(onIceberg.orElseThrow().iceberg(), staging.dialect(), input, log)
                                .since(from, rowsThen))
                        .orElse(TableChange.NONE))
                .orElse(new TableChange.Unknown(Event.NO_POSITION.of(input.name())));
        long rows = seen.log().map(log -> log.head().rows()).orElse(rowsThen);
        return new InputChange(
                input,
                staging.dialect().atSnapshot(Planning.relationOf(input), now.snapshot()),
                true,
                new InputPosition(
                        layout,
                        Optional.of(now.snapshot()),
                        new InputPosition.BySnapshots(now.commit(), now.schema(), rows)),
                change);
    }

    private ChangeFeed feedOf(Node input) {
        return new ChangeFeed(staging.dialect(), planning, Planning.relationOf(input));
    }

    private InputChange track(Node input, Tracking tracking, Optional<ChangeLog> log, Optional<InputPosition> last) {
        Relation relation = Planning.relationOf(input);
        Optional<String> cursorName = tracking == Tracking.CURSOR ? Planning.cursorOf(input) : Optional.empty();
        Optional<AppendCursor> cursor = cursorName.map(name -> AppendCursor.on(staging, input, name, columnsOf(input)));
        TableVersion version = tracking == Tracking.CHANGE_FEED ? TableVersion.UNKNOWN : cache.versionOf(relation);
        String layout = layout(input, cursorName, version);
        Optional<InputPosition> from = last.filter(
                position -> position.tracking() == tracking && position.layout().equals(layout));
        String table = staging.dialect().name(relation);

        Found found;
        if (staging.isDryRun()) {
            found = supposed(
                    input,
                    tracking,
                    table,
                    last.map(position -> position.progress().rows()).orElse(0L));
        } else {
            found = switch (tracking) {
                case CURSOR -> byCursor(input, cursor.orElseThrow(), table, version, from);
                case WRITE_LOG, TRIGGERS ->
                    log.orElseThrow().since(from.map(InputPosition::progress), input, columnsOf(input), staging, cache);
                case CHANGE_FEED ->
                    feedOf(input)
                            .since(
                                    from.map(position -> ((ByFeed) position.progress()).version())
                                            .orElse(0L),
                                    input,
                                    staging);
                case SNAPSHOTS -> throw new IllegalStateException("a real run reads snapshots by their versions");
                case COMPARISON -> byComparison(input, table, version, from.map(InputPosition::progress));
            };
        }
        return new InputChange(
                input,
                found.progress() instanceof ByCursor read
                        ? AppendCursor.rowsWhere(table, cursor.orElseThrow().passed(read.cursor()))
                        : table,
                tracking != Tracking.COMPARISON,
                new InputPosition(layout, Optional.empty(), found.progress()),
                from.isPresent() || staging.isDryRun()
                        ? found.change()
                        : new TableChange.Unknown(Event.NO_POSITION.of(input.name())));
    }

    /** Returns whether an input's last position differs from today's only in the name of its cursor. */
    boolean hadAnotherCursor(Node input, InputPosition last) {
        TableVersion version = cache.versionOf(Planning.relationOf(input));
        return columnsOf(input).stream()
                .anyMatch(column ->
                        layout(input, Optional.of(column.name()), version).equals(last.layout()));
    }

    private String layout(Node input, Optional<String> cursor, TableVersion version) {
        return Fingerprint.of(StoredText.optional(cursor), StoredText.columns(columnsOf(input)), version.shape());
    }

    /** A dry run reads no rows. It supposes a change, so that the statements which would follow one are bound. */
    private static Found supposed(Node input, Tracking tracking, String table, long rows) {
        String delta = Delta.added("select * from " + table + " as r").query();
        return switch (tracking) {
            case CURSOR ->
                new Found(
                        new ByCursor(
                                new CursorPosition(Optional.empty(), rows), "", Optional.empty(), Optional.empty()),
                        new TableChange.Rows(new Delta(delta, true), 0));
            case CHANGE_FEED -> new Found(new ByFeed(0, rows), new TableChange.Rows(new Delta(delta, false), 0));
            case WRITE_LOG ->
                new Found(
                        new InputPosition.ByWrites(0, rows, BigInteger.ZERO),
                        new TableChange.Rows(new Delta(delta, false), 0));
            case SNAPSHOTS ->
                new Found(
                        new InputPosition.BySnapshots("", "", rows), new TableChange.Rows(new Delta(delta, false), 0));
            case TRIGGERS ->
                new Found(new InputPosition.ByTriggers("", "", rows), new TableChange.Rows(new Delta(delta, false), 0));
            case COMPARISON ->
                new Found(
                        new ByComparison(rows, "", ""), new TableChange.Unknown(Event.INPUT_CHANGED.of(input.name())));
        };
    }

    private Found byComparison(Node input, String table, TableVersion version, Optional<Progress> from) {
        String digest = version.rowHash()
                .map(hash -> "sum(" + hash + ")")
                .orElseGet(() -> staging.dialect().digest(columnsOf(input)));
        String sql = "select count(*), " + digest + " from " + table;
        Function<List<Row>, Progress> read =
                rows -> new ByComparison(rows.get(0).count(0), rows.get(0).text(1), version.storage());
        // A version of a row never comes back once it has gone. So where the count still holds, another reader's digest
        // of the versions is either still true or will never match again, and it spares this one a costlier scan.
        Optional<Progress> earlier = version.rowHash().isPresent()
                ? cache.distrusted(sql, version.storage()).map(read)
                : Optional.empty();
        Progress now = earlier.isPresent()
                        && !earlier.equals(from)
                        && staging.count(table) == earlier.get().rows()
                ? earlier.get()
                : read.apply(cache.query(sql, version.storage()));
        return new Found(
                now,
                from.equals(Optional.of(now))
                        ? TableChange.NONE
                        : new TableChange.Unknown(Event.INPUT_CHANGED.of(input.name())));
    }

    private Found byCursor(
            Node input, AppendCursor cursor, String table, TableVersion version, Optional<InputPosition> last) {
        Optional<ByCursor> from = last.map(position -> (ByCursor) position.progress());
        Function<String, List<Row>> query = sql -> cache.query(sql, version.storage());
        AppendCursor.Advance advance = cursor.advance(from.map(ByCursor::cursor), table, query);
        String hash = version.rowHash().orElseGet(() -> staging.dialect().rowHash(columnsOf(input)));
        // A row's version never comes back, so a sum of versions from earlier in the run can only cause a needless
        // rebuild.
        Function<String, List<Row>> shared =
                version.rowHash().isPresent() ? sql -> cache.queryOnce(sql, version.storage()) : query;
        Function<String, BigInteger> sumWhere =
                condition -> AppendCursor.hashSum(hash, table + " where " + condition, shared);
        BigInteger behind =
                from.map(read -> sumWhere.apply(cursor.passed(read.cursor()))).orElse(BigInteger.ZERO);
        Optional<BigInteger> hashSum = Optional.of(behind.add(sumWhere.apply(advance.isAdded())));
        boolean intact = from.filter(read ->
                        read.hashSum().map(behind::equals).orElseGet(() -> hasItsDigest(input, cursor, table, read)))
                .isPresent();
        var now = new ByCursor(advance.position(), version.storage(), hashSum, Optional.empty());
        if (advance.drift() != 0 || !intact || !from.orElseThrow().storage().equals(version.storage())) {
            Event breach = from.filter(read -> !read.storage().equals(version.storage()))
                            .isPresent()
                    ? Event.INPUT_RELOADED
                    : advance.drift() == 0
                            ? Event.ROWS_UPDATED
                            : advance.drift() < 0 ? Event.ROWS_DELETED : Event.ROWS_LATE;
            return new Found(now, new TableChange.Unknown(breach.of(input.name())));
        }
        Delta added = Delta.added("select * from " + AppendCursor.rowsWhere(table, advance.isAdded()) + " as r");
        return new Found(
                now, advance.addedRows() == 0 ? TableChange.NONE : new TableChange.Rows(added, advance.addedRows()));
    }

    /** The second release stored a digest of a small table's rows, and nothing exact of a large one's. */
    private boolean hasItsDigest(Node input, AppendCursor cursor, String table, ByCursor from) {
        String sql = "select " + staging.dialect().digest(columnsOf(input)) + " from "
                + AppendCursor.rowsWhere(table, cursor.passed(from.cursor())) + " as r";
        return from.digest()
                .filter(digest -> from.rows() >= large
                        || digest.equals(staging.query(sql).get(0).text(0)))
                .isPresent();
    }

    private List<Column> columnsOf(Node input) {
        return environment.columnsOf(input.id());
    }
}
