package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The statements that run before and after a node's write. */
public record Hooks(List<Hook> before, List<Hook> after) {
    public static final Hooks NONE = new Hooks(List.of(), List.of());

    public Hooks only(Predicate<Hook> wanted) {
        return new Hooks(
                before.stream().filter(wanted).toList(),
                after.stream().filter(wanted).toList());
    }

    public boolean isEmpty() {
        return before.isEmpty() && after.isEmpty();
    }

    public Sql sql() {
        return Sql.join(
                ";",
                Stream.concat(before.stream(), after.stream()).map(Hook::sql).toList());
    }
}
