package dev.sqlwarehouse.materialize.dynamic;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Spellings;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps counts, sums, minima and maxima for each group, and adds deltas to them. A group is computed again where that cannot be
 * exact: when it loses its minimum or maximum, or the row whose spelling its key has, or when rounding could start to show in a sum of floats.
 */
final class PartialAggregates {
    /** With a double's 16 digits, this keeps about 12. */
    private static final int MOST_ROUNDINGS = 4096;

    private static final Column ROWS = new Column("__rows", SqlType.BIGINT);
    private static final String SIGN = Delta.SIGN;

    /** Describes a stored column by its value over plain rows, over a delta of one sign, and over a delta of partial results. */
    private record Stored(Column column, String ofRows, String ofChange, String merged) {}

    /** Holds the groups that changed. */
    record Merged(StoredTable.Update update, long groups) {}

    private final Deltas deltas;
    private final StagingArea staging;
    private final Dialect dialect;
    private final Operator.Aggregate operator;
    private final List<Column> keys;
    private final List<Stored> stored = new ArrayList<>();
    private final List<String> doubts = new ArrayList<>(List.of("false"));
    private boolean mindsRemovals;
    private boolean rounds;

    PartialAggregates(Deltas deltas, Operator.Aggregate operator) {
        this.deltas = deltas;
        this.staging = deltas.staging();
        this.dialect = staging.dialect();
        this.operator = operator;
        this.keys = operator.keys().stream().map(Slot::column).toList();
        addCount(ROWS, "count(*)");
        operator.measures().stream()
                .filter(measure -> deltas.design().used().has(measure.slot()))
                .forEach(this::add);
        operator.keys().stream()
                .flatMap(key -> Spellings.mayDiffer(operator, key).stream())
                .forEach(condition -> {
                    doubts.add("min(%s) < 0 and %s".formatted(SIGN, condition));
                    mindsRemovals = true;
                });
    }

    private void add(Measure measure) {
        Column column = measure.slot().column();
        String call = measure.call().sql();
        if (measure.kind() == Measure.Kind.COUNT) {
            addCount(column, call);
        } else if (measure.kind() == Measure.Kind.SUM) {
            addSum(column, call, measure.argument().name());
            if (measure.argument().type() instanceof SqlType.Decimal decimal && decimal.scale() == SqlType.UNBOUNDED) {
                addScales(column, "scale(" + measure.argument().name() + ")");
            }
        } else {
            String function = measure.kind().function(column.type());
            String best = "%s(case when %s > 0 then %s end)".formatted(function, SIGN, column.name());
            stored.add(new Stored(column, call, call, best));
            // A row that has just come with the same value takes the place of the one that went.
            String replaced = Delta.isItsValue(dialect, column.type())
                    ? " and %s(case when %s > 0 and __stored = 0 then %s end) is distinct from %s"
                            .formatted(function, SIGN, column.name(), best)
                    : "";
            doubts.add("%s(case when %s < 0 then %s end) %s %s%s"
                    .formatted(
                            function,
                            SIGN,
                            column.name(),
                            measure.kind() == Measure.Kind.MIN ? "<=" : ">=",
                            best,
                            replaced));
            mindsRemovals = true;
        }
    }

    private void addCount(Column column, String call) {
        stored.add(new Stored(column, call, call, signedSum(column)));
    }

    private void addSum(Column column, String call, String argument) {
        var values = new Column(column.name() + "_values", SqlType.BIGINT);
        addCount(values, "count(" + argument + ")");
        String sum = "case when %s > 0 then %s end".formatted(signedSum(values), signedSum(column));
        stored.add(new Stored(column, call, call, sum));
        if (column.type() instanceof SqlType.Floating
                || (dialect.hasPostgresTypes() && !(column.type() instanceof SqlType.Whole))) {
            // What is not a number cannot be taken out of a sum again.
            doubts.add("min(%s) < 0 and lower(%s) in ('nan', '-nan', 'inf', '-inf', 'infinity', '-infinity')"
                    .formatted(SIGN, dialect.cast(sum, SqlType.TEXT)));
        }
        if (column.type() instanceof SqlType.Floating) {
            // Each addition errs by at most a last digit of what it adds up, so their sizes bound the error.
            var turnover = new Column(column.name() + "_turnover", SqlType.DOUBLE);
            String total = "case when %s > 0 then sum(%s) + abs(%s) else 0 end"
                    .formatted(signedSum(values), turnover.name(), sum);
            stored.add(new Stored(turnover, dialect.cast("0", SqlType.DOUBLE), "sum(abs(" + argument + "))", total));
            doubts.add("%s > %s * abs(%s)".formatted(total, MOST_ROUNDINGS, sum));
            rounds = true;
            mindsRemovals = true;
        }
    }

