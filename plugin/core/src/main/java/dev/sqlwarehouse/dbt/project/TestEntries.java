package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.tests.TestDeclaration;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PySequence;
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

    /** Says where a test is declared. {@code subject} stands in its name, and {@code call} is the Jinja that names what it tests. */
    public record Owner(PropertyFile file, String subject, String fileKey, String call) {
        DbtPackage home() {
            return file.home();
        }

        boolean isSource() {
            return call.startsWith("source");
        }
    }

    /** Holds a test with its config as dbt has it. {@code name} is its own here, and {@code particulars} are the fields of its entry that only a generic test has. */
    public record Declared(String name, DbtEntries.Origin origin, Mapping config, Mapping particulars) {
        public DbtPackage home() {
            return origin.home();
        }

        public String uniqueId() {
            return particulars.requiredText("unique_id");
        }

        public Entry describe(Mapping with) {
            Entry entry = DbtEntries.of("test", name, origin, Mapping.empty(Location.NONE), with)
                    .putAll(particulars);
            with.text("alias").ifPresent(alias -> entry.put("alias", alias));
            return entry;
        }
    }

    private final Packages packages;
    private final DbtConfig configs;
    private final Map<String, Declared> byName = new HashMap<>();

    public TestEntries(Packages packages, DbtConfig configs) {
        this.packages = packages;
        this.configs = configs;
    }

    public Optional<Declared> named(String name) {
        return Optional.ofNullable(byName.get(name));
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
        String asked = body.text("name").orElseGet(() -> start + "_" + flattened(arguments));
        String full = asked.replaceAll("[^\\p{L}\\p{N}_-]+", "_");
        String name = full;
        for (int count = 2; byName.containsKey(name); count++) {
            name = full + "_" + count;
        }
        List<String> fqn = owner.file().fqn(asked);
        Mapping config = Stream.of(
                        owner.home().defaults(fqn, "tests", "data_tests"),
                        body.filter(CONFIG::contains).overriddenBy(body.mapping("config")),
                        packages.overrides(owner.home(), fqn, "tests", "data_tests"))
                .reduce(DbtConfig::layer)
                .orElseThrow();
        String alias = name.length() <= LONGEST_ALIAS
                ? name
                : start.substring(0, Math.min(30, start.length())) + "_" + Digests.md5(name);
        Mapping metadata = metadataOf(test, arguments, owner);
        byName.put(
                name,
                new Declared(
                        name,
                        new DbtEntries.Origin(owner.home(), entry.location().path(), fqn),
                        config,
                        new Entry()
                                .put(
                                        "unique_id",
                                        String.join(
                                                ".",
                                                "test",
                                                owner.home().name(),
                                                asked,
                                                Digests.md5(asked
                                                                + asTexts(metadata)
                                                                        .repr())
                                                        .substring(22)))
                                .put("name", asked)
                                .put("alias", alias)
                                .put("path", alias + ".sql")
                                .put("description", body.text("description").orElse(""))
                                .put(
                                        "raw_code",
                                        "{{ " + test.replaceFirst("\\w+$", "test_$0")
                                                + "(**_dbt_generic_test_kwargs) }}")
                                .put("column_name", column)
                                .put("file_key_name", owner.fileKey())
                                .put("test_metadata", metadata)
                                .done()));
        return DbtYaml.with(
                        new Mapping(
                                entry.location(),
                                body.filter("test_name"::equals).entries()),
                        "name",
                        name)
                .with("arguments", arguments)
                .with("config", configs.checked(Section.DATA_TESTS, config));
    }

    private static Mapping metadataOf(String test, Mapping arguments, Owner owner) {
        int dot = test.indexOf('.');
        return new Entry()
                .put("name", test.substring(dot + 1))
                .put("kwargs", new Entry(arguments).put("model", "{{ get_where_subquery(" + owner.call() + ") }}"))
                .put("namespace", dot < 0 ? Optional.empty() : Optional.of(test.substring(0, dot)))
                .done();
    }

    /** Returns the value in the form whose digest dbt puts at the end of a test's id. */
    private static Py asTexts(Value value) {
        if (value instanceof Mapping mapping) {
            var sorted = new PyDict();
            new TreeMap<>(mapping.entries()).forEach((key, field) -> sorted.with(key, asTexts(field.value())));
            return sorted;
        }
        return value instanceof Value.Sequence list
                ? Py.list(list.items().stream().map(TestEntries::asTexts).toList())
                : Py.of(PyValues.of(value).str());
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
