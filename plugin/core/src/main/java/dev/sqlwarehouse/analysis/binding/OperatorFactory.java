package dev.sqlwarehouse.analysis.binding;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the operators of one query, with the types that the engine gives their slots. */
final class OperatorFactory {
    /** Holds a term, and what the user calls its value. */
    record Named(String label, Term term) {
        static Named of(Slot slot) {
            return new Named(slot.label(), Term.of(slot));
        }
    }

    private final Environment environment;
    private final InputSizes sizes;
    private final Map<String, Operator> inputs = new HashMap<>();
    private int lastSlot;

    OperatorFactory(Environment environment, InputSizes sizes) {
        this.environment = environment;
        this.sizes = sizes;
    }

    InputSizes sizes() {
        return sizes;
    }

    Environment environment() {
        return environment;
    }

    Slot slot(SqlType type, String label) {
        return new Slot(++lastSlot, type, label);
    }

    List<Slot> slots(List<Column> columns) {
        return columns.stream()
                .map(column -> slot(column.type(), column.name()))
                .toList();
    }

    /** Returns an input's rows. All its readers share these operators, and rename their slots. */
    Operator input(String id) {
        Operator known = inputs.get(id);
        if (known == null) {
            List<Column> columns = environment.columnsOf(id);
            known = Dependencies.ofInput(id, environment).views().isEmpty()
                    ? new Operator.Scan(id, slots(columns))
                    : Binder.fitted(environment.definitionOf(id).orElseThrow(), columns, this);
            inputs.put(id, known);
        }
        return known;
    }

    /** Returns whether no delta will ever come from here, because only a comparison can tell what changed. */
    boolean readsLargeComparedInput(Operator operator) {
        return operator.bottomUp().stream()
                .anyMatch(each -> each instanceof Operator.Scan scan && sizes.isLargeAndCompared(scan.inputId()));
    }

    /** Returns whether it gives the rows of a large input, and not aggregates of them. */
    boolean hasManyRows(Operator operator) {
        return hasRowsOf(operator, input -> !sizes.isSmall(input));
    }

    /** Returns whether it gives single rows of an input whose deltas are worth following. */
    boolean hasRowsToFollow(Operator operator) {
        return hasRowsOf(operator, input -> !sizes.isTiny(input))
                && !readsLargeComparedInput(operator)
                && !operator.hasVolatilePart();
    }

    private static boolean hasRowsOf(Operator operator, Predicate<String> input) {
        return operator instanceof Operator.Scan scan
                ? input.test(scan.inputId())
                : !(operator instanceof Operator.Aggregate || operator instanceof Operator.Candidates)
                        && operator.children().stream().anyMatch(child -> hasRowsOf(child, input));
    }

    /** Returns the child's rows under new slots, of which the first get these labels. */
    Operator renamed(Operator child, List<String> labels) {
        List<Slot> slots = child.outputs();
        return project(
                child,
                IntStream.range(0, slots.size())
                        .mapToObj(index -> new Named(
                                index < labels.size()
                                        ? labels.get(index)
                                        : slots.get(index).label(),
                                Term.of(slots.get(index))))
                        .toList());
    }

    Operator.Project project(Operator child, List<Named> values) {
        return new Operator.Project(child, outputs(values));
    }

    /** Returns the child's rows with more slots. */
    Operator extend(Operator child, List<Operator.Output> more) {
        return more.isEmpty()
                ? child
                : new Operator.Project(
                        child,
                        Stream.concat(
                                        child.outputs().stream().map(slot -> new Operator.Output(slot, Term.of(slot))),
                                        more.stream())
                                .toList());
    }

    List<Operator.Output> outputs(List<Named> values) {
        Iterator<SqlType> computed = typesOf(values.stream()
                        .map(Named::term)
                        .filter(term -> term.asSlot().isEmpty())
                        .toList())
                .iterator();
        return values.stream()
                .map(value -> new Operator.Output(
                        slot(value.term().asSlot().map(Slot::type).orElseGet(computed::next), value.label()),
                        value.term()))
                .toList();
    }

    List<SqlType> typesOf(List<Term> terms) {
        return typesOf(terms, List.of());
    }

    /** Returns the types of terms that have a subquery, whose rows have the slots {@code inner}. */
    List<SqlType> typesOf(List<Term> terms, List<Slot> inner) {
        if (terms.isEmpty()) {
            return List.of();
        }
        String values = IntStream.range(0, terms.size())
                .mapToObj(index -> terms.get(index)
                                .sql(placeholder ->
                                        placeholder == Term.Placeholder.ROWS ? noRowsOf(inner.stream()) : "")
                        + " as v" + index)
                .collect(joining(", "));
        String rows = noRowsOf(terms.stream().flatMap(term -> term.slots().stream()));
        return environment.describe("select " + values + " from " + rows + " as r").stream()
                .map(Column::type)
                .toList();
    }

    String noRowsOf(Stream<Slot> slots) {
        return SqlText.nested(noRows(Stream.concat(Stream.of(Slot.ONE), slots)
                .distinct()
                .map(Slot::column)
                .toList()));
    }

    String noRows(List<Column> columns) {
        return environment.dialect().noRows(columns);
    }

    Term cast(Term value, SqlType type) {
        return Term.format(
                "cast(%s as %s)", value, Term.of(environment.dialect().type(type)));
    }

    /** Returns the aggregate that combines partial results of one kind. */
    Term total(Measure.Kind kind, Term partial, SqlType type) {
        return switch (kind) {
            case COUNT -> cast(Term.format("coalesce(sum(%s), 0)", partial), type);
            case SUM -> cast(Term.format("sum(%s)", partial), type);
            default -> Term.format(kind.function(type) + "(%s)", partial);
        };
    }

    /** Casts the child's slots to the types of these columns. */
    Operator.Project converted(Operator child, List<Column> columns) {
        List<Slot> slots = child.outputs();
        return new Operator.Project(
                child,
                IntStream.range(0, slots.size())
                        .mapToObj(index -> {
                            Column column = columns.get(index);
                            Term value = Term.of(slots.get(index));
                            return new Operator.Output(
                                    slot(column.type(), column.name()),
                                    slots.get(index).type().equals(column.type()) ? value : cast(value, column.type()));
                        })
                        .toList());
    }

    boolean isKey(Slot slot) {
        return environment.dialect().comparesExactly(slot.type());
    }

    /** Across kinds of type, equality converts: '01' may equal 1. */
    boolean areComparable(Slot one, Slot other) {
        return isKey(one)
                && (one.type().equals(other.type())
                        || (one.type().getClass() == other.type().getClass()
                                && (one.type() instanceof SqlType.Whole || one.type() instanceof SqlType.Text)));
    }
}
