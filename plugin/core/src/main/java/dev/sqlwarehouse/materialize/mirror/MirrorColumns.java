package dev.sqlwarehouse.materialize.mirror;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.ingest.database.CopiedColumn;
import dev.sqlwarehouse.ingest.database.RemoteColumn;
import dev.sqlwarehouse.ingest.database.RemoteTable;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds the columns that a mirror copies, and its key among them. It is {@code provenUnique} if the application's database enforces that. */
record MirrorColumns(List<CopiedColumn> all, List<CopiedColumn> key, boolean provenUnique) {
    static MirrorColumns of(RemoteTable table, DatabaseInput input, List<ColumnDefinition> declared, Dialect dialect) {
        var problems = new Problems();
        List<CopiedColumn> all = new ArrayList<>();
        if (declared.isEmpty()) {
            table.columns()
                    .forEach(column -> problems.check(
                            () -> all.add(CopiedColumn.of(column, Optional.empty(), dialect, input.location()))));
        }
        for (ColumnDefinition column : declared) {
            find(table.columns(), RemoteColumn::name, column.name())
                    .ifPresentOrElse(
                            remote -> problems.check(() -> all.add(CopiedColumn.of(
                                    remote,
                                    column.dataType()
                                            .filter(type -> !type.isBlank())
                                            .map(SqlType::parse),
                                    dialect,
                                    column.location()))),
                            () -> problems.add(
                                    column.location(),
                                    input.tableName() + " has no column '" + column.name() + "'; the copy is as it was",
                                    Spelling.nearest(
                                                            column.name(),
                                                            table.columns().stream()
                                                                    .map(RemoteColumn::name)
                                                                    .toList())
                                                    .map(near -> "did you mean '" + near + "'? Otherwise, ")
                                                    .orElse("")
                                            + "remove it here, and the copy drops it too"));
        }
        problems.throwIfAny();
        List<String> names = input.key().isEmpty() ? table.primaryKey() : input.key();
        if (names.isEmpty()) {
            throw new WarehouseException(
                    input.locationOf("table"),
                    input.tableName() + " has no primary key, so its rows cannot be told apart",
                    "name the columns that identify a row, as in key: [id]; or there, run: alter table "
                            + input.tableName() + " add primary key (...)");
        }
        List<CopiedColumn> key = names.stream()
                .map(name -> named(all, name, "key", input))
                .distinct()
                .toList();
        Set<String> remote = key.stream().map(column -> column.remote().name()).collect(toSet());
        return new MirrorColumns(
                all,
                key,
                table.uniqueKeys().stream()
                        .anyMatch(unique ->
                                !unique.isEmpty() && remote.containsAll(unique) && unique.containsAll(remote)));
    }

    static CopiedColumn named(List<CopiedColumn> all, String name, String role, DatabaseInput input) {
        return find(all, column -> column.remote().name(), name)
                .orElseThrow(
                        () -> new WarehouseException(
                                input.locationOf(role),
                                "the " + role + " has the column '" + name
                                        + "', which is not among those that are copied",
                                Spelling.nearest(name, Column.names(copies(all)))
                                        .map(near -> "did you mean '" + near + "'?")
                                        .orElse(
                                                "check its name; where the source's table declares columns, declare this one too")));
    }

    private static <T> Optional<T> find(List<T> columns, Function<T, String> nameOf, String name) {
        return columns.stream()
                .filter(column -> nameOf.apply(column).equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> nameOf.apply(column).equalsIgnoreCase(name))
                        .findFirst());
    }

    static List<Column> copies(List<CopiedColumn> columns) {
        return columns.stream().map(CopiedColumn::column).toList();
    }

    static List<RemoteColumn> originals(List<CopiedColumn> columns) {
        return columns.stream().map(CopiedColumn::remote).toList();
    }

    List<Column> columns() {
        return copies(all);
    }

    RowKey rowKey() {
        return new RowKey(copies(key), Set.of());
    }
}
