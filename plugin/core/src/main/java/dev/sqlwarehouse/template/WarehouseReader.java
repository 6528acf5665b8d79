package dev.sqlwarehouse.template;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Represents the warehouse, as far as a template may read it. */
public interface WarehouseReader {
    /** Holds a query's rows. */
    record Result(List<Column> columns, List<Row> rows) {
        public static final Result NONE = new Result(List.of(), List.of());
    }

    List<Column> columns(Sql query);

    /** Runs a query so that it cannot write. Empty in a dry run, if what it reads is not built yet. */
    Optional<Result> rows(Sql query, int most);
}
