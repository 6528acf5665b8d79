package dev.sqlwarehouse.manifest;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Represents a node that owns a relation. */
public sealed interface Buildable extends Node permits Model, Seed, Snapshot, Pipe {
    Storage storage();

    default Relation relation() {
        return storage().relation();
    }

    /** Returns the kind that its relation is recorded under. */
    default NodeKind builds() {
        return script().map(Materialization.Scripted::builds).orElse(kind());
    }

    default Optional<Materialization.Scripted> script() {
        return this instanceof Model model && model.materialization() instanceof Materialization.Scripted script
                ? Optional.of(script)
                : Optional.empty();
    }

    default boolean isEphemeral() {
        return kind() == NodeKind.EPHEMERAL;
    }

    /** Returns its columns as YAML describes them. */
    default List<ColumnDefinition> describedColumns() {
        return (this instanceof Pipe pipe ? pipe.target() : this)
                .info()
                .properties()
                .columns();
    }

    /** Returns where {@code renamed_from} says that the relation was. */
    default Optional<Relation> formerRelation() {
        return info().config()
                .renamedFrom()
                .map(relation()::sibling)
                .filter(former -> !former.equals(relation()) && !isEphemeral());
    }

    /** Returns the text of a node's queries and hooks together, in which to look for what it relies on. */
    static String allSql(List<Query> queries, Storage storage) {
        return Stream.concat(
                        queries.stream().map(Query::text),
                        Stream.of(storage.hooks(), storage.incrementalHooks())
                                .map(hooks -> hooks.sql().text()))
                .collect(joining("\n;\n"));
    }
}
