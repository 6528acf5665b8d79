package dev.sqlwarehouse.materialize.changes;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.state.position.InputPosition.ByWrites;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Logs the rows that the builds of an incremental model, a snapshot or a mirror remove and add, for as long as a reader needs
 * them. People and hooks write to such tables too, so the log is not trusted: a reader takes it only if it accounts for the
 * table's checksum.
 */
public record WriteLog(Planning planning, Dialect dialect, Buildable writer) implements ChangeLog {
    private static final Column SIGN = new Column(Delta.SIGN, SqlType.INTEGER);
    private static final Column VERSION = new Column("__wh_version", SqlType.BIGINT);

    /** Returns the log of an input, which may be a source that a node fills. */
    public static Optional<WriteLog> of(Planning planning, Dialect dialect, Node input) {
        Manifest manifest = planning.manifest();
        Stream<Node> fillers = input instanceof Source
                ? manifest.dag().parentsOf(input.id()).stream().map(manifest::node)
                : Stream.of(input);
        return fillers.flatMap(node -> node instanceof Buildable built ? Stream.of(built) : Stream.empty())
                .filter(node -> node instanceof Pipe pipe
                        ? pipe.isMirror()
                        : node.kind().keepsHistory())
                .filter(node -> dialect.hasTransactions()
                        && planning.owners().of(node.relation()).isPresent())
                .map(node -> new WriteLog(planning, dialect, node))
                .findFirst();
    }

    public Relation relation() {
        return planning.positions().sideTable(writer.relation(), "writes");
    }

    /** Logs the writes of a plan, which touch only rows that meet a condition on {@code t}. */
    public Plan around(Plan plan, BuildTarget target, String touched) {
        String rows = "(select * from " + target.sql() + " as t where " + touched + ")";
        return logging(plan, target, Optional.of(rows), rows);
    }

    /** Logs the rows that are {@code removed} as they are before the writes, and those that are {@code added} as they are after them. */
    public Plan logging(Plan plan, BuildTarget target, Optional<String> removed, String added) {
        StagingArea staging = target.staging();
        OptionalLong furthest = versionsRead().max();
        if (furthest.isEmpty()
                || staging.isDryRun()
                || plan.steps().isEmpty()
                || plan.steps().stream().anyMatch(Step::isDdl)
                || !target.relation().equals(writer.relation())) {
            return plan;
        }
        List<Column> columns = target.storedColumns();
        Optional<Row> kept = fits(columns, staging)
                ? Optional.of(staging.query("select count(*), max(" + VERSION.name() + ") from " + name())
                        .get(0))
                : Optional.empty();
        long version =
                Math.max(furthest.getAsLong(), kept.map(row -> row.count(1)).orElse(0L)) + 1;
        // A reader that has fallen so far behind is quicker to start afresh.
        long most = Math.max(
                InputSizes.FEW_CHANGES,
                positionsRead().mapToLong(ByWrites::rows).max().orElse(0) / 2);
        List<Step> before = new ArrayList<>();
        if (kept.filter(row -> row.count(0) <= most).isEmpty()) {
            before.add(new Step.Write("drop table if exists " + name()));
            before.add(new Step.CreateTable(relation(), logged(columns)));
        }
        removed.ifPresent(rows -> before.add(insert(columns, rows, -1, version)));
        return plan.precededBy(before).followedBy(List.of(insert(columns, added, 1, version)));
    }

    private Step insert(List<Column> columns, String rows, int sign, long version) {
        return new Step.Write("insert into %s select %s, %s, %s from %s as r"
                .formatted(name(), dialect.names("", columns), sign, version, rows));
    }

    /** The {@code cache} may give an older checksum, which can only cause a needless rebuild, now or in the next run. */
    @Override
    public Found since(
            Optional<InputPosition.Progress> last,
            Node input,
            List<Column> columns,
            StagingArea staging,
            InputCache.Reader cache) {
        Optional<ByWrites> from = last.filter(ByWrites.class::isInstance).map(ByWrites.class::cast);
        long seen = from.map(ByWrites::version).orElse(0L);
        String hash = dialect.valueHash(columns);
        String later = name() + " where " + VERSION.name() + " > " + seen;
        Row log = fits(columns, staging)
                ? staging.query(
                                "select max(%s), count(*), sum(%s), coalesce(sum(case when %2$s > 0 then %s end), 0) - coalesce(sum(case when %2$s < 0 then %3$s end), 0) from %s"
                                        .formatted(VERSION.name(), SIGN.name(), hash, later))
                        .get(0)
                : new Row(List.of("0", "0", "0", "0"));
        long version = Math.max(seen, log.count(0));
        Row table = cache.queryOnce(
                        "select count(*), coalesce(sum(%s), 0) from %s"
                                .formatted(hash, dialect.name(writer.relation())),
                        "version " + version)
                .get(0);
        var now = new ByWrites(version, table.count(0), new BigInteger(table.text(1)));

        boolean accounted = from.filter(read -> read.rows() + log.count(2) == now.rows()
                        && read.hashSum().add(new BigInteger(log.text(3))).equals(now.hashSum()))
                .isPresent();
        boolean same = from.filter(
                        read -> read.rows() == now.rows() && read.hashSum().equals(now.hashSum()))
                .isPresent();
        if (same && (log.count(1) == 0 || !accounted)) {
            return new Found(now, TableChange.NONE);
        }
        return new Found(
                now,
                accounted
                        ? new TableChange.Rows(
                                new Delta(
                                        "select %s, %s from %s"
                                                .formatted(dialect.names("", columns), SIGN.name(), later),
                                        log.count(1) == log.count(2)),
                                log.count(1))
                        : new TableChange.Unknown(RebuildReason.Event.UNLOGGED.of(input.name())));
    }

    /** Returns the steps that delete what all readers have taken, so that no deleted row lingers here. */
    public List<Step> trim(Function<String, List<Row>> query) {
        if (planning.catalog().existing(relation()).isEmpty()) {
            return List.of();
        }
        OptionalLong taken = versionsRead().min();
        String rows = name() + " where " + VERSION.name() + " <= " + taken.orElse(Long.MAX_VALUE);
        return query.apply("select 1 from " + rows + " limit 1").isEmpty()
                ? List.of()
                : List.of(new Step.Write("delete from " + rows));
    }

    private LongStream versionsRead() {
        return positionsRead().mapToLong(ByWrites::version);
    }

    private Stream<ByWrites> positionsRead() {
        Manifest manifest = planning.manifest();
        return Stream.concat(
                        Stream.of(writer),
                        manifest.dag().childrenOf(writer.id()).stream()
                                .map(manifest::node)
                                .filter(Source.class::isInstance))
                .flatMap(planning::positionsIn)
                .flatMap(position -> position.progress() instanceof ByWrites read ? Stream.of(read) : Stream.empty());
    }

    private boolean fits(List<Column> columns, StagingArea staging) {
        return planning.catalog().existing(relation()).isPresent()
                && staging.describe("select * from " + name()).equals(logged(columns));
    }

    private static List<Column> logged(List<Column> columns) {
        return Stream.concat(columns.stream(), Stream.of(SIGN, VERSION)).toList();
    }

    private String name() {
        return dialect.name(relation());
    }
}
