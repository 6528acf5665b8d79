package dev.sqlwarehouse.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the relations that exist, with their columns, in dbt's schema v1. */
record CatalogJson(Manifest manifest, Session session) {
    void write(Json json) {
        List<Node> built = manifest.all(Buildable.class).stream()
                .filter(node -> !node.isEphemeral() && !(node instanceof Pipe))
                .map(Node.class::cast)
                .toList();
        json.object("nodes", section -> write(section, built))
                .object("sources", section -> write(section, manifest.all(Source.class)))
                .text("errors", null);
    }

    private void write(Json json, List<? extends Node> nodes) {
        Dialect dialect = session.dialect();
        Map<Relation, List<Row>> columns = new HashMap<>();
        nodes.stream()
                .map(Planning::relationOf)
                .filter(relation -> !relation.isFiles())
                .collect(groupingBy(relation -> relation.catalog().isEmpty() ? dialect.database() : relation.catalog()))
                .forEach((catalog, relations) -> columnsIn(catalog, relations)
                        .forEach(row -> columns.computeIfAbsent(
                                        dialect.identity(new Relation(
                                                catalog.equals(dialect.database()) ? "" : catalog,
                                                row.text(0),
                                                row.text(1))),
                                        unused -> new ArrayList<>())
                                .add(row)));
        for (Node node : nodes) {
            Relation relation = Planning.relationOf(node);
            List<Row> found = columns.get(dialect.identity(relation));
            if (found != null) {
                String id = manifest.provenance().idOf(node, manifest);
                json.object(
                        id,
                        entry -> entry.name("unique_id", id)
                                .object(
                                        "metadata",
                                        metadata -> metadata.name(
                                                        "type", found.get(0).text(2))
                                                .name(
                                                        "database",
                                                        relation.catalog().isEmpty()
                                                                ? dialect.database()
                                                                : relation.catalog())
                                                .name("schema", relation.schema())
                                                .name("name", relation.name()))
                                .object(
                                        "columns",
                                        all -> found.forEach(row -> all.object(
                                                row.text(3),
                                                column -> column.name("name", row.text(3))
                                                        .name("type", row.text(4))
                                                        .number("index", row.count(5)))))
                                .object("stats", none -> {}));
            }
        }
    }

    /** A catalog that is not attached has none. */
    private List<Row> columnsIn(String catalog, List<Relation> relations) {
        Dialect dialect = session.dialect();
        String query = """
            select table_schema, table_name, table_type, column_name, data_type, ordinal_position
            from %1$s.columns join %1$s.tables using (table_catalog, table_schema, table_name)
            where lower(table_catalog) = lower(%2$s) and lower(table_schema) in (%3$s) order by ordinal_position""".formatted(
                (dialect.keepsIcebergTables() ? dialect.quote(catalog) + "." : "") + "information_schema",
                SqlText.literal(catalog),
                relations.stream()
                        .map(relation -> SqlText.literal(relation.lowerCase().schema()))
                        .distinct()
                        .collect(joining(", ")));
        return session.bindFailure(query).isPresent() ? List.of() : session.query(query);
    }
}
