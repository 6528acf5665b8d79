package dev.sqlwarehouse.dbt.describe;

import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.PropertyFile;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes what dbt's manifest lists and the plugin does not build: hooks, analyses, the semantic layer, groups, macros and docs. */
record OtherEntries(ProjectContext project, List<PropertyFile> files, NodeEntries nodes) {
    private static final Mapping NONE = Mapping.empty(Location.NONE);
    private static final Pattern CALL =
            Pattern.compile("\\b(ref|source)\\s*\\(\\s*['\"]([^'\"]+)['\"](?:\\s*,\\s*['\"]([^'\"]+)['\"])?");

    List<Mapping> all() {
        List<Entry> entries = new ArrayList<>();
        // Nothing here is built, so a mistake in one kind must not fail the goal that lists it.
        var passedOver = new Problems();
        for (DbtPackage home : project.packages().all()) {
            passedOver.check(() -> addHooks(home, entries));
            passedOver.check(() ->
                    home.files(DbtPackage.Folder.ANALYSES, ".sql").forEach(file -> entries.add(analysis(home, file))));
            project.macros()
                    .of(home)
                    .forEach(macro -> entries.add(DbtEntries.of(
                                    "macro",
                                    macro.name(),
                                    new DbtEntries.Origin(home, macro.location().path(), List.of()),
                                    NONE,
                                    NONE)
                            .put("macro_sql", macro.definition())));
        }
        passedOver.check(() -> listed("groups")
                .forEach(group -> entries.add(DbtEntries.of(
                        "group",
                        nameOf(group),
                        group.origin(),
                        group.entry(),
                        group.entry().mapping("config")))));
        passedOver.check(() -> listed("semantic_models")
                .forEach(model -> entries.add(dependingOn(
                        semantic("semantic_model", model),
                        namedIn(
                                model.entry().requiredText("model"),
                                model.file().home())))));
        passedOver.check(() -> listed("metrics").forEach(metric -> entries.add(metric(metric))));
        passedOver.check(() -> listed("saved_queries")
                .forEach(query -> entries.add(dependingOn(
                        semantic("saved_query", query),
                        metricsNamed(query.entry().mapping("query_params").texts("metrics"))))));
        return Stream.concat(entries.stream().map(Entry::done), project.docs().entries().stream())
                .filter(entry -> entry.mapping("config").flag("enabled").orElse(true))
                .toList();
    }

    private Stream<PropertyFile.Described> listed(String key) {
        return files.stream().flatMap(file -> file.listed(key));
    }

    private static String nameOf(PropertyFile.Described described) {
        return described.entry().requiredText("name");
    }

    private static String idOf(String type, PropertyFile.Described described) {
        return String.join(".", type, described.file().home().name(), nameOf(described));
    }

    private void addHooks(DbtPackage home, List<Entry> entries) {
        for (String key : List.of("on-run-start", "on-run-end")) {
            List<Value> hooks = home.settings().list(key);
            for (int index = 0; index < hooks.size(); index++) {
                String name = home.name() + "-" + key + "-" + index;
                Entry hook = DbtEntries.of(
                        "operation",
                        name,
                        new DbtEntries.Origin(home, "./" + DbtPackage.DESCRIPTOR, List.of(home.name(), "hooks", name)),
                        NONE,
                        NONE);
                entries.add(unbuilt(hook, name, hooks.get(index).canonical(), home)
                        .put("path", "hooks/" + name + ".sql")
                        .put("tags", List.of(key))
                        .put("index", index));
            }
        }
    }

    private Entry analysis(DbtPackage home, DbtPackage.Entry file) {
        List<String> fqn = Stream.of(List.of(home.name(), "analysis"), file.folders(), List.of(file.name()))
                .flatMap(List::stream)
                .toList();
        Mapping described = listed("analyses")
                .filter(one -> nameOf(one).equals(file.name()))
                .findFirst()
                .map(PropertyFile.Described::entry)
                .orElse(NONE);
        return unbuilt(
                DbtEntries.of(
                        "analysis",
                        file.name(),
                        new DbtEntries.Origin(home, file.path(), fqn),
                        described,
                        described.mapping("config")),
                file.name(),
                file.read().text(),
                home);
    }

