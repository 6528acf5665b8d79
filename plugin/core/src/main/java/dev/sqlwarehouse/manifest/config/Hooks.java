package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds the statements that run before and after a node's write. */
public record Hooks(List<Hook> before, List<Hook> after) {
    public static final Hooks NONE = new Hooks(List.of(), List.of());

    /** Returns the hooks that commit with the rows, or the others. A hook that ends the transaction takes those beyond it out too. */
    public Hooks only(boolean withRows) {
        int firstInside = IntStream.range(0, before.size())
                        .filter(index -> before.get(index).controlsTransactions())
                        .max()
                        .orElse(-1)
                + 1;
        int firstOutside = IntStream.range(0, after.size())
                .filter(index -> after.get(index).controlsTransactions())
                .min()
                .orElse(after.size());
        return new Hooks(
                pick(before, index -> index >= firstInside, withRows),
                pick(after, index -> index < firstOutside, withRows));
    }

    private static List<Hook> pick(List<Hook> hooks, IntPredicate mayBeInside, boolean withRows) {
        return IntStream.range(0, hooks.size())
                .filter(index ->
                        withRows == (mayBeInside.test(index) && hooks.get(index).inTransaction()))
                .mapToObj(hooks::get)
                .toList();
    }

    public boolean changeSession() {
        return all().anyMatch(hook -> hook.effects().changesSession());
    }

    public Stream<Hook> all() {
        return Stream.concat(before.stream(), after.stream());
    }

    public boolean isEmpty() {
        return before.isEmpty() && after.isEmpty();
    }

    public Sql sql() {
        return Sql.join(";", all().map(Hook::sql).toList());
    }
}
