package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.sql.Relation;

/** A node that owns a relation. */
public sealed interface Buildable extends Node permits Model, Seed, Snapshot, Pipe {
    Storage storage();

    default Relation relation() {
        return storage().relation();
    }

    default boolean isEphemeral() {
        return this instanceof Model model && model.materialization() instanceof Materialization.Ephemeral;
    }
}
