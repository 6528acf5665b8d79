package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.function.UnaryOperator;

/** Compares two sets of rows as multisets. */
public final class RowDifference {
    private RowDifference() {}

    /** Returns the rows of one side that the other lacks, as a nested query. Equal rows are numbered, so that they cancel one for one. */
    public static String surplus(Dialect dialect, String side, String other, List<Column> compared) {
        String hash = dialect.functions().md5(dialect.rowText(compared));
        UnaryOperator<String> numbered = rows ->
                "(select h.*, row_number() over (partition by __hash) as __copy from (select r.*, %s as __hash from %s as r) as h)"
                        .formatted(hash, rows);
        return "(select * from %s as s where not exists (select 1 from %s as t where t.__hash = s.__hash and t.__copy = s.__copy))"
                .formatted(numbered.apply(side), numbered.apply(other));
    }
}
