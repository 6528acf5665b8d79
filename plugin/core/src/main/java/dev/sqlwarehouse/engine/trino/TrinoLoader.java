package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.engine.load.StagingLocation;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings rows from the JVM into Trino as text: inside statements, or in a Parquet file where they are many and it has a staging location. */
record TrinoLoader(Session session, ConnectionSettings settings) {
    /** This is under the 1,000,000 characters that a statement may have by default. */
    private static final int BATCH_CHARACTERS = 800_000;

    /** Rows travel as one JSON text a statement, which Trino reads many times faster than VALUES. */
    void insert(Relation table, List<Column> columns, RowSource rows) {
        Dialect dialect = session.dialect();
        String values = typed(columns, index -> "cells[" + (index + 1) + "]");
        String fence = table.name().startsWith(Catalog.SCRATCH_PREFIX) ? "" : " where " + Lease.FENCE;
        Consumer<String> insert = json -> session.execute(
                "insert into %s (%s) select %s from unnest(cast(json_parse('[%s]') as array(array(varchar)))) as t(cells)%s"
                        .formatted(dialect.name(table), dialect.names("", columns), values, json, fence));
        var batch = new StringBuilder();
        rows.forEach(row -> {
            String json = row.stream().map(TrinoLoader::json).collect(joining(",", "[", "]"));
            if (!batch.isEmpty() && batch.length() + json.length() > BATCH_CHARACTERS) {
                insert.accept(batch.toString());
                batch.setLength(0);
            }
            batch.append(batch.isEmpty() ? "" : ",").append(json);
        });
        if (!batch.isEmpty()) {
            insert.accept(batch.toString());
        }
    }

    /**
     * Makes the scratch table {@code texts} of the rows, and returns a query that gives them their types. Rows that would fit one
     * statement go to {@code few} instead.
     */
    Optional<String> throughFile(
            StagingLocation location, Relation texts, List<Column> columns, RowSource rows, Consumer<RowSource> few) {
        List<Column> asText = IntStream.range(0, columns.size())
                .mapToObj(index -> new Column("c" + index, SqlType.TEXT))
                .toList();
        List<List<@Nullable String>> first = new ArrayList<>();
        var characters = new AtomicLong();
        try {
            Path file = Files.createTempFile("warehouse-load", ".parquet");
            try {
                ParquetFile.service()
                        .write(
                                file,
                                asText,
                                sink -> rows.forEach(row -> {
                                    if (characters.get() <= BATCH_CHARACTERS) {
                                        first.add(new ArrayList<>(row));
                                        characters.addAndGet(row.stream()
                                                .mapToInt(cell ->
                                                        3 + String.valueOf(cell).length())
                                                .sum());
                                    }
                                    sink.accept(new Row(row));
                                }));
                if (characters.get() <= BATCH_CHARACTERS) {
                    few.accept(first::forEach);
                    return Optional.empty();
                }
                register(location, texts, asText, file);
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException failure) {
            throw new WarehouseException(
                    "cannot write to warehouse.stagingLocation: " + failure.getMessage(),
                    "check its address, and the AWS_* variables");
        }
        return Optional.of("(select " + typed(columns, index -> "c" + index) + " from "
                + session.dialect().name(texts) + ")");
    }

    /** From then on the file is the table's, and goes when that is dropped. */
    private void register(StagingLocation location, Relation texts, List<Column> asText, Path file) throws IOException {
        Dialect dialect = session.dialect();
        session.execute(dialect.createTemporary(texts, dialect.noRows(asText)));
        String name = texts.name().substring(Catalog.SCRATCH_PREFIX.length()) + ".parquet";
        String address = location.put(name, file);
        try {
            session.execute("alter table %s execute add_files(location => %s, format => 'PARQUET')"
                    .formatted(dialect.name(texts), literal(address)));
        } catch (DatabaseException failure) {
            location.remove(name);
            failure.rethrowUnlessRejected();
            throw new WarehouseException(
                    "Trino cannot take a file from warehouse.stagingLocation: " + failure.getMessage(),
                    "set iceberg.add-files-procedure.enabled=true in its catalog, and let that read and delete there; or remove the setting");
        }
    }

    private String typed(List<Column> columns, IntFunction<String> cell) {
        return IntStream.range(0, columns.size())
                .mapToObj(
                        index -> fromText(cell.apply(index), columns.get(index).type()) + " as "
                                + session.dialect().name(columns.get(index)))
                .collect(joining(", "));
    }

    private String fromText(String cell, SqlType type) {
        return type.standardName().equalsIgnoreCase("varbinary")
                ? "if(starts_with(%1$s, '\\x'), from_hex(substr(%1$s, 3)), to_utf8(%1$s))".formatted(cell)
                : session.dialect().cast(cell, type);
    }

    private static String json(@Nullable String cell) {
        return cell == null
                ? "null"
                : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(cell)).replace("'", "''") + '"';
    }
}
