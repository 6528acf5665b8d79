package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.From;
import java.util.List;
import java.util.stream.Stream;

/** Puts conditions as low as they can go, and notes the equalities by which changes can be traced through a join. */
record Conditions(OperatorFactory operators) {
    /** {@code sides} are the two values that it says are equal, or none. */
    record Condition(Term term, List<Term> sides) {}

    static Condition equal(Term one, Term other) {
        return new Condition(Term.format("%s = %s", one, other), List.of(one, other));
    }

    /** Applies a condition of WHERE. */
    Operator filter(Operator rows, Condition condition) {
        if (rows instanceof Operator.Expand expand
                && condition.term().volatility().isEmpty()
                && isOver(expand.child(), condition.term())) {
            return new Operator.Expand(filter(expand.child(), condition), expand.call(), expand.made(), expand.outer());
        }
        if (rows instanceof Operator.Join join
                && join.kind() != From.Kind.FULL
                && condition.term().volatility().isEmpty()) {
            if (isOver(join.left(), condition.term())) {
                return join.withSides(filter(join.left(), condition), join.right());
            }
            // A filter can follow the clock, and a join's condition cannot.
            if (join.isInner()
                    && (condition.term().clocks().findAny().isEmpty() || isOver(join.right(), condition.term()))) {
                return addTo(join, condition);
            }
        }
        return new Operator.Filter(rows, condition.term());
    }

    /** Adds a condition of ON. */
    Operator.Join addTo(Operator.Join join, Condition condition) {
        boolean movable =
                join.kind() != From.Kind.FULL && condition.term().volatility().isEmpty();
        if (movable && isOver(join.right(), condition.term())) {
            return join.withSides(join.left(), filter(join.right(), condition));
        }
        if (movable && join.isInner() && isOver(join.left(), condition.term())) {
            return join.withSides(filter(join.left(), condition), join.right());
        }
        Equated equated = equate(join.left(), join.right(), join.equalities(), condition.sides());
        return new Operator.Join(
                join.kind(),
                equated.left(),
                equated.right(),
                Stream.concat(join.terms().stream(), Stream.of(condition.term()))
                        .toList(),
                equated.equalities(),
                join.location());
    }

    /** Holds two sides, with slots for the values in their equalities. */
    record Equated(Operator left, Operator right, List<Operator.Equality> equalities) {}

    /** Adds an equality, if each of the two {@code sides} of a condition takes its slots from one side. */
    Equated equate(Operator left, Operator right, List<Operator.Equality> known, List<Term> sides) {
        for (int first = 0; first < sides.size(); first++) {
            Term one = sides.get(first);
            Term other = sides.get(1 - first);
            // A computed value may fail on rows that never meet, so it is the last resort.
            boolean wanted = known.isEmpty()
                    || (one.asSlot().isPresent() && other.asSlot().isPresent());
            if (wanted
                    && isOver(left, one)
                    && isOver(right, other)
                    && !one.slots().isEmpty()
                    && !other.slots().isEmpty()) {
                List<Operator.Output> ofLeft = computed(one);
                List<Operator.Output> ofRight = computed(other);
                var pair = new Operator.Equality(
                        one.asSlot().orElseGet(() -> ofLeft.get(0).slot()),
                        other.asSlot().orElseGet(() -> ofRight.get(0).slot()));
                if (operators.areComparable(pair.left(), pair.right())) {
                    return new Equated(
                            operators.extend(left, ofLeft),
                            operators.extend(right, ofRight),
                            Stream.concat(known.stream(), Stream.of(pair)).toList());
                }
            }
        }
        return new Equated(left, right, known);
    }

    private List<Operator.Output> computed(Term term) {
        return term.asSlot().isPresent() ? List.of() : operators.outputs(List.of(new OperatorFactory.Named("", term)));
    }

    static boolean isOver(Operator rows, Term term) {
        return rows.outputs().containsAll(term.slots());
    }
}
