package dev.sqlwarehouse.dbt.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Describes what a project's files say of a thing, with the fields and defaults that dbt's manifest has for its type. */
public final class DbtEntries {
    private static final Mapping DEFAULTS = readDefaults();

    /** dbt repeats these keys of a config beside it. */
    private static final List<String> REPEATED = List.of(
            "tags", "meta", "group", "docs", "access", "contract", "freshness", "loaded_at_field", "loaded_at_query");

    /** Says where a thing is defined. {@code path} starts at the user's project. */
    public record Origin(DbtPackage home, String path, List<String> fqn) {
        String file() {
            return path.substring(path.startsWith(home.prefix()) ? home.prefix().length() : 0);
        }
    }

    private DbtEntries() {}

    private static Mapping readDefaults() {
        try (InputStream text = requireNonNull(DbtEntries.class.getResourceAsStream("defaults.yml"))) {
            return YamlReader.readLikePyYaml(new TextFile("", new String(text.readAllBytes(), StandardCharsets.UTF_8)))
                    .asMapping("defaults");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static Mapping defaultConfig(String type) {
        return DEFAULTS.mapping(type).mapping("config");
    }

    /** Returns the defaults, with whatever is written for their keys. */
    private static Mapping filled(Mapping defaults, Mapping written) {
        var entry = new Entry(defaults);
        defaults.entries()
                .forEach((key, usual) -> written.get(key)
                        .ifPresent(value -> entry.put(
                                key,
                                usual.value() instanceof Mapping inner && value instanceof Mapping given
                                        ? inner.overriddenBy(given)
                                        : value)));
        return entry.done();
    }

    /** Describes a thing by its entry in YAML, which may be empty, and by its whole config. */
    public static Entry of(String type, String name, Origin origin, Mapping described, Mapping config) {
        Mapping defaults = DEFAULTS.mapping(type);
        Mapping whole = configOf(type, config);
        String file = origin.file();
        var entry = new Entry(filled(filled(defaults, described), whole.filter(REPEATED::contains)))
                .put("unique_id", type + "." + origin.home().name() + "." + name)
                .put("name", name)
                .put("resource_type", type)
                .put("package_name", origin.home().name())
                .put("path", type.equals("source") ? file : file.substring(file.indexOf('/') + 1))
                .put("original_file_path", file);
        if (!origin.fqn().isEmpty()) {
            entry.put("fqn", origin.fqn());
        }
        if (defaults.keys().contains("config")) {
            entry.put("config", whole);
        }
        if (defaults.keys().contains("unrendered_config")) {
            entry.put("unrendered_config", whole.filter(config.keys()::contains));
        }
        if (defaults.keys().contains("columns")) {
            entry.put("columns", columnsOf(described));
        }
        if (defaults.keys().contains("constraints")) {
            entry.put("constraints", constraintsOf(described));
        }
        if (defaults.keys().contains("deprecation_date")) {
            new Problems()
                    .attempt(() -> described.instant("deprecation_date"))
                    .flatMap(date -> date)
                    .ifPresent(date ->
                            entry.put("deprecation_date", date.toString().replace("Z", "+00:00")));
        }
        return entry;
    }

    /** An export is left out, since it may hold a login. */
    private static Mapping configOf(String type, Mapping written) {
        Mapping defaults = defaultConfig(type);
        var config = new Entry(DbtYaml.without(written, "pre_hook", "post_hook", "export"))
                .putAll(filled(defaults, written));
        if (defaults.keys().contains("tags")) {
            config.put("tags", written.texts("tags").stream().distinct().toList());
        }
        if (defaults.keys().contains("enabled")) {
            config.put("enabled", !written.text("enabled").orElse("").equalsIgnoreCase("false"));
        }
        if (defaults.keys().contains("pre-hook")) {
            config.put("pre-hook", hooksOf(written, "pre_hook")).put("post-hook", hooksOf(written, "post_hook"));
        }
        return config.done();
    }

    public static Value hooksOf(Mapping config, String key) {
        return Entry.listOf(config.list(key).stream()
                .map(hook -> filled(
                        DEFAULTS.mapping("hook"),
                        hook instanceof Mapping whole
                                ? whole
                                : new Entry().put("sql", hook).done()))
                .toList());
    }

    private static Mapping columnsOf(Mapping described) {
        var columns = new Entry();
        for (Mapping column : described.mappings("columns")) {
            Mapping config = DbtConfig.layer(column.filter(Set.of("tags", "meta")::contains), column.mapping("config"));
            Mapping shared = new Entry()
                    .put("tags", config.texts("tags"))
                    .put("meta", config.mapping("meta"))
                    .done();
            columns.put(
                    column.requiredText("name"),
                    new Entry(filled(DEFAULTS.mapping("column"), column))
                            .put("name", column.requiredText("name"))
                            .putAll(shared)
                            .put("config", shared)
                            .put("constraints", constraintsOf(column)));
        }
        return columns.done();
    }

    private static Value constraintsOf(Mapping holder) {
        return Entry.listOf(holder.mappings("constraints").stream()
                .map(DEFAULTS.mapping("constraint")::overriddenBy)
                .toList());
    }

    public static Entry withCode(Entry entry, String code) {
        return entry.put("raw_code", code.strip())
                .put(
                        "checksum",
                        new Entry()
                                .put("name", "sha256")
                                .put("checksum", Digests.sha256(String.join(" ", StringUtils.split(code)))));
    }

    public static Entry placed(Entry entry, Relation relation, Dialect dialect) {
        String database = relation.catalog().isEmpty() ? dialect.database() : relation.catalog();
        return entry.put("database", database)
                .put("schema", relation.schema())
                .put("alias", relation.name())
                .put(
                        "relation_name",
                        Stream.of(database, relation.schema(), relation.name())
                                .map(dialect::quote)
                                .collect(joining(".")));
    }
}
