package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;

/** One write of a publish. */
public sealed interface Step {
    /** A statement that changes rows. */
    record Write(String sql) implements Step {}

    /** Adds columns, NULL in existing rows. */
    record AddColumns(Relation table, List<Column> columns, Catalog.Occupant occupant) implements Step {}

    /**
     * Puts a query's rows or definition under a name, and keeps what is attached to the present occupant. Where the rows
     * already lie in {@code staged}, the query reads that table, and an engine may move it into place. {@code spare} is a
     * scratch name that the engine may use.
     */
    record Replace(
            Relation target,
            RelationKind kind,
            String query,
            Optional<Relation> staged,
            Relation spare,
            TableOptions options,
            Optional<Catalog.Occupant> occupant)
            implements Step {}
}
