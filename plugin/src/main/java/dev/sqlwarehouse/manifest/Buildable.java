package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Relation;

/** A node that owns a relation. */
public sealed interface Buildable extends Node permits Model, Seed, Snapshot, Pipe {
    Storage storage();

    default Relation relation() {
        return storage().relation();
    }

    default boolean isEphemeral() {
        return kind() == NodeKind.EPHEMERAL;
    }
}
