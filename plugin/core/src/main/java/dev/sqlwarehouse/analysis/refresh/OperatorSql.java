package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.binding.OpaqueBlocks;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Prints operators as queries, whose columns are their used slots. */
public final class OperatorSql {
    /** In a delta, this column is 1 for a row that came and -1 for one that went. */
    public static final String SIGN = "__wh_sign";

    private final RefreshDesign design;
    private final UsedSlots used;
    private final Dialect dialect;
    private final Function<Operator, List<String>> stored;
    private final BiFunction<Operator.Apply, String, String> applied;
    private final Function<Clock, String> time;

    /**
     * Makes a printer.
     *
     * @param stored gives the queries that together hold the rows of an input or an auxiliary table, and none for any other
     *     operator
     * @param applied gives the rows that a subquery reads in the form in which it is to search them
     * @param time gives a clock's value, which must be the same in every statement of a refresh
     */
    public OperatorSql(
            RefreshDesign design,
            Dialect dialect,
            Function<Operator, List<String>> stored,
            BiFunction<Operator.Apply, String, String> applied,
            Function<Clock, String> time) {
        this.time = time;
        this.design = design;
        this.used = design.used();
        this.dialect = dialect;
        this.stored = stored;
        this.applied = applied;
    }

    /** Returns a printer for another time. */
    public OperatorSql at(Function<Clock, String> other) {
        return new OperatorSql(design, dialect, stored, applied, other);
    }

    public String print(Term term) {
        return print(term, "");
    }

    private String print(Term term, String placeholder) {
        return Clock.replace(
                term.sql(any -> placeholder), term.clocks().distinct().toList(), time);
    }

    public String rows(Operator operator) {
        List<String> parts = stored.apply(operator);
        return parts.isEmpty()
                ? over(operator, operator.children().stream().map(this::rows).toList(), false)
                : String.join(" union all ", parts);
    }

