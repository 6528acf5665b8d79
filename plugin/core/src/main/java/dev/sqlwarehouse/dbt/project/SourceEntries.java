package dev.sqlwarehouse.dbt.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns dbt's sources into the plugin's own, and keeps what dbt's manifest says of each table. */
public final class SourceEntries {
    private static final List<String> CONFIG = List.of(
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
    private static final List<String> OF_DUCKDB = List.of("external_location", "plugin", "formatter");
    private static final List<String> PASSED_OVER =
            List.of("docs", "quoting", "overrides", "loader", "static_analysis", "external");
    private static final Map<String, Pattern> PLACEHOLDERS = Map.of(
            "newstyle",
            Pattern.compile("\\{\\{|}}|\\{(\\w+)}"),
            "oldstyle",
            Pattern.compile("%%|%\\((\\w+)\\)s"),
            "template",
            Pattern.compile("\\$\\$|\\$\\{?(\\w+)}?"));

    private final Descriptions descriptions;
    private final Packages packages;
    private final Dialect dialect;
    private final Notes notes;
    private final Map<String, Mapping> described = new HashMap<>();
    private final Map<String, Problem> unreadable = new HashMap<>();

    public SourceEntries(Descriptions descriptions) {
        this.descriptions = descriptions;
        this.packages = descriptions.packages();
        this.dialect = descriptions.dialect();
        this.notes = descriptions.notes();
    }

    /** A table is known by its source's name and its own, with a dot between them. */
    public Mapping describe(String table) {
        return requireNonNull(described.get(table));
    }

    /** Returns why the node of this id cannot be read, if it is a source that one of dbt-duckdb's plugins fills. */
    public Optional<Problem> whyUnreadable(String id) {
        return id.startsWith("source.") ? Optional.ofNullable(unreadable.get(id.split("\\.", 3)[2])) : Optional.empty();
    }

    /** Returns all sources, each with what a source that {@code overrides} it changes. */
    public List<Mapping> read(List<PropertyFile> files, Problems problems) {
        List<PropertyFile.Described> all =
                files.stream().flatMap(file -> file.listed("sources")).toList();
        List<Mapping> overriding = all.stream()
                .map(PropertyFile.Described::entry)
                .filter(source -> source.get("overrides").isPresent())
                .toList();
        List<Mapping> sources = new ArrayList<>();
        for (PropertyFile.Described written : all) {
            if (written.entry().get("overrides").isEmpty()) {
                problems.check(() -> sources.add(source(
                        overriding.stream()
                                .filter(other -> other.text("overrides")
                                                .equals(Optional.of(
                                                        written.file().home().name()))
                                        && other.text("name")
                                                .equals(written.entry().text("name")))
                                .reduce(written.entry(), SourceEntries::overridden),
                        written)));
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

    private Mapping source(Mapping written, PropertyFile.Described place) {
        Mapping kept = notes.keep(
                written.filter(key -> !CONFIG.contains(key)),
                "a source",
                List.of("name", "description", "database", "schema", "config", "tables"),
                PASSED_OVER);
        String schema = folded(written.text("schema").orElse(written.requiredText("name")), "schema", written, written);
        String database = written.text("database")
                .filter(name -> !name.equalsIgnoreCase(dialect.database()))
                .orElse("");
        return DbtYaml.each(
                DbtYaml.with(DbtYaml.without(kept, "config", database.isEmpty() ? "database" : ""), "schema", schema),
                "tables",
                table -> table(
                        written,
                        table,
                        place,
                        new Relation(
                                database,
                                schema,
                                folded(
                                        table.text("identifier").orElse(table.requiredText("name")),
                                        "identifier",
                                        written,
                                        table))));
    }

    private Mapping table(Mapping source, Mapping table, PropertyFile.Described place, Relation relation) {
        String name = source.requiredText("name");
        String own = table.requiredText("name");
        DbtEntries.Origin origin = place.origin(name, own);
        List<Mapping> layers = List.of(
                origin.home().defaults(origin.fqn(), "sources"),
                configOf(source),
                configOf(table),
                packages.overrides(origin.home(), origin.fqn(), "sources"));
        described.put(
                name + "." + own,
                DbtEntries.of(
                                "source",
                                own,
                                origin,
                                source.filter(Set.of("loader", "quoting")::contains)
                                        .overriddenBy(table),
                                layers.stream().reduce(SourceEntries::layer).orElseThrow())
                        .put(
                                "unique_id",
                                String.join(".", "source", origin.home().name(), name, own))
                        .put("source_name", name)
                        .put("source_description", source.text("description").orElse(""))
                        .put("source_meta", configOf(source).mapping("meta"))
                        .done());
        Mapping config = layers.stream()
                .map(layer -> withQueryAsField(layer, relation))
                .reduce(SourceEntries::layer)
                .orElseThrow();
        Mapping translated =
                notes.keep(config.filter(key -> !OF_DUCKDB.contains(key)), "a source's config", CONFIG, PASSED_OVER);
        Mapping settings = source.mapping("meta")
                .overriddenBy(table.mapping("meta"))
                .overriddenBy(config.mapping("meta"))
                .overriddenBy(config);
        if (dialect.engine().equals("duckdb") && settings.get("plugin").isPresent()) {
            unreadable.put(
                    name + "." + own,
                    new Problem(
                            settings.locationOf("plugin"),
                            "the plugin of the source " + name + "." + own + " is not supported",
                            "load it into a table with a pipe, or read the files in a model"));
        } else if (dialect.engine().equals("duckdb")
                && settings.get("external_location").isPresent()) {
            translated = translated.with("external_location", files(settings, own, relation));
        }
        Mapping kept = notes.keep(
                table.filter(key -> !CONFIG.contains(key)),
                "a source's table",
                List.of("name", "description", "identifier", "config", "columns", "data_tests", "tests"),
                PASSED_OVER);
        return descriptions.tested(
                DbtYaml.with(kept, "identifier", relation.name()).with("config", translated),
                new TestEntries.Owner(
                        place.file(), name + "_" + own, "sources." + name, "source('" + name + "', '" + own + "')"));
    }

    /** Returns what dbt-duckdb puts after FROM for a source with an {@code external_location}. */
    private Value files(Mapping settings, String name, Relation relation) {
        Mapping values = new Entry(settings)
                .put("name", name)
                .put("identifier", relation.name())
                .put("schema", relation.schema())
                .put("database", dialect.database())
                .done();
        Pattern placeholder = PLACEHOLDERS.get(settings.text("formatter").orElse("newstyle"));
        if (placeholder == null) {
            throw settings.invalid("formatter", "use newstyle, oldstyle or template");
        }
        String text = placeholder
                .matcher(settings.requiredText("external_location").strip())
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null
                                ? found.group().substring(1)
                                : values.text(found.group(1))
                                        .orElseThrow(() -> settings.invalid(
                                                "external_location",
                                                "set '" + found.group(1) + "' under the source's meta"))));
        return Value.Scalar.ofText(
                settings.locationOf("external_location"),
                text.contains("(") || text.startsWith("'") ? text : SqlText.literal(text));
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
        return owner.filter(CONFIG::contains).overriddenBy(owner.mapping("config"));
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
}
