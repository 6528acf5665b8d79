package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Reads what an engine knows of its own tables and views. The defaults are for an engine that has no such thing. */
public interface CatalogReader {
    /** Lists at least the given schemas, under {@link Dialect#identity} names. */
    Catalog.Listing list(Set<String> schemas);

    /** Lists every view in the database, on an engine that would let a table be dropped from under one. */
    default List<Catalog.View> views() {
        return List.of();
    }

    /** Lists the indexes, constraints and triggers of a relation. */
    default Set<Attachment> attachments(Relation relation) {
        return Set.of();
    }

    default TableVersion versionOf(Relation table) {
        return TableVersion.UNKNOWN;
    }

    /** The result is empty on an engine that keeps no Iceberg tables. */
    default Optional<IcebergReader> iceberg() {
        return Optional.empty();
    }

    /** Returns a table's rows as its metadata counts them, where that spares a scan. The count may be wrong. */
    default OptionalLong recordedRows(Relation table) {
        return OptionalLong.empty();
    }
}
