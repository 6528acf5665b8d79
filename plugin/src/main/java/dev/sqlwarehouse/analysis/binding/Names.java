package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;

/** Spells names so that two are equal just where the engine takes them for the same. */
record Names(Dialect dialect) {
    String of(Token name) {
        return of(name.exactName());
    }

    String of(String label) {
        return dialect.identity(new Relation("", label)).name();
    }

    /** The slot that has this label. */
    Optional<Slot> among(List<Slot> slots, String label, Syntax where) {
        String wanted = of(label);
        List<Slot> fitting = slots.stream()
                .filter(slot ->
                        slot.label().equalsIgnoreCase(label) && of(slot.label()).equals(wanted))
                .toList();
        if (fitting.size() > 1) {
            throw new NotUnderstood(where, "two columns named " + label);
        }
        return fitting.stream().findFirst();
    }
}
