package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A column as YAML describes it. */
public record ColumnDefinition(
        Location location,
        String name,
        String description,
        Optional<String> dataType,
        boolean quoted,
        List<String> tags,
        Mapping meta,
        List<Value> tests,
        List<Mapping> constraints) {

    static List<ColumnDefinition> allOf(Mapping owner, Problems problems) {
        Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
        for (Mapping written : owner.mappings("columns")) {
            problems.attempt(() -> of(written, problems)).ifPresent(column -> {
                if (columns.put(column.name, column) != null) {
                    problems.add(column.location, "the column '" + column.name + "' is listed twice", "merge the two");
                }
            });
        }

        return List.copyOf(columns.values());
    }

    private static ColumnDefinition of(Mapping column, Problems problems) {
        problems.check(() -> column.allowOnly(
                "a column",
                "name",
                "description",
                "data_type",
                "quote",
                "tags",
                "meta",
                "config",
                "data_tests",
                "tests",
                "constraints"));
        Mapping all = column.overriddenBy(column.mapping("config").allowOnly("a column's config", "tags", "meta"));
        return new ColumnDefinition(
                column.location(),
                column.requiredText("name"),
                NodeProperties.descriptionOf(column, problems),
                column.text("data_type"),
                column.flag("quote").orElse(false),
                all.texts("tags"),
                all.mapping("meta"),
                NodeProperties.testsOf(column),
                column.mappings("constraints"));
    }
}