    /** A sum keeps the largest scale that was ever in it, which shows in its text and in a mean. */
    private void addScales(Column sum, String scale) {
        var least = new Column(sum.name() + "_least_scale", SqlType.INTEGER);
        var most = new Column(sum.name() + "_most_scale", SqlType.INTEGER);
        String kept = "max(case when %s > 0 then %s end)".formatted(SIGN, most.name());
        stored.add(new Stored(least, "min(" + scale + ")", "min(" + scale + ")", "min(" + least.name() + ")"));
        stored.add(new Stored(most, "max(" + scale + ")", "max(" + scale + ")", kept));
        doubts.add("max(case when %s < 0 then %s end) >= %s and min(%s) < %3$s"
                .formatted(SIGN, most.name(), kept, least.name()));
        mindsRemovals = true;
    }

    private static String signedSum(Column column) {
        return "sum(case when %1$s > 0 then %2$s else -%2$s end)".formatted(SIGN, column.name());
    }

    List<Column> columns() {
        return Stream.concat(keys.stream(), stored.stream().map(Stored::column)).toList();
    }

    /** Groups that are only counted take new rows by an insert, which unlike a merge need not read an Iceberg table. */
    boolean repeatsGroups() {
        return deltas.sparesStatements() && !keys.isEmpty() && stored.size() == 1;
    }

    /** Returns the auxiliary table's rows for these rows of the child. */
    String over(String rows) {
        return "select " + list(Stored::ofRows) + " from (" + rows + ") as r" + OperatorSql.groupBy(operator.keys());
    }

    private String list(Function<Stored, String> value) {
        return Stream.concat(
                        keys.stream().map(Column::name),
                        stored.stream()
                                .map(each -> value.apply(each) + " as "
                                        + each.column().name()))
                .collect(joining(", "));
    }

    /** The result is empty where no group changed. */
    Optional<Merged> merge(StoredTable table) {
        // Rows that changed only in other columns cancel, which spares a search of a large auxiliary table.
        boolean netted =
                mindsRemovals || table.rows() >= deltas.design().sizes().large();
        Optional<Delta> delta = deltas.delta(operator.child())
                .flatMap(rows -> netted && !rows.onlyAdds()
                        ? deltas.keep(operator.child()).map(Deltas.Kept::rows)
                        : Optional.of(rows));
        return delta.flatMap(rows -> {
            String partial = "select %s, %s from (%s) as r group by %s"
                    .formatted(
                            list(Stored::ofChange),
                            SIGN,
                            rows.query(),
                            Stream.concat(keys.stream().map(Column::name), Stream.of(SIGN))
                                    .collect(joining(", ")));
            // Where no group can be in doubt, nothing has to be looked at before it is written.
            boolean unseen = deltas.sparesStatements() && (doubts.size() == 1 || (rows.onlyAdds() && !rounds));
            if (unseen && table.rows() <= deltas.design().sizes().large()) {
                String all = mergedGroups(table.selectAll(), "(" + partial + ")");
                return Optional.of(new Merged(table.overwrite(sure("(" + all + ")")), Staged.UNCOUNTED));
            }
            if (rows.onlyAdds() && repeatsGroups()) {
                return Optional.of(append(table, deltas.reuse(partial, 4)));
            }
            return Optional.of(deltas.reuse(partial, 4))
                    .filter(staged -> !staging.isNothing(staged.rows()))
                    .map(staged -> merge(table, staged, unseen));
        });
    }

