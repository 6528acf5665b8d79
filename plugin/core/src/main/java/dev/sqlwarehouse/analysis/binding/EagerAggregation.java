package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.diagnostic.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Aggregates a large input by its join columns before it meets a small one, so that a change of the small one touches only those
 * partial results. It is done only where nothing else of the large input is grouped by, which bounds their number by the small one's rows.
 */
final class EagerAggregation {
    private final OperatorFactory operators;
    private final List<Measure> partials;
    private final Location location;

    private EagerAggregation(OperatorFactory operators, List<Measure> partials, Location location) {
        this.operators = operators;
        this.partials = partials;
        this.location = location;
    }

    /** Returns an operator with the same outputs as {@code whole}, which aggregates the {@code keys} and {@code arguments} of these rows. */
    static Optional<Operator> of(
            OperatorFactory operators,
            Operator.Aggregate whole,
            Operator rows,
            List<Operator.Output> keys,
            List<Operator.Output> arguments) {
        List<Measure> partials = whole.measures().stream()
                .map(measure -> new Measure(operators.slot(measure.slot().type(), ""), measure.kind(), measure.call()))
                .toList();
        var eager = new EagerAggregation(operators, partials, whole.location());
        if (whole.child().volatility().isPresent()) {
            return Optional.empty();
        }
        return eager.beneath(rows, slotsOf(keys.stream().map(Operator.Output::term)), arguments)
                .map(joined -> new Operator.Aggregate(
                        eager.passingOn(joined, keys),
                        whole.keys(),
                        IntStream.range(0, partials.size())
                                .mapToObj(index ->
                                        eager.total(whole.measures().get(index).slot(), partials.get(index)))
                                .toList(),
                        whole.location()));
    }

    private Measure total(Slot slot, Measure partial) {
        return new Measure(slot, partial.kind(), operators.total(partial.kind(), Term.of(partial.slot()), slot.type()));
    }

    /** Returns the operator with the {@code wanted} slots and the partial results, if a join within it allows that. */
    private Optional<Operator> beneath(Operator operator, Set<Slot> wanted, List<Operator.Output> arguments) {
        if (operator.volatility().isPresent()) {
            return Optional.empty();
        }
        if (operator instanceof Operator.Project project) {
            List<Operator.Output> kept = project.columns().stream()
                    .filter(column -> wanted.contains(column.slot()))
                    .toList();
            return beneath(
                            project.child(),
                            slotsOf(kept.stream().map(Operator.Output::term)),
                            arguments.stream()
                                    .map(argument ->
                                            new Operator.Output(argument.slot(), project.spelledOut(argument.term())))
                                    .toList())
                    .map(child -> passingOn(child, kept));
        }
        Set<Slot> all = slotsOf(Stream.concat(wanted.stream().map(Term::of), operator.terms().stream()));
        if (operator instanceof Operator.Filter filter) {
            return beneath(filter.child(), all, arguments).map(child -> new Operator.Filter(child, filter.condition()));
        }
        if (!(operator instanceof Operator.Join join) || join.kind() == From.Kind.FULL) {
            return Optional.empty();
        }
        join.equalities().forEach(pair -> all.addAll(List.of(pair.left(), pair.right())));
        // Where an outer join adds a row of NULLs, only plain columns count for nothing.
        boolean mayBeRight = join.isInner()
                || arguments.stream()
                        .allMatch(argument -> argument.term().asSlot().isPresent());
        return side(join, join.left(), join.right(), all, arguments)
                .<Operator>map(left -> join.withSides(left, join.right()))
                .or(() -> mayBeRight
                        ? side(join, join.right(), join.left(), all, arguments)
                                .map(right -> join.withSides(join.left(), right))
                        : Optional.empty());
    }

    private Optional<Operator> side(
            Operator.Join join, Operator own, Operator other, Set<Slot> wanted, List<Operator.Output> arguments) {
        if (!arguments.stream().allMatch(argument -> Conditions.isOver(own, argument.term()))
                || !operators.hasManyRows(own)
                || operators.hasManyRows(other)) {
            return Optional.empty();
        }
        List<Slot> keys = own.outputs().stream().filter(wanted::contains).toList();
        boolean bounded = !keys.isEmpty()
                && keys.stream().allMatch(key -> join.equalTo(key).isPresent());
        return beneath(own, Set.copyOf(keys), arguments)
                .or(() -> bounded
                        ? Optional.of(
                                new Operator.Aggregate(operators.extend(own, arguments), keys, partials, location))
                        : Optional.empty());
    }

    private Operator passingOn(Operator child, List<Operator.Output> columns) {
        return new Operator.Project(
                child,
                Stream.concat(
                                columns.stream(),
                                partials.stream()
                                        .map(partial -> new Operator.Output(partial.slot(), Term.of(partial.slot()))))
                        .toList());
    }

    private static Set<Slot> slotsOf(Stream<Term> terms) {
        return terms.flatMap(term -> term.slots().stream()).collect(Collectors.toCollection(HashSet::new));
    }
}
