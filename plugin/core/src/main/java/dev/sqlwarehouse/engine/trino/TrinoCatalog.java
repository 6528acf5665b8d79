package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what Trino knows of its own tables and views. */
record TrinoCatalog(Session session) implements CatalogReader {

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        String wanted = schemas.stream()
                .map(schema -> literal(schema.toLowerCase(Locale.ROOT)))
                .collect(joining(", "));
        for (Row row : session.query("""
                select 'schema', schema_name, '' from information_schema.schemata
                union all select table_type, table_schema, table_name from information_schema.tables where table_schema in (%s)""".formatted(wanted))) {
            var relation = new Relation(row.text(1), row.text(2));
            switch (row.text(0)) {
                case "schema" -> listing.schemas().add(relation.schema());

                case "VIEW" -> listing.relations().put(relation, RelationKind.VIEW);
                default -> listing.relations().put(relation, RelationKind.TABLE);
            }
        }
        return listing;
    }

    @Override
    public List<Catalog.View> views() {
        return session.lookUp(
                (row, context) -> new Catalog.View(new Relation(row.getString(1), row.getString(2)), row.getString(3)),
                "select table_schema, table_name, view_definition from information_schema.views");
    }

    @Override
    public TableVersion versionOf(Relation table) {
        // A snapshot is read with the columns that it had, and changing columns makes no new one. So it stands for the
        // table only if it is the latest change of any kind.
        String latestChange =
                "if(count(*) filter (where latest_snapshot_id = current_id) = 1 and max_by(latest_snapshot_id, \"timestamp\") = max(current_id), max(current_id))";
        String rows =
                metadataTable(table, "metadata_log_entries") + " cross join (select snapshot_id as current_id from "
                        + metadataTable(table, "refs") + " where name = 'main')";
        return new TableVersion(
                metadata("select " + latestChange + " from " + rows).stream()
                        .flatMap(row -> Stream.ofNullable(row.cells().get(0)))
                        .findFirst(),
                "",
                "",
                Optional.empty());
    }

    /** Compaction, which Iceberg calls replace, moves rows and changes none. */
    @Override
    public boolean onlyGrew(Relation table, String from, String to) {
        Map<String, Row> snapshots = metadata(
                        "select snapshot_id, parent_id, operation, (select max(latest_schema_id) from %s where latest_snapshot_id = snapshot_id) from %s"
                                .formatted(
                                        metadataTable(table, "metadata_log_entries"),
                                        metadataTable(table, "snapshots")))
                .stream()
                .collect(toMap(row -> row.text(0), row -> row));
        Row first = snapshots.get(from);
        Row step = snapshots.get(to);
        if (first == null
                || step == null
                || first.cells().get(3) == null
                || !first.text(3).equals(step.text(3))) {
            return false;
        }
        while (step != null
                && !step.text(0).equals(from)
                && Set.of("append", "replace").contains(step.text(2))) {
            step = snapshots.get(step.text(1));
        }
        return first.equals(step);
    }

    @Override
    public OptionalLong recordedRows(Relation table) {
        return metadata("select coalesce(sum(if(content = 0, record_count, -record_count)), 0) from "
                        + metadataTable(table, "files"))
                .stream()
                .mapToLong(row -> row.count(0))
                .findFirst();
    }

    private String metadataTable(Relation table, String kind) {
        return session.dialect().name(table.sibling(table.name() + "$" + kind));
    }

    /** The result has no rows for a relation that is no Iceberg table. */
    private List<Row> metadata(String sql) {
        try {
            return session.query(sql);
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            return List.of();
        }
    }
}
