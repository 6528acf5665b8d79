package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.sql.Relation;

/** Represents rows in a scratch table. {@code sql} is its name as SQL. */
public record Staged(Relation table, String sql, long rows) {
    public String selectAll() {
        return "select * from " + sql;
    }
}
