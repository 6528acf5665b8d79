package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What is applied along with a node's rows: hooks, grants, comments and a contract. A comment under the empty name is the relation's own. */
public record Accessories(
        Hooks hooks,
        Hooks incrementalHooks,
        Map<String, List<String>> grants,
        Map<String, String> comments,
        List<ColumnDefinition> contract,
        boolean contractSetsOrder,
        List<Constraint> constraints) {
    public static final Accessories NONE =
            new Accessories(Hooks.NONE, Hooks.NONE, Map.of(), Map.of(), List.of(), false, List.of());

    /** What the config as written does not show. It is part of stored fingerprints. */
    public Sql signature() {
        List<String> columns = contract.stream()
                .map(column -> column.name() + StoredText.optional(column.dataType()))
                .toList();
        return Sql.concat(
                hooks.sql(),
                Sql.of(StoredText.map(comments) + StoredText.list(columns)),
                Sql.of(constraints.stream()
                        .map(rule -> rule.describe() + rule.name().orElse(""))
                        .collect(Collectors.joining())));
    }

    /** The hooks as {@code is_incremental()} makes them. */
    public Hooks hooks(boolean incremental) {
        return incremental ? incrementalHooks : hooks;
    }

    public Accessories withHooks(Hooks full, Hooks incremental) {
        return new Accessories(full, incremental, grants, comments, contract, contractSetsOrder, constraints);
    }
}
