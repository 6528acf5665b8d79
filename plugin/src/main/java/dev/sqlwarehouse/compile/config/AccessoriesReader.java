package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a node's hooks, grants, comments and contract. */
public final class AccessoriesReader {

    static final List<String> KEYS = List.of("pre_hook", "post_hook", "grants", "persist_docs", "contract");

    private static final List<String> PRIVILEGES =
            List.of("select", "insert", "update", "delete", "truncate", "references", "trigger");

    private AccessoriesReader() {}

    public static Accessories read(
            Mapping config,
            NodeProperties properties,
            Dialect dialect,
            Hooks hooks,
            Hooks incrementalHooks,
            ConstraintsReader constraints) {
        List<ColumnDefinition> contract = contract(config, properties);
        return new Accessories(
                hooks,
                incrementalHooks,
                grants(config, dialect),
                comments(config, properties),
                contract,
                config.mapping("contract").flag("ordered").orElse(false),
                contract.isEmpty() ? List.of() : constraints.read(properties));
    }

    private static Map<String, List<String>> grants(Mapping config, Dialect dialect) {
        Mapping written = config.mapping("grants");
        written.filter(key -> !key.startsWith("+") || !PRIVILEGES.contains(key.substring(1)))
                .allowOnly("grants", PRIVILEGES);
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
        Mapping persist = config.mapping("persist_docs").allowOnly("persist_docs", "relation", "columns");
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
        if (!config.mapping("contract")
                .allowOnly("a contract", "enforced", "ordered")
                .flag("enforced")
                .orElse(false)) {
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
