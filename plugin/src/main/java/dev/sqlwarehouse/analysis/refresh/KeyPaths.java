package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.From;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells how a value of one slot splits a step's rows into parts that can be computed apart. */
public final class KeyPaths {
    /** A slot of a step. */
    public record Place(Operator step, Slot slot) {}

    private KeyPaths() {}

    /** The places in its children whose value decides the slot's. None where the step mixes rows with different values. */
    public static List<Place> beneath(Operator step, Slot slot) {
        if (step instanceof Operator.Pairing pairing) {
            boolean ofLeft = pairing.left().outputs().contains(slot);
            if ((!ofLeft && !pairing.isInner())
                    || (step instanceof Operator.Join join && join.kind() == From.Kind.FULL)) {
                return List.of();
            }
            return Stream.concat(
                            Stream.of(new Place(ofLeft ? pairing.left() : pairing.right(), slot)),
                            pairing
                                    .equalTo(slot)
                                    .map(equal -> new Place(ofLeft ? pairing.right() : pairing.left(), equal))
                                    .stream())
                    .toList();
        }
        return step.children().stream()
                .flatMap(child -> sourceOf(step, slot, child).map(source -> new Place(child, source)).stream())
                .toList();
    }

    private static Optional<Slot> sourceOf(Operator step, Slot slot, Operator child) {
        if (step instanceof Operator.Project project) {
            return project.sourceOf(slot);
        }
        if (step instanceof Operator.Union union) {
            return Optional.of(union.sourceOf(slot, child));
        }
        if (step instanceof Operator.Opaque opaque) {
            return opaque.promise()
                    .filter(promise -> promise.key().equals(slot))
                    .flatMap(promise -> promise.of(child));
        }
        boolean splits = step instanceof Operator.Filter
                || (step instanceof Operator.Sort sort && sort.limit().isEmpty())
                || (step instanceof Operator.Window window && window.partition().contains(slot))
                || (step instanceof Operator.Aggregate aggregate
                        && aggregate.keys().contains(slot));
        return splits ? Optional.of(slot) : Optional.empty();
    }

    /** The side of a join that is not among these places, with a slot by which its rows find those of the other side. */
    public static Optional<Place> across(Operator step, List<Place> places) {
        if (!(step instanceof Operator.Pairing pairing) || places.size() != 1) {
            return Optional.empty();
        }
        boolean ofLeft = pairing.left().outputs().contains(places.get(0).slot());
        return pairing.equalities().stream()
                .findFirst()
                .map(pair ->
                        ofLeft ? new Place(pairing.right(), pair.right()) : new Place(pairing.left(), pair.left()));
    }

    /** Whether each row that it gives comes from one row of each child, whatever the other rows are. */
    public static boolean isRowWise(Operator step) {
        return step.changing().isEmpty()
                && (step instanceof Operator.Project
                        || step instanceof Operator.Filter
                        || step instanceof Operator.Union
                        || (step instanceof Operator.Sort sort && sort.limit().isEmpty())
                        || (step instanceof Operator.Pairing
                                && !(step instanceof Operator.Join join && join.kind() == From.Kind.FULL)));
    }
}