    /** Its readers see only the groups that the table lacked. */
    private Merged append(StoredTable table, Staged partial) {
        String sameKey = dialect.sameKey(KeyChecks.observe(staging, partial.sql(), keys), "s", "t");
        String names = dialect.names("", keys);
        String known = "select %s from %s as t where exists (select 1 from %s as s where %s)"
                .formatted(names, table.asStored(), partial.sql(), sameKey);
        String fresh =
                "select %1$s from %2$s as r except select %1$s from (%3$s) as r".formatted(names, partial.sql(), known);
        StoredTable.Update all = table.append(partial.selectAll(), partial.rows());
        return new Merged(
                new StoredTable.Update(all.steps(), all.parts(), Delta.added(fresh), all.rows(), all.written()),
                partial.rows());
    }

    private String mergedGroups(String old, String partial) {
        return """
        select %s, max(__stored) as __stored, coalesce(%s and (%s), false) as __in_doubt
        from (select r.*, 1 as %s, 1 as __stored from (%s) as r union all select r.*, 0 from %s as r) as r%s""".formatted(
                        list(each -> dialect.cast(each.merged(), each.column().type())),
                        stays(signedSum(ROWS)),
                        String.join(" or ", doubts),
                        SIGN,
                        old,
                        partial,
                        OperatorSql.groupBy(operator.keys()));
    }

    /** Without a GROUP BY, the one group stays when its last row has gone. */
    private String stays(String rows) {
        return rows + (keys.isEmpty() ? " >= 0" : " > 0");
    }

    private String sure(String merged) {
        return "select " + dialect.names("", columns()) + " from " + merged + " where not __in_doubt and "
                + stays(ROWS.name());
    }

    private Merged merge(StoredTable table, Staged partial, boolean unseen) {
        // Only the search of a large auxiliary table is worth statements that make it quicker.
        Optional<RowKey> observed =
                !keys.isEmpty() && table.rows() > deltas.design().sizes().few()
                        ? Optional.of(KeyChecks.observe(staging, partial.sql(), keys))
                        : Optional.empty();
        RowKey key = observed.orElse(new RowKey(keys, Set.copyOf(Column.names(keys))));
        String matching = keys.isEmpty() ? table.selectAll() : table.matching("", partial.sql(), key);
        Optional<Staged> old = observed.isPresent() ? Optional.of(staging.stage(matching)) : Optional.empty();
        String groups = mergedGroups(old.map(Staged::selectAll).orElse(matching), partial.sql());
        if (unseen && old.isPresent()) {
            return new Merged(
                    table.replace(old.get(), key, sure("(" + groups + ")"), Staged.UNCOUNTED), Staged.UNCOUNTED);
        }
        Staged merged = staging.stage(groups);
        String lives = stays(ROWS.name());
        Row counts = staging.query(
                        "select sum(__stored), count(case when %s then 1 end), count(case when __in_doubt then 1 end), min(%s) from %s"
                                .formatted(lives, ROWS.name(), merged.sql()))
                .get(0);
        if (counts.count(3) < 0) {
            throw new NoDelta(RebuildReason.Plain.ROWS_MISSING);
        }
        String sure = sure(merged.sql());
        String rows = staging.isNothing(counts.count(2))
                ? sure
                : staging.stage(sure + " union all " + computedAgain(merged, key))
                        .selectAll();
        return new Merged(
                keys.isEmpty()
                        ? table.replaceAll(Step.writes(dialect.overwrite(table.relation(), rows)), rows, 1)
                        : old.map(staged -> table.replace(staged, key, rows, counts.count(1)))
                                .orElseGet(
                                        () -> table.replace(merged.sql(), key, counts.count(0), rows, counts.count(1))),
                merged.rows());
    }

    private String computedAgain(Staged merged, RowKey key) {
        if (keys.isEmpty()) {
            return over(deltas.sql().rows(operator.child()));
        }
        Staged doubted =
                staging.stage("select " + dialect.names("", keys) + " from " + merged.sql() + " where __in_doubt");
        Column finest = KeyChecks.finest(staging, merged.sql(), keys).orElseThrow();
        String rows = KeySet.in(staging, doubted, finest)
                .select(
                        operator.keys().get(keys.indexOf(finest)),
                        wanted -> deltas.sql().rows(operator.child(), wanted));
        return "select * from (%s) as t where exists (select 1 from %s as s where %s)"
                .formatted(over(rows), doubted.sql(), dialect.sameKey(key, "s", "t"));
    }
}
