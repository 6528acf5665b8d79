package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;

/** One write of a publish. */
public sealed interface Step {
    /** A statement that changes rows. */
    record Write(String sql) implements Step {}

    /** The statements in short, for a dry run. Engines add what keeps views, grants and indexes. */
    default List<String> outline(Dialect dialect) {
        if (this instanceof AddColumns add) {
            return add.columns().stream()
                    .map(column -> dialect.addColumn(add.table(), column))
                    .toList();
        }
        if (this instanceof Replace replace) {
            String name = dialect.name(replace.target());
            return List.of(replace.staged()
                    .map(staged -> "-- replace " + name + " by " + dialect.name(staged) + ", in one step")
                    .orElse("create or replace " + replace.kind() + " " + name + " as\n" + replace.query()));
        }
        return List.of(
                this instanceof DropIndex drop ? "drop index " + dialect.name(drop.index()) : ((Write) this).sql());
    }

    static List<Step> writes(List<String> statements) {
        return statements.stream().<Step>map(Write::new).toList();
    }

    /** Drops one of the plugin's own indexes, so that a replacement does not carry it over either. */
    record DropIndex(Relation index) implements Step {}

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
