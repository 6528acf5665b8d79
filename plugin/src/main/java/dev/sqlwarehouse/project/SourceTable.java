package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table that the project reads and does not define by a query. */
public record SourceTable(String source, Relation relation, NodeProperties properties) {
    private static final List<String> SHARED_KEYS = List.of(
            "tags", "meta", "change_tracking", "cursor", "freshness", "loaded_at_field", "event_time", "indexes");

    static List<SourceTable> allOf(Mapping source, Problems problems) {
        // An unknown key leaves the tables declared, or every model that reads them would be blamed too.
        problems.check(() -> source.allowOnly(
                "a source", keys(List.of("name", "description", "database", "schema", "loader", "config", "tables"))));
        List<SourceTable> tables = new ArrayList<>();
        for (Mapping table : source.mappings("tables")) {
            problems.check(() -> table.allowOnly(
                    "a source's table",
                    keys(List.of("name", "description", "identifier", "config", "columns", "data_tests", "tests"))));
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
        return owner.filter(SHARED_KEYS::contains)
                .overriddenBy(owner.mapping("config").allowOnly("a source's config", keys(List.of("enabled"))));
    }

    private static List<String> keys(List<String> own) {
        return Stream.concat(own.stream(), SHARED_KEYS.stream()).toList();
    }
}
