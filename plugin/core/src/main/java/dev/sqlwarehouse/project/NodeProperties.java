package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Holds what YAML says about one model, seed, snapshot, test or source table. */
public record NodeProperties(
        Location location,
        String name,
        String description,
        Mapping config,
        List<ColumnDefinition> columns,
        List<Value> tests,
        List<ChartDefinition> charts,
        List<Mapping> constraints) {

    static final Key COLUMNS = Key.listing("columns", "column", "Its columns' descriptions, types and tests");
    static final Key TESTS = Key.listing("data_tests", "test", "Generic tests, by name or with arguments");
    private static final Map<Section, Keys> KEYS = new ConcurrentHashMap<>();

    public static Keys keys(Section section) {
        return KEYS.computeIfAbsent(
                section,
                unused -> Keys.of(
                        "a " + section.noun() + "'s properties",
                        Key.text("name", "Its file's name, without the ending").required(),
                        Key.DESCRIPTION,
                        Key.named(
                                "config",
                                section.noun() + "_config",
                                "Beats the folder's defaults; the file's own config beats this"),
                        Key.META,
                        Key.TAGS,
                        COLUMNS,
                        TESTS,
                        TESTS.spelt("tests"),
                        Key.listing("charts", "chart", "Charts of its rows, for the site"),
                        Key.listing(
                                "constraints",
                                "constraint",
                                "Constraints of several columns, under an enforced contract")));
    }

    public static NodeProperties none(String name, Location location) {
        return described(name, location, "");
    }

    /** Returns the properties of a node that has no columns, tests or charts. */
    public static NodeProperties described(String name, Location location, String description) {
        return new NodeProperties(
                location, name, description, Mapping.empty(location), List.of(), List.of(), List.of(), List.of());
    }

    /** A mistake in one part goes to {@code problems}, so that it hides none in another. */
    public static NodeProperties of(Mapping node, Problems problems) {
        return new NodeProperties(
                node.location(),
                node.requiredText("name"),
                descriptionOf(node, problems),
                node.filter(Set.of("meta", "tags")::contains).overriddenBy(node.mapping("config")),
                ColumnDefinition.allOf(node, problems),
                testsOf(node),
                problems.attempt(() -> ChartDefinition.allOf(node)).orElse(List.of()),
                node.mappings("constraints"));
    }

    static List<Value> testsOf(Mapping owner) {
        return Stream.concat(owner.list("data_tests").stream(), owner.list("tests").stream())
                .toList();
    }

    static String descriptionOf(Mapping owner, Problems problems) {
        String description = owner.text("description").orElse("");
        if (description.matches("(?s).*\\{\\{-?\\s*doc\\s*\\(.*")) {
            problems.warn(new Problem(
                            owner.locationOf("description"),
                            "{{ doc(...) }} is Jinja, and is shown as it is written",
                            "put the text itself here; a YAML anchor can share it")
                    .toString());
        }
        return description;
    }

    /** Returns its own constraints and those of its columns. */
    public Stream<Mapping> allConstraints() {
        return Stream.concat(constraints.stream(), columns.stream().flatMap(column -> column.constraints().stream()));
    }
}
