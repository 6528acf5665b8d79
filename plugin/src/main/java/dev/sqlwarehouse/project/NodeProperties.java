package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What YAML says about one model, seed, snapshot, test or source table. */
public record NodeProperties(
        Location location,
        String name,
        String description,
        Mapping config,
        List<ColumnDefinition> columns,
        List<Value> tests,
        List<ChartDefinition> charts) {

    static final List<String> KEYS =
            List.of("name", "description", "config", "meta", "tags", "columns", "data_tests", "tests", "charts");

    public static NodeProperties none(String name, Location location) {
        return described(name, location, "");
    }

    /** For a node that has no columns, tests or charts. */
    public static NodeProperties described(String name, Location location, String description) {
        return new NodeProperties(
                location, name, description, Mapping.empty(location), List.of(), List.of(), List.of());
    }

    static NodeProperties of(Mapping node) {
        return new NodeProperties(
                node.location(),
                node.requiredText("name"),
                node.text("description").orElse(""),
                node.filter(Set.of("meta", "tags")::contains).overriddenBy(node.mapping("config")),
                ColumnDefinition.allOf(node),
                testsOf(node),
                ChartDefinition.allOf(node));
    }

    static List<Value> testsOf(Mapping owner) {
        return Stream.concat(owner.list("data_tests").stream(), owner.list("tests").stream())
                .toList();
    }
}
