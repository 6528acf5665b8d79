package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Set;

/** Reads what DuckDB knows of its own tables and views. */
record DuckDbCatalog(Session session) implements CatalogReader {

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        for (Row row : session.lookUp("""
                select kind, schema_name, name, index_name, sql from (
                  select database_name, 'schema' as kind, schema_name, '' as name, '' as index_name, '' as sql from duckdb_schemas()
                  union all select database_name, 'table', schema_name, table_name, '', '' from duckdb_tables()
                  union all select database_name, 'view', schema_name, view_name, '', sql from duckdb_views() where not internal
                  union all select database_name, 'index', schema_name, table_name, index_name, sql from duckdb_indexes())
                where database_name = current_database()""")) {
            var relation = new Relation(row.text(1), row.text(2));
            switch (row.text(0)) {
                case "schema" -> listing.schemas().add(relation.lowerCase().schema());
                case "table" -> listing.relations().put(relation.lowerCase(), RelationKind.TABLE);
                case "index" -> listing.indexes().add(new Catalog.Index(relation, row.text(3), row.text(4)));
                default -> {
                    listing.relations().put(relation.lowerCase(), RelationKind.VIEW);
                    listing.views().add(new Catalog.View(relation, row.text(4)));
                }
            }
        }
        return listing;
    }

    @Override
    public List<Catalog.View> views() {
        return list(Set.of()).views();
    }

    @Override
    public Set<Attachment> attachments(Relation relation) {
        return Set.copyOf(session.lookUp(
                (row, context) -> Attachment.Kind.INDEX.named(row.getString(1)),
                "select index_name from duckdb_indexes() where database_name = current_database() and lower(schema_name) = lower(?) and lower(table_name) = lower(?)",
                relation.schema(),
                relation.name()));
    }
}
