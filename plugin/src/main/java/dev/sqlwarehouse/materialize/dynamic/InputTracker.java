package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.binding.Environment;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.TableVersion;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.incremental.AppendCursor;
import dev.sqlwarehouse.materialize.plan.Looks;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds out what has changed in an input, by the cheapest way that is exact. */
record InputTracker(Workbench bench, Upstream upstream, Looks.Reader looks, Environment environment, long large) {
    static final String METHOD = "method";
    private static final String SNAPSHOT = "snapshot";
    private static final String STORAGE = "storage";
    private static final String DIGEST = "digest";
    private static final String SUM = "sum of hashes";

    /** {@code last} is {@link Position#NONE} where nothing is known of the input's past. */
    InputChange look(Node input, Position last) {
        Relation relation = Upstream.relationOf(input);
        var log = new ChangeLog(bench, upstream, relation);
        Optional<String> cursor = upstream.cursorOf(input);
        InputChange.Tracking tracking = cursor.isPresent()
                ? InputChange.Tracking.CURSOR
                : upstream.standsAsDynamic(input) && log.isTrustworthy()
                        ? InputChange.Tracking.HANDED_ON
                        : InputChange.Tracking.COMPARED;
        TableVersion version = tracking == InputChange.Tracking.HANDED_ON || bench.isDryRun()
                ? TableVersion.UNKNOWN
                : looks.versionOf(relation);
        String method = tracking.word + " "
                + Fingerprint.of(
                        StoredText.optional(cursor),
                        StoredText.columns(environment.columnsOf(input.id())),
                        version.shape());
        Position from = last.get(METHOD).equals(method) ? last : Position.NONE;
        String table = version.snapshot()
                .map(id -> bench.dialect().atSnapshot(relation, id))
                .orElse(bench.dialect().name(relation));
        Found found;
        if (bench.isDryRun()) {
            cursor.ifPresent(name -> AppendCursor.on(bench, input, name, environment.columnsOf(input.id())));
            found = new Found(from, InputChange.Change.NONE);
        } else if (version.snapshot().filter(from.get(SNAPSHOT)::equals).isPresent()) {
            found = new Found(from, InputChange.Change.NONE);
        } else {
            found = switch (tracking) {
                case CURSOR -> byCursor(input, cursor.orElseThrow(), table, version, from);
                case HANDED_ON -> log.since(from, input.name());
                case COMPARED -> byComparison(input, table, version, from);
            };
        }
        Position position = found.position()
                .with(METHOD, method)
                .with(SNAPSHOT, version.snapshot().orElse(""));
        boolean bounded = cursor.isPresent() && !bench.isDryRun();
        return new InputChange(
                input,
                tracking,
                bounded
                        ? AppendCursor.on(bench, input, cursor.get(), environment.columnsOf(input.id()))
                                .upTo(position, table)
                        : table,
                version.snapshot().isPresent() || tracking != InputChange.Tracking.COMPARED,
                position,
                from.equals(Position.NONE)
                        ? new InputChange.Change.Unknown("nothing is known of " + input.name() + " yet")
                        : found.change());
    }

    /** A position, and what lies between the last one and it. */
    record Found(Position position, InputChange.Change change) {}

    private Found byComparison(Node input, String table, TableVersion version, Position from) {
        String digest = version.snapshot()
                .map(id -> "'" + id + "'")
                .or(() -> version.rowHash().map(hash -> "sum(" + hash + ")"))
                .orElseGet(() -> bench.dialect().digest(environment.columnsOf(input.id())));
        String sql = "select count(*), " + digest + " from " + table;
        // A version of a row never comes back once it has gone. So where the count still holds, an earlier digest of
        // the versions is either still true or will never match again, and it spares each reader a costlier scan.
        return looks.distrusted(sql, version.storage())
                .filter(unused -> version.rowHash().isPresent())
                .map(rows -> compare(input, rows.get(0), version, from))
                .filter(found -> !found.change().equals(InputChange.Change.NONE)
                        && bench.query("select count(*) from " + table).get(0).count(0)
                                == found.position().number(InputChange.ROWS))
                .orElseGet(
                        () -> compare(input, looks.query(sql, version.storage()).get(0), version, from));
    }

    private static Found compare(Node input, Row row, TableVersion version, Position from) {
        Position now = Position.NONE
                .with(InputChange.ROWS, row.count(0))
                .with(DIGEST, row.text(1))
                .with(STORAGE, version.storage());
        boolean same = now.values().entrySet().stream()
                .allMatch(value -> from.get(value.getKey()).equals(value.getValue()));
        return new Found(
                now, same ? InputChange.Change.NONE : new InputChange.Change.Unknown(input.name() + " changed"));
    }

    private Found byCursor(Node input, String name, String table, TableVersion version, Position from) {
        AppendCursor cursor = AppendCursor.on(bench, input, name, environment.columnsOf(input.id()));
        Function<String, List<Row>> query = sql -> looks.query(sql, version.storage());
        AppendCursor.Advance advance = cursor.advance(from, table, query);
        Position now = advance.position().with(STORAGE, version.storage());
        boolean intact;
        if (version.snapshot().isPresent()) {
            intact = !from.get(SNAPSHOT).isEmpty()
                    && bench.onlyGrew(
                            Upstream.relationOf(input),
                            from.get(SNAPSHOT),
                            version.snapshot().get());
        } else {
            String hash = version.rowHash().orElseGet(() -> bench.dialect().rowHash(environment.columnsOf(input.id())));
            // A row's version never comes back, so a sum of versions from earlier in the run can only cause a needless
            // rebuild.
            Function<String, List<Row>> shared =
                    version.rowHash().isPresent() ? sql -> looks.queryOnce(sql, version.storage()) : query;
            Function<String, BigInteger> sum =
                    rows -> new BigInteger(shared.apply("select coalesce(sum(" + hash + "), 0) from " + rows)
                            .get(0)
                            .text(0));
            BigInteger earlier =
                    from.equals(Position.NONE) ? BigInteger.ZERO : sum.apply(table + " where " + cursor.passed(from));
            now = now.with(
                    SUM,
                    earlier.add(sum.apply(table + " where " + advance.isAdded()))
                            .toString());
            intact = from.get(SUM).isEmpty()
                    ? hasItsDigest(input, cursor.upTo(from, table), from)
                    : from.get(SUM).equals(earlier.toString());
        }
        if (advance.drift() != 0) {
            return new Found(
                    now,
                    new InputChange.Change.Unknown(
                            "rows of " + input.name() + " were deleted, or added behind its cursor"));
        }
        if (from.equals(Position.NONE) || !from.get(STORAGE).equals(version.storage()) || !intact) {
            return new Found(
                    now,
                    new InputChange.Change.Unknown(
                            "rows of " + input.name() + " were changed or loaded anew behind its cursor"));
        }
        return new Found(
                now,
                advance.addedRows() == 0
                        ? InputChange.Change.NONE
                        : new InputChange.Change.Rows(
                                SignedRows.added("select * from " + advance.added() + " as r"), advance.addedRows()));
    }

    /** A position without a sum has a digest of a small table's rows, and nothing exact of a large one's. */
    private boolean hasItsDigest(Node input, String rows, Position from) {
        return !from.get(DIGEST).isEmpty()
                && (from.number(InputChange.ROWS) >= large
                        || from.get(DIGEST)
                                .equals(bench.query(
                                                "select " + bench.dialect().digest(environment.columnsOf(input.id()))
                                                        + " from " + rows + " as r")
                                        .get(0)
                                        .text(0)));
    }
}
