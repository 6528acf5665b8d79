package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.KeyPaths;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.materialize.plan.Staged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the values of a slot in an operator's changed rows, old and new, without computing those rows. It may find more. */
record ChangedKeys(Deltas deltas) {
    /** Returns queries of one column. */
    List<String> of(Operator operator, Slot slot) {
        if (!deltas.changed(operator)) {
            return List.of();
        }
        Optional<KeySet> written = deltas.keysOf(operator, slot);
        if (written.isPresent()) {
            return List.of(written.get().table().selectAll());
        }
        Optional<Operator.Digest> digest = deltas.design().digestOf(operator, slot);
        if (digest.isPresent()) {
            return fromSigned(digest.get(), slot);
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(operator, slot);
        if (places.isEmpty()
                || deltas.clockMoved(operator)
                || deltas.sourceOf(operator).isPresent()
                || passesOnSignedRows(operator)
                || deltas.design().rules().obstacleOf(operator).isPresent()) {
            return fromSigned(operator, slot);
        }
        List<String> found = new ArrayList<>();
        places.forEach(place -> found.addAll(of(place.operator(), place.slot())));
        if (operator.children().stream()
                .anyMatch(child -> deltas.changed(child)
                        && places.stream().noneMatch(place -> child.outputs().contains(place.slot())))) {
            KeyPaths.Place other = KeyPaths.across(operator, places)
                    .orElseThrow(() -> new NoDelta(RebuildReason.Event.UNTRACEABLE.of(slot.label())));
            found.addAll(across((Operator.Binary) operator, places.get(0), other));
        }
        return found;
    }

    // Its filters then leave out the rows that do not count.
    private boolean passesOnSignedRows(Operator operator) {
        return deltas.sourceOf(operator)
                .map(source ->
                        source.delta().isPresent() && !deltas.design().rules().keepsFirstRows(operator))
                .orElseGet(() -> (operator instanceof Operator.Project || operator instanceof Operator.Filter)
                        && passesOnSignedRows(operator.children().get(0)));
    }

    private List<String> fromSigned(Operator operator, Slot slot) {
        return deltas
                .delta(operator)
                .map(rows -> "select " + slot.name() + " from (" + rows.query() + ") as r")
                .stream()
                .toList();
    }

    /** Changed rows of the other side give join values, those give rows of this side, and those give keys. */
    private List<String> across(Operator.Binary join, KeyPaths.Place own, KeyPaths.Place other) {
        List<String> joinValues = of(other.operator(), other.slot());
        if (joinValues.isEmpty()) {
            return List.of();
        }
        Staged values = KeySet.of(deltas, joinValues, other.slot().column()).table();
        return List.of(keysWith(
                own.operator(),
                own.slot(),
                Restriction.among(
                        join.equalTo(other.slot()).orElseThrow(),
                        values.sql(),
                        other.slot().column())));
    }

    /** Looks as low as both slots are passed on unchanged, so that no window has to be computed. */
    private String keysWith(Operator operator, Slot key, Restriction restriction) {

        if (deltas.sourceOf(operator).isEmpty()) {
            for (Operator child : operator.children()) {
                Optional<Slot> ownKey = passedOn(operator, child, key);
                Optional<Slot> value = passedOn(operator, child, restriction.slot());
                if (ownKey.isPresent() && value.isPresent()) {
                    return keysWith(child, ownKey.get(), restriction.on(value.get()));
                }
            }
        }
        deltas.requireRepeatable(operator);
        return "select " + key.name() + " from (" + deltas.sql().rows(operator, restriction) + ") as r";
    }

    private static Optional<Slot> passedOn(Operator operator, Operator child, Slot slot) {
        return operator instanceof Operator.Project project
                ? project.sourceOf(slot)
                : Optional.of(slot).filter(child.outputs()::contains);
    }
}
