package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.KeyPaths;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.materialize.plan.Staged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the values of a slot in a step's changed rows, old and new, without computing those rows. It may find more. */
record ChangedKeys(Changes changes) {
    /** Queries of one column. */
    List<String> of(Operator step, Slot slot) {
        if (!changes.changed(step)) {
            return List.of();
        }
        Optional<Operator.Digest> digest = changes.design().digestOf(step, slot);
        if (digest.isPresent()) {
            return fromSigned(digest.get(), slot);
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(step, slot);
        if (places.isEmpty()
                || changes.sourceOf(step).isPresent()
                || passesOnSignedRows(step)
                || changes.design().obstacleOf(step).isPresent()) {
            return fromSigned(step, slot);
        }
        List<String> found = new ArrayList<>();
        places.forEach(place -> found.addAll(of(place.step(), place.slot())));
        if (step.children().stream()
                .anyMatch(child -> changes.changed(child)
                        && places.stream().noneMatch(place -> child.outputs().contains(place.slot())))) {
            KeyPaths.Place other = KeyPaths.across(step, places)
                    .orElseThrow(
                            () -> new Unfollowable("rows changed that cannot be traced to a value of " + slot.label()));
            found.addAll(across((Operator.Pairing) step, places.get(0), other));
        }
        return found;
    }

    // Its filters then leave out the rows that do not count.
    private boolean passesOnSignedRows(Operator step) {
        return changes.sourceOf(step)
                .map(source -> source.signed().isPresent())
                .orElseGet(() -> (step instanceof Operator.Project || step instanceof Operator.Filter)
                        && passesOnSignedRows(step.children().get(0)));
    }

    private List<String> fromSigned(Operator step, Slot slot) {
        return changes.signed(step).map(rows -> "select " + slot.name() + " from (" + rows.query() + ") as r").stream()
                .toList();
    }

    /** Changed rows of the other side give join values, those give rows of this side, and those give keys. */
    private List<String> across(Operator.Pairing join, KeyPaths.Place own, KeyPaths.Place other) {
        List<String> joinValues = of(other.step(), other.slot());
        if (joinValues.isEmpty()) {
            return List.of();
        }
        Staged values =
                KeySet.of(changes.bench(), joinValues, other.slot().column()).table();
        return List.of(keysWith(
                own.step(),
                own.slot(),
                Restriction.among(
                        join.equalTo(other.slot()).orElseThrow(),
                        values.sql(),
                        other.slot().column())));
    }

    /** Looks as low as both slots are passed on unchanged, so that no window has to be computed. */
    private String keysWith(Operator step, Slot key, Restriction restriction) {
        if (changes.sourceOf(step).isEmpty()) {
            for (Operator child : step.children()) {
                Optional<Slot> ownKey = passedOn(step, child, key);
                Optional<Slot> value = passedOn(step, child, restriction.slot());
                if (ownKey.isPresent() && value.isPresent()) {
                    return keysWith(child, ownKey.get(), restriction.on(value.get()));
                }
            }
        }
        changes.requireRepeatable(step);
        return "select " + key.name() + " from (" + changes.sql().rows(step, restriction) + ") as r";
    }

    private static Optional<Slot> passedOn(Operator step, Operator child, Slot slot) {
        return step instanceof Operator.Project project
                ? project.sourceOf(slot)
                : Optional.of(slot).filter(child.outputs()::contains);
    }
}
