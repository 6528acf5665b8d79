package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.sql.Relation;

/** Represents rows in a scratch table. {@code sql} is its name as SQL. */
public record Staged(Relation table, String sql, long rows) {
    /** This is the number of rows that nobody has counted. */
    public static final long UNCOUNTED = -1;

    /** Returns rows that stay a query, which each of their readers runs. They have no table. */
    public static Staged inline(String query) {
        return new Staged(new Relation("", ""), "(" + query + ")", UNCOUNTED);
    }

    public String selectAll() {
        return "select * from " + sql;
    }
}
