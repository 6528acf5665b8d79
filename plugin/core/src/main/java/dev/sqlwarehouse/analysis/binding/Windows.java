package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds the window functions of one SELECT, whose named windows these are. */
record Windows(Binder binder, TermBinder terms, Map<String, Expr.Window> named) {
    /** These give equal rows one result. */
    private static final Set<String> BY_PEERS = Set.of("rank", "dense_rank", "percent_rank", "cume_dist");
    /** These tell equal rows apart, and do not mind if more sort keys shrink the default frame. */
    private static final Set<String> BY_POSITION = Set.of("row_number", "lag", "lead", "ntile", "first_value");

    private static final Set<String> OVER_FRAME = Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or");

    /** Holds a window function with its window spelled out. */
    private record Call(String name, Term function, List<Term> partition, List<Term> order, Optional<Term> frame) {
        boolean hasRowFrame() {
            return frame.filter(term -> term.normal().startsWith("rows ")).isPresent();
        }

        boolean dependsOnTies() {
            return !BY_PEERS.contains(name) && (hasRowFrame() || !OVER_FRAME.contains(name));
        }

        boolean takesMoreSortKeys() {
            return !order.isEmpty()
                    && (frame.isEmpty()
                            ? BY_POSITION.contains(name)
                            : hasRowFrame()
                                    && !frame.get().normal().contains("exclude")
                                    && (OVER_FRAME.contains(name)
                                            || BY_POSITION.contains(name)
                                            || name.endsWith("_value")));
        }

        Term window() {
            return Term.format(
                    "%s %s",
                    partition.isEmpty() ? Term.of("") : Term.format("partition by %s", Term.join(", ", partition)),
                    order.isEmpty() ? Term.of("") : Term.format("order by %s", Term.join(", ", order)));
        }

        Term term() {
            return Term.format(
                    "%s over (%s%s %s)",
                    function,
                    window(),
                    dependsOnTies() && takesMoreSortKeys() ? Term.of(Term.Placeholder.TIES) : Term.of(""),
                    frame.orElse(Term.of("")));
        }
    }

    Operator add(Operator rows, List<Expr> clauses) {
        List<Expr.Call> written = clauses.stream()
                .flatMap(Expr::within)
                .flatMap(part ->
                        part instanceof Expr.Call call && call.over().isPresent() ? Stream.of(call) : Stream.empty())
                .toList();
        if (written.isEmpty()) {
            return rows;
        }
        Operator.Window window =
                windowOver(rows, written.stream().map(this::bind).toList(), written.get(0));
        IntStream.range(0, written.size())
                .forEach(index -> terms.define(
                        written.get(index), Term.of(window.calls().get(index).slot())));
        return window;
    }

    /** Binds DISTINCT ON as a filter over row numbers. */
    Operator firstOfEach(Operator rows, List<Term> partition, List<Term> order, Syntax where) {
        Operator.Window window = windowOver(
                rows,
                List.of(new Call("row_number", Term.of("row_number()"), partition, order, Optional.empty())),
                where);
        return new Operator.Filter(
                window, Term.format("%s = 1", Term.of(window.calls().get(0).slot())));
    }

    private Call bind(Expr.Call call) {
        List<Expr> partition = new ArrayList<>();
        List<Expr> order = new ArrayList<>();
        Optional<Expr.Operation> frame = Optional.empty();
        int steps = 0;
        for (Optional<Expr.Window> next = call.over();
                next.isPresent() && steps++ <= named.size();
                next = next.get().base().map(base -> named.get(base.name()))) {
            partition.addAll(next.get().partition());
            order.addAll(next.get().order());
            frame = frame.or(next.get()::frame);
        }
        return new Call(
                call.name(),
                terms.call(call),
                partition.stream().map(terms::bind).toList(),
                order.stream().map(terms::bind).toList(),
                frame.map(terms::bind));
    }

    private Operator.Window windowOver(Operator rows, List<Call> calls, Syntax where) {
        OperatorFactory operators = binder.operators();
        List<Term> common = calls.get(0).partition().stream()
                .filter(term -> !term.slots().isEmpty()
                        && calls.stream()
                                .allMatch(call -> call.partition().stream()
                                        .anyMatch(other -> other.normal().equals(term.normal()))))
                .toList();
        List<Operator.Output> computed = operators.outputs(common.stream()
                .filter(term -> term.asSlot().isEmpty())
                .map(term -> new OperatorFactory.Named("", term))
                .toList());
        List<Slot> partition = Stream.concat(
                        common.stream().flatMap(term -> term.asSlot().stream()),
                        computed.stream().map(Operator.Output::slot))
                .filter(operators::isKey)
                .toList();
        List<Operator.Output> outputs = operators.outputs(calls.stream()
                .map(call -> new OperatorFactory.Named("", call.term()))
                .toList());
        List<Call> positional = calls.stream().filter(Call::dependsOnTies).toList();
        // A sum of floats depends on its order, and two orders may tell equal rows apart in two ways.
        boolean repeatable = positional.stream().allMatch(Call::takesMoreSortKeys)
                && positional.stream()
                                .map(call -> call.window().normal())
                                .distinct()
                                .count()
                        <= 1
                && IntStream.range(0, calls.size())
                        .noneMatch(index ->
                                Set.of("sum", "avg").contains(calls.get(index).name())
                                        && outputs.get(index).slot().type() instanceof SqlType.Floating);
        return new Operator.Window(
                operators.extend(rows, computed),
                outputs,
                partition,
                repeatable,
                binder.locationOf(where.span().start()));
    }
}
