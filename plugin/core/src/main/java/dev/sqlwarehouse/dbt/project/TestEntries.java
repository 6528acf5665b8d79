package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.tests.TestDeclaration;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Rewrites the generic tests in YAML into one shape, under dbt's names and with the config that the projects give them. */
public final class TestEntries {
    private static final Set<String> CONFIG = Set.of(
            "severity",
            "tags",
            "enabled",
            "where",
            "limit",
            "warn_if",
            "error_if",
            "fail_calc",
            "store_failures",
            "store_failures_as",
            "meta",
            "database",
            "schema",
            "alias");
    private static final Set<String> OWN = Set.of("test_name", "name", "description", "config", "arguments");
    private static final int LONGEST_ALIAS = 63;

    /** Says where a test is declared. {@code subject} is the model's name, or the source's and its table's. */
    public record Owner(DbtPackage home, List<String> folders, String subject, boolean isSource) {}

    /** Holds a test with its config as dbt has it, and the short name under which it keeps failures. */
    public record Declared(DbtPackage home, List<String> fqn, String alias, Mapping config) {}

    private final Packages packages;
    private final DbtConfig configs;
    private final Map<String, Declared> byName = new HashMap<>();
    private final Map<Location, List<Declared>> byLocation = new HashMap<>();

    public TestEntries(Packages packages, DbtConfig configs) {
        this.packages = packages;
        this.configs = configs;
    }

    public Optional<Declared> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Returns the tests that are declared on a line. */
    public List<Declared> at(Location location) {
        return byLocation.getOrDefault(location, List.of());
    }

    /** Returns the node or its column, with its tests rewritten. */
    Mapping rewrite(Mapping holder, Optional<String> column, Owner owner) {
        List<Mapping> tests = Stream.concat(holder.list("data_tests").stream(), holder.list("tests").stream())
                .map(entry -> test(entry, column, owner))
                .toList();
        return tests.isEmpty()
                ? holder
                : DbtYaml.without(holder, "tests").with("data_tests", DbtYaml.list(holder.location(), tests));
    }

    private Mapping test(Value entry, Optional<String> column, Owner owner) {
        Mapping body = TestDeclaration.bodyOf(entry);
        String test = body.requiredText("test_name");
        Mapping given =
                body.filter(key -> !OWN.contains(key) && !CONFIG.contains(key)).overriddenBy(body.mapping("arguments"));
        Mapping arguments =
                column.map(name -> DbtYaml.with(given, "column_name", name)).orElse(given);
        String start = test.substring(0, test.indexOf('.') + 1).replace('.', '_') + (owner.isSource() ? "source_" : "")
                + test.substring(test.indexOf('.') + 1) + "_" + owner.subject();
        String full = body.text("name")
                .orElseGet(() -> start + "_" + flattened(arguments))
                .replaceAll("[^\\p{L}\\p{N}_-]+", "_");
        String name = full;
        for (int count = 2; byName.containsKey(name); count++) {
            name = full + "_" + count;
        }
        List<String> fqn = Stream.of(List.of(owner.home().name()), owner.folders(), List.of(name))
                .flatMap(List::stream)
                .toList();
        Mapping config = Stream.of(
                        owner.home().defaults(fqn, "tests", "data_tests"),
                        body.filter(CONFIG::contains).overriddenBy(body.mapping("config")),
                        packages.overrides(owner.home(), fqn, "tests", "data_tests"))
                .reduce(DbtConfig::layer)
                .orElseThrow();
        var declared = new Declared(
                owner.home(),
                fqn,
                name.length() <= LONGEST_ALIAS
                        ? name
                        : start.substring(0, Math.min(30, start.length())) + "_" + Digests.md5(name),
                config);
        byName.put(name, declared);
        byLocation
                .computeIfAbsent(entry.location(), unused -> new ArrayList<>())
                .add(declared);
        return DbtYaml.with(
                        new Mapping(
                                entry.location(),
                                body.filter("test_name"::equals).entries()),
                        "name",
                        name)
                .with("arguments", arguments)
                .with("config", configs.translate(Section.DATA_TESTS, config));
    }

    private static String flattened(Mapping arguments) {
        return new TreeMap<>(arguments.entries())
                .values().stream()
                        .map(argument -> PyValues.of(argument.value()))
                        .flatMap(value -> value instanceof PyDict dict
                                ? dict.entries().values().stream()
                                : value instanceof PySequence list ? list.items().stream() : Stream.of(value))
                        .map(part -> part.str().replaceAll("\\W+", "_"))
                        .collect(joining("__"));
    }
}
