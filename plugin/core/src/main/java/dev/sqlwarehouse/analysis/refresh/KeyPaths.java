package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.From;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells how a value of one slot splits an operator's rows into parts that can be computed apart. */
public final class KeyPaths {
    /** Names a slot of an operator. */
    public record Place(Operator operator, Slot slot) {}

    private KeyPaths() {}

    /**
     * Returns the places in its children whose value decides the slot's. There are none where the operator mixes rows with
     * different values.
     */
    public static List<Place> beneath(Operator operator, Slot slot) {
        if (operator instanceof Operator.Binary binary) {
            boolean ofLeft = binary.left().outputs().contains(slot);
            if ((!ofLeft && !binary.isInner())
                    || (operator instanceof Operator.Join join && join.kind() == From.Kind.FULL)) {
                return List.of();
            }
            return Stream.concat(
                            Stream.of(new Place(ofLeft ? binary.left() : binary.right(), slot)),
                            binary
                                    .equalTo(slot)
                                    .map(equal -> new Place(ofLeft ? binary.right() : binary.left(), equal))
                                    .stream())
                    .toList();
        }
        return operator.children().stream()
                .flatMap(child -> sourceOf(operator, slot, child).map(source -> new Place(child, source)).stream())
                .toList();
    }

    private static Optional<Slot> sourceOf(Operator operator, Slot slot, Operator child) {
        if (operator instanceof Operator.Project project) {
            return project.sourceOf(slot);
        }
        if (operator instanceof Operator.Union union) {
            return Optional.of(union.sourceOf(slot, child));
        }
        if (operator instanceof Operator.Opaque opaque) {
            return opaque.promise()
                    .filter(promise -> promise.key().equals(slot))
                    .flatMap(promise -> promise.of(child));
        }
        boolean splits = operator instanceof Operator.Filter
                || (operator instanceof Operator.Expand expand && !expand.made().contains(slot))
                || (operator instanceof Operator.Sort sort && sort.limit().isEmpty())
                || (operator instanceof Operator.Window window
                        && window.partition().contains(slot))
                || (operator instanceof Operator.Aggregate aggregate
                        && aggregate.keys().contains(slot));
        return splits ? Optional.of(slot) : Optional.empty();
    }

    /** Returns the side of a join that is not among these places, with a slot by which its rows find those of the other side. */
    public static Optional<Place> across(Operator operator, List<Place> places) {
        if (!(operator instanceof Operator.Binary binary) || places.size() != 1) {
            return Optional.empty();
        }
        boolean ofLeft = binary.left().outputs().contains(places.get(0).slot());
        return binary.equalities().stream()
                .findFirst()
                .map(pair -> ofLeft ? new Place(binary.right(), pair.right()) : new Place(binary.left(), pair.left()));
    }

    /** Returns whether each row that it gives comes from one row of each child, whatever the other rows are. */
    public static boolean isRowWise(Operator operator) {
        return operator.volatility().isEmpty()
                && (operator instanceof Operator.Project
                        || operator instanceof Operator.Filter
                        || operator instanceof Operator.Union
                        || operator instanceof Operator.Expand
                        || (operator instanceof Operator.Sort sort
                                && sort.limit().isEmpty())
                        || (operator instanceof Operator.Binary
                                && !(operator instanceof Operator.Join join
                                        && join.kind() == From.Kind.FULL
                                        && join.equalities().isEmpty())));
    }
}
