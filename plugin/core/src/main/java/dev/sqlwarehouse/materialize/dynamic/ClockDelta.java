package dev.sqlwarehouse.materialize.dynamic;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out the delta of a filter or a projection whose clock has moved. It is what the child's delta would have given at the old
 * time, and what the move does to the child's rows as they are now.
 */
record ClockDelta(Deltas deltas, Operator.Unary operator, OperatorSql before) {
    private static final int SAMPLED_ROWS = 200;

    private static final String COLUMN = "(c\\d+|c\\d+ : : date|cast \\( c\\d+ as date \\))";
    private static final String TIME =
            "( ?([-+(),:]|\\d+\\b|'[^']*'|(cast|as|date|timestamp|with|time|zone|interval|date_trunc|now|today|current_date|current_timestamp|localtimestamp|year|month|day|hour|minute)\\b))++";

    /** A comparison of a column with a time is NULL only where the column is, and so at all times or at none. */
    private static final Pattern NULL_AT_ALL_TIMES_OR_NONE = Pattern.compile(
            "%1$s [<>=]( =)?%2$s|%2$s [<>=]( =)? %1$s|%1$s between%2$s and%2$s".formatted(COLUMN, TIME));

    Optional<Delta> delta() {
        Optional<Delta> passed = deltas.delta(operator.child())
                .map(rows -> rows.through(query -> before.over(operator, List.of(query), true)));
        Optional<Delta> moved =
                operator instanceof Operator.Filter filter ? crossing(filter) : recomputed((Operator.Project) operator);
        return Delta.union(Stream.concat(passed.stream(), moved.stream()).toList());
    }

    /** A plain negation is the opposite comparison to the engine, so that an index finds just the rows between the two times. */
    private Optional<Delta> crossing(Operator.Filter filter) {
        String rows = "select " + deltas.sql().names(filter) + " from (" + childRows() + ") as r where ";
        String is = deltas.sql().print(filter.condition());
        String was = before.print(filter.condition());
        BinaryOperator<String> only = (one, other) -> rows + "(" + one + ") and not "
                + (NULL_AT_ALL_TIMES_OR_NONE
                                .matcher(filter.condition().normal())
                                .matches()
                        ? "(" + other + ")"
                        : "coalesce(" + other + ", false)");
        return unlessEmpty(Delta.added(only.apply(is, was))
                        .plus(Delta.removed(only.apply(was, is)))
                        .query())
                .map(staged -> new Delta(staged.selectAll(), false));
    }

    private Optional<Delta> recomputed(Operator.Project project) {
        Dialect dialect = deltas.staging().dialect();
        String differs = project.columns().stream()
                .filter(column -> deltas.design().used().has(column.slot())
                        && column.term().clocks().findAny().isPresent())
                .map(column -> dialect.cast(deltas.sql().print(column.term()), SqlType.TEXT) + " is distinct from "
                        + dialect.cast(before.print(column.term()), SqlType.TEXT))
                .collect(joining(" or "));
        if (differs.isEmpty()) {
            return Optional.empty();
        }
        // An age, or the time of the refresh, changes in every row.
        Row sample = deltas.staging()
                .query("select count(case when %s then 1 end), count(*) from (select * from (%s) as r limit %s) as r"
                        .formatted(differs, childRows(), SAMPLED_ROWS))
                .get(0);
        deltas.refuseShare(sample.count(0), sample.count(1));
        return unlessEmpty("select * from (" + childRows() + ") as r where " + differs)
                .map(rows -> Delta.added(deltas.sql().over(project, List.of(rows.selectAll()), false))
                        .plus(Delta.removed(before.over(project, List.of(rows.selectAll()), false))));
    }

    private String childRows() {
        deltas.requireRepeatable(operator.child());
        return deltas.sql().rows(operator.child());
    }

    private Optional<Staged> unlessEmpty(String query) {
        return Optional.of(deltas.stage(query)).filter(rows -> !deltas.staging().isNothing(rows.rows()));
    }
}
