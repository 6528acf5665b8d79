package dev.sqlwarehouse.engine.load;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts many rows straight into a table through the engine's own loader, within the session's transaction. */
public interface BulkLoader {
    /** Holds a column that has one value in all the rows, as {@link TableWriter#load} would take it. */
    record Constant(Column column, @Nullable String text) {}

    /** {@code rows} writes a cell for each of the {@code columns}. */
    void copy(Relation table, List<Column> columns, List<Constant> constants, Consumer<CsvOut> rows);

    /** {@code query} is one that the file gave for these {@code columns}. */
    void copy(Relation table, List<Column> columns, List<Constant> constants, ParquetFile file, String query)
            throws IOException;

    /** Returns whether a load into this table has the effect that an INSERT would have. */
    default boolean actsAsInsertInto(Relation table) {
        return true;
    }

    default void copy(Relation table, List<Column> columns, RowSource rows) {
        copy(
                table,
                columns,
                List.of(),
                out -> rows.forEach(row -> {
                    row.forEach(out::text);
                    out.endRow();
                }));
    }

    static List<Column> all(List<Column> columns, List<Constant> constants) {
        return Stream.concat(columns.stream(), constants.stream().map(Constant::column))
                .toList();
    }
}
