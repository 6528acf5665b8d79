package dev.sqlwarehouse.template;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Represents the warehouse, as far as a template may read it. */
public interface WarehouseReader {
    /** Holds a query's rows, or the number that a statement has written. */
    record Result(List<Column> columns, List<Row> rows, OptionalLong written) {
        public Result(List<Column> columns, List<Row> rows) {
            this(columns, rows, OptionalLong.empty());
        }

        public static final Result NONE = new Result(List.of(), List.of());
    }

    List<Column> columns(Sql query);

    /** Runs a query so that it cannot write. Empty in a dry run, if what it reads is not built yet. */
    Optional<Result> rows(Sql query, int most);

    /** Returns the ids of the nodes that the goal works on. */
    default Set<String> selected() {
        return Set.of();
    }
}
