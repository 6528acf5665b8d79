package dev.sqlwarehouse.materialize.mirror;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.database.CopiedColumn;
import dev.sqlwarehouse.ingest.database.LogReader;
import dev.sqlwarehouse.ingest.database.RemoteReader;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages rows from one snapshot of an application's table, by each of the three methods. */
record MirrorFetch(
        StagingArea staging, String mirror, DatabaseInput input, RemoteReader reader, MirrorColumns columns) {
    private static final Column LOGGED = new Column("__wh_logged", SqlType.BOOLEAN);

    /** Holds the rows that may have changed, and the position that they bring the mirror to. */
    record Partial(MirrorRows rows, Optional<String> position) {}

    Staged all(boolean asReplacement) {
        String none = dialect().noRows(columns.columns());
        Staged rows = load(
                asReplacement ? staging.stageReplacement(none) : staging.stage(none), columns.all(), Optional.empty());
        refuseDuplicates(rows);
        return rows;
    }

    MirrorRows whole(Staged all) {
        return new MirrorRows(columns, all.sql(), unlessKept("not " + among(all.sql())), mirror);
    }

    /** The result is empty where the keys show a row that the cursor has missed. */
    Optional<Partial> byCursor(MirrorCursor cursor, String from) {
        Staged rows = load(
                staging.stage(dialect().noRows(columns.columns())), columns.all(), Optional.of(cursor.since(from)));
        refuseDuplicates(rows);
        Optional<String> position = cursor.latestIn(rows, staging).or(() -> Optional.of(from));
        if (input.keepsDeleted()) {
            return Optional.of(new Partial(new MirrorRows(columns, rows.sql(), "false", mirror), position));
        }
        Staged keys =
                load(staging.stage(dialect().noRows(columns.rowKey().columns())), columns.key(), Optional.empty());
        refuseDuplicates(keys);
        boolean missed = staging.hashingJoins(() -> staging.count("(select 1 as n from " + keys.sql()
                        + " as t where not " + among(mirror) + " and not " + among(rows.sql()) + ")"))
                > 0;
        // Without a snapshot, a row may have gone between the two reads.
        return missed
                ? Optional.empty()
                : Optional.of(new Partial(
                        new MirrorRows(
                                columns,
                                "(select * from " + rows.sql() + " as t where " + among(keys.sql()) + ")",
                                "not " + among(keys.sql()),
                                mirror),
                        position));
    }

    /** The result is empty where the log does not tell every row that changed. */
    Optional<Partial> byLog(LogReader log, String from) {
        if (!log.reaches(from)) {
            return Optional.empty();
        }
        List<Column> staged =
                Stream.concat(columns.columns().stream(), Stream.of(LOGGED)).toList();
        List<String> position = new ArrayList<>();
        Staged both = staging.fill(
                staging.stage(dialect().noRows(staged)),
                staged,
                sink -> log.read(
                                from,
                                MirrorColumns.originals(columns.all()),
                                MirrorColumns.originals(columns.key()),
                                marking(sink))
                        .ifPresent(position::add));
        String rows =
                "(select * from (select r.*, row_number() over (partition by %s) as __wh_copy from %s as r where not %s) as r where __wh_copy = 1)"
                        .formatted(dialect().names("", columns.rowKey().columns()), both.sql(), LOGGED.name());
        String gone = "not " + among("(select * from " + both.sql() + " where not " + LOGGED.name() + ")");
        return position.stream()
                .findFirst()
                .map(end -> new Partial(
                        new MirrorRows(
                                columns,
                                rows,
                                unlessKept(gone),
                                staging.stage("select * from " + mirror + " as t where " + among(both.sql()))
                                        .sql()),
                        Optional.of(end)));
    }

    /** Keys and rows share one table, since a session loads one at a time. */
    private LogReader.Sink marking(Consumer<List<@Nullable String>> sink) {
        List<CopiedColumn> all = columns.all();
        return new LogReader.Sink() {
            @Override
            public void key(List<String> values) {
                List<@Nullable String> cells = new ArrayList<>();
                all.forEach(column -> cells.add(
                        columns.key().contains(column)
                                ? column.convert(values.get(columns.key().indexOf(column)))
                                : null));
                cells.add("true");
                sink.accept(cells);
            }

            @Override
            public void row(List<@Nullable String> read) {
                List<@Nullable String> cells = new ArrayList<>(converted(read, all));
                cells.add("false");
                sink.accept(cells);
            }
        };
    }

    private Staged load(Staged empty, List<CopiedColumn> wanted, Optional<RemoteReader.Since> since) {
        int[] key = columns.key().stream().mapToInt(wanted::indexOf).toArray();
        return staging.fill(
                empty,
                MirrorColumns.copies(wanted),
                sink -> reader.read(MirrorColumns.originals(wanted), since, cells -> {
                    for (int index : key) {
                        if (cells.get(index) == null) {
                            throw new WarehouseException(
                                    input.locationOf("key"),
                                    "a row of " + input.tableName() + " has NULL in its key's column "
                                            + wanted.get(index).remote().name() + "; the copy is as it was",
                                    "name a key that is never NULL");
                        }
                    }
                    sink.accept(converted(cells, wanted));
                }));
    }

    private static List<@Nullable String> converted(List<@Nullable String> cells, List<CopiedColumn> wanted) {
        for (int index = 0; index < wanted.size(); index++) {
            cells.set(index, wanted.get(index).convert(cells.get(index)));
        }
        return cells;
    }

    private void refuseDuplicates(Staged rows) {
        if (!columns.provenUnique()) {
            KeyChecks.duplicates(staging, rows.sql(), columns.rowKey().columns())
                    .ifPresent(found -> {
                        throw new WarehouseException(
                                input.locationOf("key"),
                                input.tableName() + " has " + found + "; the copy is as it was",
                                "name a key that is unique");
                    });
        }
    }

    private String unlessKept(String gone) {
        return input.keepsDeleted() ? "false" : gone;
    }

    private String among(String table) {
        return "exists (select 1 from " + table + " as s where " + dialect().sameKey(columns.rowKey(), "s", "t") + ")";
    }

    private Dialect dialect() {
        return staging.dialect();
    }
}
