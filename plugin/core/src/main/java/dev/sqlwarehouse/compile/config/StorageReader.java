package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a node's hooks, grants, comments and contract. */
public final class StorageReader {

    public static final Keys HOOK = Keys.of(
            "a hook",
            Key.text("sql", "The statements").required(),
            Key.flag("transaction", "false runs it outside the node's transaction"),
            Key.flag("in_sandbox", "false leaves it out in a sandbox"));
    private static final Keys GRANTS = Keys.of("grants")
            .and(Stream.of("select", "insert", "update", "delete", "truncate", "references", "trigger")
                    .map(privilege -> Key.texts(privilege, "The roles that have it; with a + before it, further ones"))
                    .toList());
    private static final Keys PERSIST_DOCS = Keys.of(
            "persist_docs",
            Key.flag("relation", "The node's own description"),
            Key.flag("columns", "Those of its columns"));
    private static final Keys CONTRACT = Keys.of(
            "a contract",
            Key.flag("enforced", "Holds the query to the declared columns, types and constraints"),
            Key.flag("ordered", "Holds it to the columns' order too"));
    static final List<Key> KEYS = List.of(
            Key.listing("pre_hook", "hook", "Statements to run before it is built"),
            Key.listing("post_hook", "hook", "Statements to run after it is built"),
            Key.of(
                    "grants",
                    GRANTS.and(GRANTS.all().stream()
                            .map(key -> key.spelt("+" + key.name()))
                            .toList()),
                    "Roles by privilege"),
            Key.of("persist_docs", PERSIST_DOCS, "Writes descriptions to the database as comments"),
            Key.of("export", ExportReader.KEYS, "Writes its published rows to a file"),
            Key.of("contract", CONTRACT, "What the node promises its readers"));

    private StorageReader() {}

    public static Storage read(
            Storage place,
            Mapping config,
            NodeProperties properties,
            Dialect dialect,
            Hooks hooks,
            Hooks incrementalHooks,
            ConstraintsReader constraints) {
        List<ColumnDefinition> contract = contract(config, properties);
        return new Storage(
                place.relation(),
                place.reachesOutside(),
                place.options(),
                hooks,
                incrementalHooks,
                grants(config, dialect),
                comments(config, properties),
                new Storage.Contract(
                        contract,
                        config.mapping("contract").flag("ordered").orElse(false),
                        contract.isEmpty() ? List.of() : constraints.read(properties)));
    }

    private static Map<String, List<String>> grants(Mapping config, Dialect dialect) {
        Mapping written = config.mapping("grants");
        GRANTS.check(
                written.filter(key -> !key.startsWith("+") || !GRANTS.names().contains(key.substring(1))));
        Map<String, List<String>> grants = new TreeMap<>();
        written.keys().stream()
                .map(key -> key.replace("+", ""))
                .forEach(privilege -> grants.put(
                        privilege,
                        Stream.concat(written.texts(privilege).stream(), written.texts("+" + privilege).stream())
                                .map(role -> role.equalsIgnoreCase("public") ? "public" : role)
                                .distinct()
                                .toList()));
        if (!grants.isEmpty() && dialect.grantSupport() == Dialect.GrantSupport.REFUSED) {
            throw new WarehouseException(
                    config.locationOf("grants"),
                    "this engine's catalog keeps no grants",
                    "grant through the server's access control, or in a post_hook where that takes GRANT");
        }
        return grants;
    }

    private static Map<String, String> comments(Mapping config, NodeProperties properties) {
        Mapping persist = PERSIST_DOCS.check(config.mapping("persist_docs"));
        Map<String, String> comments = new TreeMap<>();
        if (persist.flag("relation").orElse(false)) {
            comments.put("", config.text("description").orElse(properties.description()));
        }
        if (persist.flag("columns").orElse(false)) {
            properties.columns().forEach(column -> comments.put(column.name(), column.description()));
        }
        return comments;
    }

    private static List<ColumnDefinition> contract(Mapping config, NodeProperties properties) {
        if (!CONTRACT.check(config.mapping("contract")).flag("enforced").orElse(false)) {
            return List.of();
        }
        var problems = new Problems();
        if (properties.columns().isEmpty()) {
            problems.add(
                    config.locationOf("contract"),
                    "the contract has no columns",
                    "list each with its data_type in the model's YAML");
        }
        properties.columns().stream()
                .filter(column -> column.dataType().isEmpty())
                .forEach(column -> problems.add(
                        column.location(), "under a contract, '" + column.name() + "' needs a data_type", "add it"));
        problems.throwIfAny();
        return properties.columns();
    }
}