    /** The restriction is applied as near the tables as it can be, where indexes and statistics are. */
    public String rows(Operator operator, Restriction restriction) {
        List<String> parts = stored.apply(operator);
        if (!parts.isEmpty()) {
            return parts.stream()
                    .map(part -> restriction.applyTo(part, dialect))
                    .collect(joining(" union all "));
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(operator, restriction.slot());
        String rows = over(
                operator,
                operator.children().stream()
                        .map(child -> places.stream()
                                .filter(place -> child.outputs().contains(place.slot()))
                                .findFirst()
                                .map(place -> rows(child, restriction.on(place.slot())))
                                .orElseGet(() -> rows(child)))
                        .toList(),
                false);
        // An opaque block may make rows for other keys from the inputs that it reads whole.
        return places.isEmpty() || operator instanceof Operator.Opaque ? restriction.applyTo(rows, dialect) : rows;
    }

    /** Prints the operator over these queries in place of its children. With {@code withSign}, the first child's signs are passed on. */
    public String over(Operator operator, List<String> children, boolean withSign) {
        String sign = withSign ? ", " + SIGN : "";
        if (operator instanceof Operator.Opaque opaque) {
            return opaque(opaque, children);
        }
        if (operator instanceof Operator.Union union) {
            return IntStream.range(0, children.size())
                    .mapToObj(index -> branch(union, union.children().get(index), children.get(index), withSign))
                    .collect(joining(" union all "));
        }
        String from = " from (" + children.get(0) + ") as r";
        if (operator instanceof Operator.Join join) {
            return "select " + names(operator) + sign + joined(join, children.get(0), children.get(1));
        }
        if (operator instanceof Operator.Apply apply) {
            String right = applied.apply(apply, children.get(1));
            String term = print(apply.term(), "(" + right + ")");
            return apply.result().isEmpty()
                    ? "select " + names(operator) + sign + from + " where " + term
                    : "select "
                            + list(operator, slot -> slot.equals(apply.result().get()) ? term : slot.name()) + sign
                            + from;
        }
        if (operator instanceof Operator.Expand expand) {
            String made = print(expand.call())
                    + expand.made().stream().map(Slot::name).collect(joining(", ", " as s(", ")"));
            return "select " + names(operator) + sign + from
                    + (expand.outer() ? " left join " + made + " on true" : " cross join " + made);
        }
        if (operator instanceof Operator.Candidates first) {
            return "select %s from (select *%s order by %s limit %s) as r"
                    .formatted(
                            list(
                                    operator,
                                    slot -> slot.equals(first.complete())
                                            ? "count(*) over () < " + first.most()
                                            : slot.name()),
                            from,
                            print(first.order()),
                            first.most());
        }
        if (operator instanceof Operator.Project project) {
            return "select " + computed(operator, project.columns(), "") + sign + from;
        }
        if (operator instanceof Operator.Window window) {
            String ties = design.breaksTies(window)
                    ? used.of(window.child()).stream()
                            .map(slot -> ", " + slot.name())
                            .collect(joining())
                    : "";
            return "select " + computed(operator, window.calls(), ties) + from;
        }
        if (operator instanceof Operator.Aggregate aggregate) {
            List<Operator.Output> calls = aggregate.measures().stream()
                    .map(measure -> new Operator.Output(measure.slot(), measure.call()))
                    .toList();
            // Without an aggregate or a key, there would be a row for each of the child's.
            return used.of(operator).contains(Slot.ONE)
                    ? "select 1 as " + Slot.ONE.name()
                    : "select " + computed(operator, calls, "") + from + groupBy(aggregate.keys());
        }
        if (operator instanceof Operator.Digest digest) {
            String value = dialect.cast(
                    dialect.digest(
                            used.of(digest.child()).stream().map(Slot::column).toList()),
                    SqlType.TEXT);
            return "select " + digest.key().name() + ", " + value + " as "
                    + digest.digest().name() + from + groupBy(List.of(digest.key()));
        }
        String clause = print(operator.terms().get(0));
        String all = "select " + names(operator) + sign + from;
        return operator instanceof Operator.Filter ? all + " where " + clause : withSign ? all : all + " " + clause;
    }

    /** Returns one child's part of a union. */
    public String branch(Operator.Union union, Operator child, String rows, boolean withSign) {
        return "select " + list(union, slot -> union.sourceOf(slot, child).name()) + (withSign ? ", " + SIGN : "")
                + " from (" + rows + ") as r";
    }

    /** Returns the FROM clause of a join, with the sides named r and s. */
    public String joined(Operator.Join join, String left, String right) {
        String condition = join.terms().isEmpty()
                ? "true"
                : join.terms().stream().map(term -> "(" + print(term) + ")").collect(joining(" and "));
        return " from (" + left + ") as r " + join.kind().name().toLowerCase(Locale.ROOT) + " join (" + right
                + ") as s on " + condition;
    }

    public static String groupBy(List<Slot> keys) {
        return keys.isEmpty() ? "" : keys.stream().map(Slot::name).collect(joining(", ", " group by ", ""));
    }

    /** Returns the select list that passes on the operator's slots. */
    public String names(Operator operator) {
        return list(operator, Slot::name);
    }

    /** Returns the select list of an operator's used slots, each with its value. */
    public String list(Operator operator, Function<Slot, String> value) {
        return used.of(operator).stream()
                .map(slot -> {
                    String sql = slot.equals(Slot.ONE) ? "1" : value.apply(slot).strip();
                    return sql.equals(slot.name()) ? sql : sql + " as " + slot.name();
                })
                .collect(joining(", "));
    }

    private String computed(Operator operator, List<Operator.Output> outputs, String ties) {
        Map<Slot, Term> terms = outputs.stream().collect(toMap(Operator.Output::slot, Operator.Output::term));
        return list(
                operator,
                slot -> Optional.ofNullable(terms.get(slot))
                        .map(term -> print(term, ties))
                        .orElse(slot.name()));
    }

    private String opaque(Operator.Opaque opaque, List<String> children) {
        // The engine's own clocks stay as written, since a column may be named after one.
        List<Clock> constants = opaque.clocks().stream()
                .filter(clock -> !Clock.OF_ENGINES.contains(clock))
                .toList();
        List<String> around = opaque.around().stream()
                .map(part -> Clock.replace(part, constants, time))
                .toList();
        var text = new StringBuilder(around.get(0));
        for (int index = 0; index < children.size(); index++) {
            Operator child = opaque.children().get(index);
            text.append(renamed(children.get(index), child.outputs(), OpaqueBlocks.namedColumns(child)))
                    .append(around.get(index + 1));
        }
        return "select " + names(opaque) + " from " + SqlText.nested(text.toString())
                + opaque.outputs().stream().map(Slot::name).collect(joining(", ", " as r(", ")"));
    }

    /** Returns a query that gives the slots the names of these columns. */
    public String renamed(String rows, List<Slot> slots, List<Column> columns) {
        return renamed(rows, slots, columns, false);
    }

    public String renamed(String rows, List<Slot> slots, List<Column> columns, boolean withSign) {
        return IntStream.range(0, slots.size())
                .mapToObj(index -> (slots.get(index).equals(Slot.ONE)
                                ? "1"
                                : slots.get(index).name()) + " as " + dialect.name(columns.get(index)))
                .collect(joining(", ", "select ", (withSign ? ", " + SIGN : "") + " from (" + rows + ") as r"));
    }
}
