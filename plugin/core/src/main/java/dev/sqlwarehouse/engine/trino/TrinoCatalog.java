package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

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
    public Optional<IcebergReader> iceberg() {
        return Optional.of(new MetadataTables(session));
    }

    @Override
    public OptionalLong recordedRows(Relation table) {
        return new MetadataTables(session)
                .logsOf(List.of(table)).values().stream()
                        .mapToLong(log -> log.head().rows())
                        .findFirst();
    }
}
