package dev.sqlwarehouse.analysis.binding;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds ROLLUP, CUBE and GROUPING SETS. The rows are grouped by all the keys at once, and the engine makes the sets from those totals. */
record GroupingSets(Binder binder, TermBinder terms, Block.GroupBy clause) {
    /** Returns the values that are grouped by, in the order of the text. */
    static List<Expr> keysOf(Block.GroupBy clause) {
        return clause.sets()
                ? clause.keys().stream().flatMap(GroupingSets::keysIn).toList()
                : clause.keys();
    }

    private static Stream<Expr> keysIn(Expr set) {
        return (set instanceof Expr.Operation list && list.is("()"))
                        || (set instanceof Expr.Call call
                                && Set.of("rollup", "cube").contains(call.name()))
                ? set.operands().stream().flatMap(GroupingSets::keysIn)
                : Stream.of(set);
    }

    /** {@code keys} has the value of each of {@link #keysOf}. */
    Operator add(Operator rows, List<OperatorFactory.Named> keys, List<Expr.Call> calls) {
        OperatorFactory operators = binder.operators();
        refuseAmbiguous(keys);
        List<Expr.Call> marks =
                calls.stream().filter(call -> call.name().equals("grouping")).toList();
        Grouping.Totals finest = new Grouping(binder, terms, clause.keys().get(0))
                .totals(
                        rows,
                        keys,
                        calls.stream().filter(call -> !marks.contains(call)).toList())
                .orElseThrow(() -> new NotUnderstood(
                        clause.keys().get(0),
                        "grouping sets of an aggregate that does not add up",
                        "use count, sum, avg, min or max, without distinct"));
        List<Slot> outputs = new ArrayList<>(finest.rows().outputs());
        Operator child = operators.renamed(finest.rows(), Collections.nCopies(outputs.size(), ""));
        List<Column> columns = OpaqueBlocks.namedColumns(child);
        Function<Slot, Term> column =
                slot -> Term.of(columns.get(outputs.indexOf(slot)).name());
        Function<Term, String> keyName =
                key -> column.apply(terms.keyOf(key, clause.keys().get(0))).sql();
        List<String> values = new ArrayList<>();
        for (Slot slot : outputs) {
            values.add(finest.measures().stream()
                    .filter(measure -> measure.slot().equals(slot))
                    .findFirst()
                    .map(measure -> operators.total(measure.kind(), column.apply(slot), slot.type()))
                    .orElse(column.apply(slot))
                    .sql());
        }
        for (Expr.Call mark : marks) {
            values.add(mark.arguments().stream()
                    .map(argument -> column.apply(terms.bind(argument)
                                    .asSlot()
                                    .orElseThrow(() ->
                                            new NotUnderstood(argument, "a grouping() of something other than a key")))
                            .sql())
                    .collect(joining(", ", "grouping(", ")")));
        }
        List<String> around = List.of(
                IntStream.range(0, values.size())
                        .mapToObj(index -> values.get(index) + " as v" + index)
                        .collect(joining(", ", "select ", " from (")),
                ") as r group by "
                        + withKeys(keys.stream()
                                .map(key -> keyName.apply(key.term()))
                                .toList()));
        List<Column> typed =
                operators.environment().describe(around.get(0) + operators.noRows(columns) + around.get(1));
        for (Expr.Call mark : marks) {
            Slot slot = operators.slot(typed.get(outputs.size()).type(), "");
            outputs.add(slot);
            terms.define(mark, Term.of(slot));
        }
        var obstacle = new Obstacle(binder.locationOf(clause.span().start()), "it has grouping sets", "");
        return new Operator.Opaque(
                List.copyOf(outputs),
                around,
                List.of(child),
                Set.of(),
                Set.of(),
                obstacle,
                Optional.empty(),
                Optional.empty());
    }

    /** A key is NULL in the sets that lack it. So it matters whether the engine takes a piece of the select list for a key, or computes it. */
    private void refuseAmbiguous(List<OperatorFactory.Named> keys) {
        for (OperatorFactory.Named key : keys) {
            String text = " " + key.term().normal() + " ";
            boolean ofOtherKeys = text.matches("(?s).* [-+*/%|] .*")
                    && keys.stream()
                            .map(other -> " " + other.term().normal() + " ")
                            .anyMatch(other -> !other.equals(text) && text.contains(other));
            long spellings = IntStream.range(0, keys.size())
                    .filter(index ->
                            keys.get(index).term().normal().equals(key.term().normal()))
                    .mapToObj(index ->
                            keysOf(clause).get(index).span().in(binder.sql().text()))
                    .distinct()
                    .count();
            if (key.term().slots().isEmpty() || ofOtherKeys || spellings > 1) {
                throw new NotUnderstood(
                        clause.keys().get(0),
                        "grouping sets with a key that is constant, written in two ways, or computed from other keys",
                        "compute the keys in a CTE");
            }
        }
    }

    /** Returns the clause as it was written, with these names for its keys. */
    private String withKeys(List<String> names) {
        List<Expr> keys = keysOf(clause);
        var text = new StringBuilder(clause.span().in(binder.sql().text()));
        for (int index = keys.size() - 1; index >= 0; index--) {
            Span key = keys.get(index).span();
            text.replace(
                    key.start() - clause.span().start(),
                    key.end() - clause.span().start(),
                    names.get(index));
        }
        return text.toString();
    }
}