    private Entry unbuilt(Entry entry, String name, String code, DbtPackage home) {
        DbtEntries.placed(entry, new Relation(project.target().requiredText("schema"), name), project.dialect())
                .put("relation_name", Optional.empty());
        return dependingOn(DbtEntries.withCode(entry, code), namedIn(code, home));
    }

    private static Entry dependingOn(Entry entry, List<String> parents) {
        return entry.put("depends_on", new Entry().put("macros", List.of()).put("nodes", parents));
    }

    /** The text is not rendered, so only the calls that spell their names out are found. */
    private List<String> namedIn(String text, DbtPackage home) {
        return CALL.matcher(text)
                .results()
                .flatMap(call -> {
                    String name = project.names()
                            .resolve(
                                    project.names()
                                            .versioned(
                                                    Objects.toString(call.group(3), call.group(2)), Optional.empty()),
                                    Optional.ofNullable(call.group(3)).map(last -> call.group(2)),
                                    home,
                                    false);
                    return call.group(1).equals("source")
                            ? Stream.of(
                                    "source." + nodes.manifest().project() + "." + call.group(2) + "." + call.group(3))
                            : project.names().all().stream()
                                    .filter(node ->
                                            project.names().refName(node).equals(name))
                                    .map(node -> node.draft().id());
                })
                .filter(nodes.manifest().nodes()::containsKey)
                .distinct()
                .map(nodes::idOf)
                .toList();
    }

    private static Entry semantic(String type, PropertyFile.Described described) {
        Mapping entry = described.entry();
        return DbtEntries.of(
                type,
                nameOf(described),
                described.origin(nameOf(described)),
                entry,
                entry.filter(Set.of("meta", "group")::contains).overriddenBy(entry.mapping("config")));
    }

    private Entry metric(PropertyFile.Described metric) {
        Mapping written = metric.entry().mapping("type_params");
        Function<String, List<String>> names = key -> written.list(key).stream()
                .map(input -> input instanceof Mapping whole ? whole.requiredText("name") : input.asText(key))
                .toList();
        Entry entry = semantic("metric", metric);
        var parameters = new Entry(DbtYaml.without(entry.done().mapping("type_params"), "cumulative_type_params"))
                .putAll(written.mapping("cumulative_type_params"));
        for (String key : List.of("measure", "numerator", "denominator")) {
            names.apply(key)
                    .forEach(name -> parameters.put(
                            key,
                            new Entry()
                                    .put("name", name)
                                    .put("filter", Optional.empty())
                                    .put("alias", Optional.empty())));
        }
        written.mapping("cumulative_type_params")
                .overriddenBy(written)
                .text("window")
                .map(window -> window.strip().split(" +", 2))
                .filter(words -> words.length == 2)
                .ifPresent(words -> parameters.put(
                        "window",
                        new Entry()
                                .put("count", Value.Scalar.inferred(Location.NONE, words[0]))
                                .put("granularity", words[1].replaceFirst("s$", ""))));
        parameters
                .put(
                        "metrics",
                        Entry.listOf(names.apply("metrics").stream()
                                .map(name -> new Entry().put("name", name).done())
                                .toList()))
                .put("input_measures", Entry.listOf(parameters.done().list("measure")));
        if (metric.entry().get("filter").isPresent()) {
            entry.put(
                    "filter",
                    new Entry()
                            .put(
                                    "where_filters",
                                    Entry.listOf(metric.entry().list("filter").stream()
                                            .map(filter -> new Entry()
                                                    .put("where_sql_template", filter)
                                                    .done())
                                            .toList())));
        }
        Stream<String> measured = listed("semantic_models")
                .filter(model -> model.entry().mappings("measures").stream()
                        .anyMatch(measure -> names.apply("measure").contains(measure.requiredText("name"))))
                .map(model -> idOf("semantic_model", model));
        return dependingOn(
                entry.put("type_params", parameters),
                Stream.concat(
                                measured,
                                metricsNamed(Stream.of("numerator", "denominator", "metrics")
                                                .flatMap(key -> names.apply(key).stream())
                                                .toList())
                                        .stream())
                        .toList());
    }

    private List<String> metricsNamed(List<String> names) {
        return listed("metrics")
                .filter(metric -> names.contains(nameOf(metric)))
                .map(metric -> idOf("metric", metric))
                .toList();
    }
}
