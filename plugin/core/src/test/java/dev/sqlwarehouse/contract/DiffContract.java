package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Comparing a sandbox with its base. */
interface DiffContract extends OnEngine {
    private String diff(String config, String before, String after, String flags) {
        model("m", TABLE + " " + config, before);
        succeeds("run");
        model("m", TABLE + " " + config, after);
        succeeds("run" + IN_SANDBOX);
        return succeeds("diff" + flags + IN_SANDBOX);
    }

    @Test
    default void rowsAreMatchedByKeyThroughNullsRepeatsAndChangedColumns() {
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, columns: [{name: id, data_tests: [unique]}, {name: label, renamed_from: name}]}]");
        assertThat(diff(
                        "",
                        "select * from (values (1, 1, 'a', 0), (2, 2, null, 0), (null, null, 'c', 0), (5, 1, 'x', 0), (5, 2, 'x', 0), (5, 2, 'x', 0)) as v(id, price, name, gone)",
                        "select id, cast(price as bigint) as price, label from (values (2, 2, null), (null, 0, 'c'), (4, 4, 'd'), (5, 2, 'x'), (5, 2, 'y'), (5, 1, 'x')) as v(id, price, label)",
                        ""))
                .contains(
                        "1 added, 1 removed, 2 changed",
                        "price differs in 1 row",
                        "label differs in 1 row",
                        "NULL -> 0",
                        "x -> y")
                .contains(
                        "renames the column name to label",
                        "drops the column gone",
                        "with the type bigint in place of integer");
    }

    @Test
    @Variant
    default void floatingPointNoiseIsNoDifferenceButAnythingMoreIs() {
        String rows =
                "select id, sum(cast(x as double precision)) as x, array[id] as list from (values %s) as v(id, x) group by id, x";
        assertThat(diff(
                        "",
                        rows.formatted(
                                "(1, '0.3'), (1, '7'), (2, '1'), (3, 'NaN'), (4, 'Infinity'), (5, '1e-17'), (6, '1e308'), (7, 'Infinity'), (8, '1')"),
                        rows.formatted(
                                "(1, '0.30000000000000004'), (1, '7'), (2, '1.0001'), (3, 'NaN'), (4, 'Infinity'), (5, '0'), (6, '-1e308'), (7, '-Infinity'), (8, 'NaN')"),
                        ""))
                .contains("4 added, 4 removed, 0 changed", "compared whole");
    }

    @Test
    @Variant
    default void usersTextStaysTextInMarkdown() {
        assertThat(diff(
                        "unique_key='id'",
                        "select 1 as id, 'a' as \"v|w\"",
                        "select 1 as id, '`@all` | <b>' || chr(10) || '# x' as \"v|w\"",
                        " -Dformat=markdown"))
                .contains("| row | `id` | `v\\|w` |", "| changed | `1` | `a` -> `` `@all` \\| <b>\\n# x `` |");
        assertThat(succeeds("diff -Dformat=json" + IN_SANDBOX))
                .contains("\"changed_by_column\":{\"v|w\":1}", "\"before\":{\"id\":\"1\",\"v|w\":\"a\"}");
    }
}
