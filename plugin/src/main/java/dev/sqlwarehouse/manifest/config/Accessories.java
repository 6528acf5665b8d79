package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What is applied along with a node's rows: hooks, grants, comments and a contract. A comment under the empty name is the relation's own. */
public record Accessories(
        List<Hook> before,
        List<Hook> after,
        Map<String, List<String>> grants,
        Map<String, String> comments,
        List<ColumnDefinition> contract) {
    public static final Accessories NONE = new Accessories(List.of(), List.of(), Map.of(), Map.of(), List.of());

    /** What the config as written does not show. It is part of stored fingerprints. */
    public Sql signature() {
        List<String> columns = contract.stream()
                .map(column -> column.name() + StoredText.optional(column.dataType()))
                .toList();
        return Sql.concat(
                Sql.join(
                        ";",
                        Stream.concat(before.stream(), after.stream())
                                .map(Hook::sql)
                                .toList()),
                Sql.of(StoredText.map(comments) + StoredText.list(columns)));
    }
}
