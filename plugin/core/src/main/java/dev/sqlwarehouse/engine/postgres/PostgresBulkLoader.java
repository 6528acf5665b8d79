package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams rows into COPY. */
record PostgresBulkLoader(PostgresWriter writer, Session session) implements BulkLoader {
    /** COPY sets off triggers, but not rules. */
    @Override
    public boolean actsAsInsertInto(Relation table) {
        return session.lookUp(
                        "select 1 from pg_rewrite where ev_class = to_regclass(?) and ev_enabled in ('O', 'A') and ev_type = '3'",
                        session.dialect().name(table))
                .isEmpty();
    }

    @Override
    public void copy(Relation table, List<Column> columns, List<Constant> constants, Consumer<CsvOut> rows) {
        writer.copyIn(statement(table, columns, constants), sink -> {
            var out = new CsvOut(texts(constants), sink);
            rows.accept(out);
            out.flush();
        });
    }

    @Override
    public void copy(Relation table, List<Column> columns, List<Constant> constants, ParquetFile file, String query)
            throws IOException {
        try {
            writer.copyIn(statement(table, columns, constants), sink -> {
                try {
                    file.export(query, texts(constants), sink);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private String statement(Relation table, List<Column> columns, List<Constant> constants) {

        Dialect dialect = session.dialect();
        return "copy " + dialect.name(table) + " (" + dialect.names("", BulkLoader.all(columns, constants))
                + ") from stdin with (format csv)";
    }

    private static List<@Nullable String> texts(List<Constant> constants) {
        return constants.stream().<@Nullable String>map(Constant::text).toList();
    }
}
