package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Represents a table that the project reads and does not define by a query. */
public record SourceTable(String source, Relation relation, NodeProperties properties) {
    private static final Keys SHARED = Keys.of(
            "",
            Key.TAGS,
            Key.META,
            Key.named(
                    "change_tracking",
                    "change_tracking",
                    "How changes are found; append_only promises that rows are only added"),
            Key.text("cursor", "A column that grows in commit order, for append_only without a pipe"),
            Key.named("freshness", "freshness", "How old the newest row may be"),
            Key.text("loaded_at_field", "The column that freshness reads; a pipe's table needs none"),
            Key.text("external_location", "On DuckDB: Parquet, CSV or JSON files that are read where they lie"),
            Key.text("event_time", "The column by which microbatch models filter it"),
            Key.listing("indexes", "index", "Indexes of a pipe's table"));
    private static final Keys CONFIG = Keys.of("a source's config", Key.ENABLED).and(SHARED.all());
    private static final Key CONFIG_KEY =
            Key.of("config", CONFIG, "enabled, and another place for the keys that tables inherit");
    private static final Keys TABLE = Keys.of(
                    "a source's table",
                    Key.NAME,
                    Key.DESCRIPTION,
                    Key.text("identifier", "Its name in the database, if that differs"),
                    CONFIG_KEY,
                    NodeProperties.COLUMNS,
                    NodeProperties.TESTS,
                    NodeProperties.TESTS.spelt("tests"))
            .and(SHARED.all());
    public static final Keys SOURCE = Keys.of(
                    "a source",
                    Key.NAME,
                    Key.DESCRIPTION,
                    Key.text("database", "Another catalog than the connection's"),
                    Key.text("schema", "Its schema; the source's name by default"),
                    Key.of("loader", Shape.Plain.ANYTHING, "What fills it, for people to read"),
                    CONFIG_KEY,
                    Key.of("tables", Shape.listOf(TABLE), "Its tables"))
            .and(SHARED.all());

    static List<SourceTable> allOf(Mapping source, Problems problems) {
        // An unknown key leaves the tables declared, or every model that reads them would be blamed too.
        problems.check(() -> SOURCE.check(source));
        List<SourceTable> tables = new ArrayList<>();
        for (Mapping table : source.mappings("tables")) {
            problems.check(() -> TABLE.check(table));
            problems.attempt(() -> of(source, table, problems)).ifPresent(tables::add);
        }
        return tables;
    }

    private static SourceTable of(Mapping source, Mapping table, Problems problems) {
        String sourceName = source.requiredText("name");
        NodeProperties own = NodeProperties.of(table, problems);
        Mapping inherited = configOf(source);
        Mapping config = configOf(table);
        var tags = new Value.Sequence(
                table.location(),
                Stream.concat(inherited.list("tags").stream(), config.list("tags").stream())
                        .toList());
        return new SourceTable(
                sourceName,
                new Relation(
                        source.text("database").orElse(""),
                        source.text("schema").orElse(sourceName),
                        table.text("identifier").orElse(own.name())),
                new NodeProperties(
                        own.location(),
                        own.name(),
                        own.description(),
                        inherited.overriddenBy(config).with("tags", tags),
                        own.columns(),
                        own.tests(),
                        List.of(),
                        List.of()));
    }

    // dbt takes these keys beside the name as well as under config.
    private static Mapping configOf(Mapping owner) {
        return owner.filter(SHARED.names()::contains).overriddenBy(CONFIG.check(owner.mapping("config")));
    }
}
