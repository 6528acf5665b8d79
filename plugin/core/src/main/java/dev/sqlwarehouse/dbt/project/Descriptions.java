package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Turns what dbt's YAML says of nodes and sources into the plugin's own keys. It fills {@code unreadableSources}. */
public record Descriptions(
        Packages packages, TestEntries tests, Dialect dialect, Notes notes, Map<String, Problem> unreadableSources) {
    private static final List<String> IN_PLACE_OF_A_TABLE = List.of("external_location", "plugin");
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
    private static final List<String> SOURCE_CONFIG = List.of(
            "enabled",
            "tags",
            "meta",
            "change_tracking",
            "cursor",
            "freshness",
            "loaded_at_field",
            "loaded_at_query",
            "event_time",
            "indexes");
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
            "overrides",
            "loader",
            "static_analysis");

    public NodeProperties node(Mapping written, PropertyFile file, Problems problems) {
        Mapping config = written.filter(Set.of("access", "group")::contains).overriddenBy(written.mapping("config"));
        return NodeProperties.of(
                tested(
                        notes.keep(written, "a node's properties", OF_NODES, PASSED_OVER)
                                .with("config", config),
                        new TestEntries.Owner(file.home(), file.folders(), written.requiredText("name"), false)),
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

    private Mapping tested(Mapping node, TestEntries.Owner owner) {
        return DbtYaml.each(tests.rewrite(withConstraints(node), Optional.empty(), owner), "columns", written -> {
            Mapping column = withConstraints(notes.keep(written, "a column", OF_COLUMNS, PASSED_OVER));
            column = column.with("config", column.mapping("config").filter(Set.of("tags", "meta")::contains));
            column = column.text("data_type").orElse("").equalsIgnoreCase("string")
                    ? DbtYaml.with(column, "data_type", "varchar")
                    : column;
            String name = column.requiredText("name");
            return tests.rewrite(
                    column, Optional.of(column.flag("quote").orElse(false) ? dialect.quote(name) : name), owner);
        });
    }

    private static Mapping withConstraints(Mapping holder) {
        return DbtYaml.each(
                holder,
                "constraints",
                constraint -> DbtYaml.without(constraint, "warn_unenforced", "warn_unsupported"));
    }

    /** Returns all sources, each with what a source that {@code overrides} it changes. */
    public List<Mapping> sources(List<PropertyFile> files, Problems problems) {
        List<Mapping> overriding = files.stream()
                .flatMap(file -> file.document().mappings("sources").stream())
                .filter(source -> source.get("overrides").isPresent())
                .toList();
        List<Mapping> sources = new ArrayList<>();
        for (PropertyFile file : files) {
            for (Mapping written : file.document().mappings("sources")) {
                if (written.get("overrides").isEmpty()) {
                    problems.check(() -> sources.add(source(
                            overriding.stream()
                                    .filter(other -> other.text("overrides")
                                                    .equals(Optional.of(
                                                            file.home().name()))
                                            && other.text("name").equals(written.text("name")))
                                    .reduce(written, Descriptions::overridden),
                            file)));
                }
            }
        }
        return sources;
    }

    private static Mapping overridden(Mapping source, Mapping other) {
        return DbtYaml.each(
                source.overriddenBy(DbtYaml.without(other, "tables")),
                "tables",
                table -> other.mappings("tables").stream()
                        .filter(same -> same.text("name").equals(table.text("name")))
                        .reduce(table, Mapping::overriddenBy));
    }

    private Mapping source(Mapping written, PropertyFile file) {
        String name = written.requiredText("name");
        Mapping source = notes.keep(
                DbtYaml.without(written, SOURCE_CONFIG.toArray(String[]::new)),
                "a source",
                List.of("name", "description", "database", "schema", "config", "tables"),
                PASSED_OVER);
        source = DbtYaml.with(
                DbtYaml.without(source, "config"),
                "schema",
                folded(written.text("schema").orElse(name), "schema", written, written));
        source = written.text("database")
                        .filter(database -> !database.isEmpty() && !database.equalsIgnoreCase(dialect.database()))
                        .isPresent()
                ? source
                : DbtYaml.without(source, "database");
        String database = source.text("database").orElse("");
        String schema = source.requiredText("schema");
        return DbtYaml.each(source, "tables", table -> {
            String own = table.requiredText("name");
            String identifier = folded(table.text("identifier").orElse(own), "identifier", written, table);
            List<String> fqn = file.fqn(name, own);
            Mapping config = Stream.of(
                            file.home().defaults(fqn, "sources"),
                            configOf(written),
                            configOf(table),
                            packages.overrides(file.home(), fqn, "sources"))
                    .map(layer -> withQueryAsField(layer, new Relation(database, schema, identifier)))
                    .reduce(Descriptions::layer)
                    .orElseThrow();
            if (dialect.engine().equals("duckdb")) {
                noteIfNoTable(
                        name + "." + own,
                        List.of(config, config.mapping("meta"), table.mapping("meta"), written.mapping("meta")));
            }
            Mapping kept = notes.keep(
                    DbtYaml.without(table, SOURCE_CONFIG.toArray(String[]::new)),
                    "a source's table",
                    List.of("name", "description", "identifier", "config", "columns", "data_tests", "tests"),
                    PASSED_OVER);
            return tested(
                    DbtYaml.with(kept, "identifier", identifier)
                            .with(
                                    "config",
                                    notes.keep(
                                            config.filter(key -> !IN_PLACE_OF_A_TABLE.contains(key)),
                                            "a source's config",
                                            SOURCE_CONFIG,
                                            PASSED_OVER)),
                    new TestEntries.Owner(file.home(), file.folders(), name + "_" + own, true));
        });
    }

    /** dbt-duckdb reads files or a plugin for such a source, so a table of its name would give other rows. */
    private void noteIfNoTable(String source, List<Mapping> places) {
        for (Mapping place : places) {
            IN_PLACE_OF_A_TABLE.stream()
                    .filter(key -> place.get(key).isPresent())
                    .forEach(key -> unreadableSources.putIfAbsent(
                            source,
                            new Problem(
                                    place.locationOf(key),
                                    "the " + key + " of the source " + source + " is not supported",
                                    "load it into a table with a pipe, or read the files in a model")));
        }
    }

    private Mapping withQueryAsField(Mapping config, Relation table) {
        Mapping rest = DbtYaml.without(config, "loaded_at_query");
        return config.text("loaded_at_query")
                .map(query -> DbtYaml.with(
                        rest,
                        "loaded_at_field",
                        SqlText.nested(query.replaceAll(
                                "\\{\\{-?\\s*this\\s*-?}}", Matcher.quoteReplacement(dialect.name(table))))))
                .orElse(rest);
    }

    private static Mapping configOf(Mapping owner) {
        return owner.filter(SOURCE_CONFIG::contains).overriddenBy(owner.mapping("config"));
    }

    // A table may change one of its source's two limits, and null takes a limit away.
    private static Mapping layer(Mapping farther, Mapping nearer) {
        Mapping config = DbtConfig.layer(farther, nearer);
        Mapping limits = farther.mapping("freshness").overriddenBy(nearer.mapping("freshness"));
        return config.get("freshness").isEmpty()
                ? config
                : config.with(
                        "freshness",
                        limits.filter(key -> key.equals("filter")
                                || limits.mapping(key).get("count").isPresent()));
    }

    /** A source's name is quoted unless it says otherwise, and an engine folds what is not. */
    private String folded(String name, String part, Mapping source, Mapping table) {
        boolean quoted = table.mapping("quoting")
                .flag(part)
                .or(() -> source.mapping("quoting").flag(part))
                .orElse(packages.quotes(part));
        return quoted || dialect.engine().equals("duckdb")
                ? name
                : name.matches("\".*\"") ? name.substring(1, name.length() - 1) : name.toLowerCase(Locale.ROOT);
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
