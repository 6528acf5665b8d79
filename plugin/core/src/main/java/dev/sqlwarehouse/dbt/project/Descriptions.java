package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns what dbt's YAML says of nodes, unit tests and exposures into the plugin's own keys. */
public record Descriptions(Packages packages, TestEntries tests, Dialect dialect, Notes notes) {
    private static final List<String> OF_NODES = List.of(
            "name", "description", "config", "meta", "tags", "columns", "data_tests", "tests", "charts", "constraints");
    private static final List<String> OF_COLUMNS = List.of(
            "name",
            "description",
            "data_type",
            "quote",
            "tags",
            "meta",
            "config",
            "data_tests",
            "tests",
            "constraints",
            "renamed_from");

    private static final List<String> PASSED_OVER = List.of(
            "access",
            "group",
            "docs",
            "deprecation_date",
            "latest_version",
            "versions",
            "relation",
            "time_spine",
            "semantic_model",
            "agg_time_dimension",
            "derived_semantics",
            "metrics",
            "granularity",
            "entity",
            "dimension",
            "quoting",
            "static_analysis",
            "v",
            "arguments",
            "returns");

    NodeProperties node(PropertyFile.Described described, Section section, Problems problems) {
        Mapping written = described.entry();
        String name = written.requiredText("name");
        Optional<String> version = written.text("v");
        String model = version.isEmpty() ? name : name.substring(0, name.lastIndexOf("_v"));
        Mapping config = written.filter(Set.of("access", "group")::contains).overriddenBy(written.mapping("config"));
        return NodeProperties.of(
                tested(
                        notes.keep(written, "a node's properties", OF_NODES, PASSED_OVER)
                                .with("config", config),
                        new TestEntries.Owner(
                                described.file(),
                                name,
                                section.folder() + "." + model,
                                "ref('" + model
                                        + version.map(number -> "', version='" + number)
                                                .orElse("") + "')")),
                problems);
    }

    /** Warns of a model whose {@code deprecation_date} has passed. */
    public void warnIfDeprecated(Mapping model, Instant now) {
        Stream.concat(Stream.of(model), model.mappings("versions").stream())
                .filter(one -> new Problems()
                        .attempt(() -> one.instant("deprecation_date"))
                        .flatMap(date -> date)
                        .filter(now::isAfter)
                        .isPresent())
                .forEach(one -> notes.warn(
                        WarningRules.Warning.DEPRECATED_MODEL,
                        one.locationOf("deprecation_date"),
                        "the model '" + model.requiredText("name") + "' is past its deprecation_date",
                        "disable it, or remove it"));
    }

    Mapping tested(Mapping node, TestEntries.Owner owner) {
        return withColumnsOnce(DbtYaml.each(
                tests.rewrite(withConstraints(node), Optional.empty(), owner), "columns", written -> {
                    Mapping column = withConstraints(notes.keep(written, "a column", OF_COLUMNS, PASSED_OVER));
                    column = column.with("config", column.mapping("config").filter(Set.of("tags", "meta")::contains));
                    column = column.text("data_type").orElse("").equalsIgnoreCase("string")
                            ? DbtYaml.with(column, "data_type", "varchar")
                            : column;
                    String name = column.requiredText("name");
                    return tests.rewrite(
                            column,
                            Optional.of(column.flag("quote").orElse(false) ? dialect.quote(name) : name),
                            owner);
                }));
    }

    /** As in dbt, the last description of a column holds, and the tests of each one run. */
    private static Mapping withColumnsOnce(Mapping node) {
        Map<String, Mapping> byName = new LinkedHashMap<>();
        node.mappings("columns")
                .forEach(column -> byName.merge(
                        column.requiredText("name"),
                        column,
                        (first, last) -> last.with(
                                "data_tests",
                                DbtYaml.list(
                                        last.location(),
                                        Stream.concat(
                                                        first.list("data_tests").stream(),
                                                        last.list("data_tests").stream())
                                                .toList()))));
        return byName.isEmpty()
                ? node
                : node.with("columns", DbtYaml.list(node.locationOf("columns"), List.copyOf(byName.values())));
    }

    private static Mapping withConstraints(Mapping holder) {
        return DbtYaml.each(
                holder,
                "constraints",
                constraint -> DbtYaml.without(constraint, "warn_unenforced", "warn_unsupported"));
    }

    /** Returns a unit test, with the rows of its fixture files in it. */
    public Mapping unitTest(Mapping written, PropertyFile file) {
        List<String> fqn = file.fqn(written.requiredText("model"), written.requiredText("name"));
        Mapping config = Stream.of(
                        file.home().defaults(fqn, "unit_tests"),
                        written.mapping("config"),
                        packages.overrides(file.home(), fqn, "unit_tests"))
                .reduce(DbtConfig::layer)
                .orElseThrow();
        Mapping test = notes.keep(
                        written,
                        "a unit test",
                        List.of("name", "description", "model", "given", "expect", "overrides", "config"),
                        PASSED_OVER)
                .with("config", config.filter(Set.of("tags", "meta", "enabled")::contains));
        return DbtYaml.each(test, "given", given -> withRows(given, file.home()))
                .with("expect", withRows(test.mapping("expect"), file.home()));
    }

    private static Mapping withRows(Mapping fixture, DbtPackage home) {
        return fixture.text("fixture")
                .map(name -> {
                    String ending = "." + fixture.text("format").orElse("csv");
                    DbtPackage.Entry file = home.files(DbtPackage.Folder.TESTS, ending).stream()
                            .filter(entry -> entry.folders().indexOf("fixtures") == 0
                                    && entry.name().equals(name))
                            .findFirst()
                            .orElseThrow(() -> fixture.invalid("fixture", "add tests/fixtures/" + name + ending));
                    return DbtYaml.with(DbtYaml.without(fixture, "fixture"), "format", ending.substring(1))
                            .with(
                                    "rows",
                                    Value.Scalar.ofText(
                                            Location.of(file.path()),
                                            file.read().text()));
                })
                .orElse(fixture);
    }

    public Mapping exposure(Mapping written) {
        return written.with(
                "depends_on",
                DbtYaml.list(
                        written.locationOf("depends_on"),
                        written.list("depends_on").stream()
                                .filter(parent ->
                                        !parent.asText("depends_on").strip().startsWith("metric"))
                                .toList()));
    }
}
