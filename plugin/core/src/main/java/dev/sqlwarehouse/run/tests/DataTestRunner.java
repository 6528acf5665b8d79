package dev.sqlwarehouse.run.tests;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Positions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Runs data tests on one session. */
public record DataTestRunner(Session session, Positions positions, RunOptions options) {
    private static final int SAMPLE_ROWS = 5;
    private static final int MOST_ROWS_CARRIED = 10_000;

    /** {@code remember} is to be committed once the tested rows are published. */
    public record Verdict(Outcome outcome, List<Step> remember) {}

    /** {@code previews} stand in, by id, for nodes whose new rows are not yet published; {@code before} is the count that a drop is measured from, if not that of the last run. */
    public Verdict run(DataTest test, Map<String, String> previews, Optional<Long> before) {
        return test.comparesRowCounts()
                ? compareCounts(test, previews, before)
                : new Verdict(
                        DatabaseException.filling(
                                test.query().sql(), previews, sql -> findBadRows(test, sql, !previews.isEmpty())),
                        List.of());
    }

    /** Returns the query for the bad rows that a test judges and keeps. */
    static String badRows(Session session, DataTest test, String sql) {
        String rows = test.failures().isPresent() ? withDistinctNames(session, sql) : sql;
        return test.config()
                .limit()
                .map(most -> "select * from " + SqlText.nested(rows) + " as bad_rows limit " + most)
                .orElse(rows);
    }

    private Outcome findBadRows(DataTest test, String query, boolean previewed) {
        String sql = badRows(session, test, query);
        Optional<Relation> stored = storedAsTable(test, previewed);
        stored.ifPresent(
                table -> session.writer().publish(Step.writes(session.dialect().overwrite(table, sql))));
        String badRows = stored.map(session.dialect()::name).orElse(SqlText.nested(sql)) + " as bad_rows";
        Optional<String> failCalc = test.config().failCalc();
        Row counted = session.query(
                        "select count(*), " + SqlText.nested(failCalc.orElse("count(*)")) + " from " + badRows)
                .get(0);
        long count = counted.count(0);
        BigDecimal failures = failuresIn(counted, test);
        Status status = statusOf(test, failures);
        if (status == Status.PASS) {
            return new Outcome(
                    status, count == 0 ? OptionalLong.empty() : OptionalLong.of(count), "", "", Optional.empty());
        }
        var sample = new Outcome.Sample(new ArrayList<>(), new ArrayList<>());
        session.stream("select * from " + badRows + " limit " + SAMPLE_ROWS, columns -> {
            sample.columns().addAll(columns);
            return sample.rows()::add;
        });
        String found = "the test " + test.name() + " found " + Spelling.count(count, "bad row")
                + (test.config().limit().filter(most -> most == count).isPresent() ? " (its limit)" : "")
                + failCalc.map(calculation -> ", for which " + calculation + " is " + failures.toPlainString())
                        .orElse("")
                + test.failures().map(table -> ", kept in " + table).orElse("")
                + (count > SAMPLE_ROWS ? ", among them:" : ":");
        return new Outcome(
                status,
                OptionalLong.of(failures.longValue()),
                "",
                new Problem(test.info().location(), found, "").toString(),
                Optional.of(sample));
    }

    // A view cannot show rows that may never be published.
    private Optional<Relation> storedAsTable(DataTest test, boolean previewed) {
        boolean asTable =
                test.config().store() == TestConfig.FailureStore.TABLE || previewed || session.isInTransaction();
        return asTable ? test.failures() : Optional.empty();
    }

    // A sum over no rows is NULL.
    private static BigDecimal failuresIn(Row counted, DataTest test) {
        try {
            return counted.cells().get(1) == null ? BigDecimal.ZERO : new BigDecimal(counted.text(1));
        } catch (NumberFormatException other) {
            throw new WarehouseException(
                    test.info().config().locationOf("fail_calc"),
                    "fail_calc gave '" + counted.text(1) + "', which is no number",
                    "write an aggregate such as sum(n_records)");
        }
    }

    long countPublished(DataTest test) {
        return session.query(test.query().text()).get(0).count(0);
    }

    // A query may give two columns one name, as with sum(a) and sum(b), and a table may not.
    private static String withDistinctNames(Session session, String query) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (Column column : session.describe(query)) {
            String name = column.name();
            for (int number = 2; !taken.add(name); number++) {
                name = column.name() + "_" + number;
            }
            names.add(session.dialect().quote(name));
        }
        return "select * from " + SqlText.nested(query) + " as bad_rows (" + String.join(", ", names) + ")";
    }

    /** Returns the steps that store the test's first bad rows once more. The rows travel as text. */
    List<Step> storingAgain(DataTest test) {
        if (test.failures().isEmpty() || test.comparesRowCounts()) {
            return List.of();
        }
        Relation table = test.failures().get();
        String all = "select * from " + session.dialect().name(table);
        List<Column> columns = session.describe(all).stream()
                .map(column ->
                        column.type() instanceof SqlType.Other ? new Column(column.name(), SqlType.TEXT) : column)
                .toList();
        List<Step> steps = new ArrayList<>(
                Step.writes(session.dialect().overwrite(table, session.dialect().noRows(columns))));
        steps.add(new Step.Append(
                table,
                columns,
                session.query(all + " limit " + MOST_ROWS_CARRIED).stream()
                        .map(Row::cells)
                        .toList()));
        return steps;
    }

    private static Status statusOf(DataTest test, BigDecimal badRows) {
        TestConfig config = test.config();
        return statusOf(
                config, config.errorIf().holdsFor(badRows), config.warnIf().holdsFor(badRows));
    }

    public static Status statusOf(TestConfig config, boolean meetsErrorIf, boolean meetsWarnIf) {
        if (config.severity() == TestConfig.Severity.ERROR && meetsErrorIf) {
            return Status.FAIL;
        }
        return !meetsWarnIf ? Status.PASS : config.warningFails() ? Status.FAIL : Status.WARN;
    }

    /** New rows are compared with the published ones, and published ones with the count when the test last let them by. */
    private Verdict compareCounts(DataTest test, Map<String, String> previews, Optional<Long> before) {
        Row counted = DatabaseException.filling(test.query().sql(), previews, session::query)
                .get(0);
        long now = counted.count(0);
        Positions.Entry<Long> last = positions.rowCount(test.id());
        long earlier = before.orElseGet(last::get);
        var limit = new BigDecimal(counted.text(1));
        boolean dropped =
                BigDecimal.valueOf((earlier - now) * 100).compareTo(limit.multiply(BigDecimal.valueOf(earlier))) > 0;
        Status status = statusOf(test, dropped && !options.fullRefresh() ? BigDecimal.ONE : BigDecimal.ZERO);
        String message = new Problem(
                        test.info().location(),
                        "the test %s: rows dropped from %d to %d, by more than %s%%"
                                .formatted(test.name(), earlier, now, limit.toPlainString()),
                        "if that is right, build once with -DfullRefresh")
                .toString();

        return new Verdict(
                Outcome.of(status, "", status == Status.PASS ? "" : message),
                status == Status.FAIL ? List.of() : last.saveIfChanged(now));
    }
}
