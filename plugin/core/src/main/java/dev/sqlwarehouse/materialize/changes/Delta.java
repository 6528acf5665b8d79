package dev.sqlwarehouse.materialize.changes;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Holds a query whose last column, the sign, says of each row whether it came or went. An update is both. */
public record Delta(String query, boolean onlyAdds) {
    public static final String SIGN = OperatorSql.SIGN;

    public static Delta added(String rows) {
        return new Delta("select r.*, 1 as " + SIGN + " from (" + rows + ") as r", true);
    }

    public static Delta removed(String rows) {
        return new Delta("select r.*, -1 as " + SIGN + " from (" + rows + ") as r", false);
    }

    /** The result is empty if there are no deltas. */
    public static Optional<Delta> union(List<Delta> parts) {
        return parts.stream().reduce(Delta::plus);
    }

    public Delta plus(Delta other) {
        return new Delta(query + " union all " + other.query, onlyAdds && other.onlyAdds);
    }

    public Delta through(UnaryOperator<String> operator) {
        return new Delta(operator.apply(query), onlyAdds);
    }

    public Delta negated(Dialect dialect, List<Column> columns) {
        return new Delta(
                "select %s, -%s as %2$s from (%s) as r".formatted(dialect.names("", columns), SIGN, query), false);
    }

    /** Returns this delta without the rows that cancel each other. Values that have no dependable equality are compared as text. */
    public Delta net(Dialect dialect, List<Column> columns) {
        if (onlyAdds) {
            return this;
        }
        Optional<String> copies = dialect.repeatsRow("abs(sum(" + SIGN + "))");
        if (copies.isPresent() && columns.stream().allMatch(column -> isItsValue(dialect, column.type()))) {
            // Grouping takes a third of the time that the windows below do.
            return new Delta("""
        select %1$s, case when __wh_net > 0 then 1 else -1 end as %2$s from (
            select %1$s, sum(%2$s) as __wh_net, %3$s as __wh_copy from (%4$s) as r group by %1$s having sum(%2$s) <> 0) as r""".formatted(dialect.names("", columns), SIGN, copies.get(), query), false);
        }
        String identity = columns.stream()
                .map(column ->
                        isItsValue(dialect, column.type()) ? dialect.name(column) : dialect.rowText(List.of(column)))
                .collect(joining(", "));
        return new Delta("""
                select %1$s, case when __wh_net > 0 then 1 else -1 end as %2$s from (
                  select r.*, sum(%2$s) over (partition by %3$s) as __wh_net, row_number() over (partition by %3$s) as __wh_copy
                  from (%4$s) as r) as r
                where __wh_copy <= abs(__wh_net)""".formatted(dialect.names("", columns), SIGN, identity, query), false);
    }

    /** Nets the delta at less cost, where no row comes or goes twice and all columns compare exactly. */
    public Delta netDistinct(Dialect dialect, List<Column> columns) {
        return new Delta(
                "select %1$s, max(%2$s) as %2$s from (%3$s) as r group by %1$s having count(*) = 1"
                        .formatted(dialect.names("", columns), SIGN, query),
                false);
    }

    /** Returns whether equal values are the same. A decimal without a fixed scale may be 1.0 or 1.00, and a float 0.0 or -0.0. */
    public static boolean isItsValue(Dialect dialect, SqlType type) {
        return type instanceof SqlType.Decimal decimal
                ? decimal.scale() != SqlType.UNBOUNDED
                : !(type instanceof SqlType.Floating) && dialect.comparesExactly(type);
    }

    /** Returns the rows that came, without their signs. */
    public String positive(Dialect dialect, List<Column> columns) {
        return "select %s from (%s) as r where %s > 0".formatted(dialect.names("", columns), query, SIGN);
    }
}
