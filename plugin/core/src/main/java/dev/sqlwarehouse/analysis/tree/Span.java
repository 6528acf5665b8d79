package dev.sqlwarehouse.analysis.tree;

/** Says where a piece of a query stands in its text. */
public record Span(int start, int end) {
    public String in(String sql) {
        return sql.substring(start, end);
    }
}
