package dev.sqlwarehouse.analysis.lineage;

import java.util.Comparator;

/** Represents a column, in lower case, of the node with this id. */
public record ColumnId(String node, String column) implements Comparable<ColumnId> {
    private static final Comparator<ColumnId> ORDER =
            Comparator.comparing(ColumnId::node).thenComparing(ColumnId::column);

    @Override
    public int compareTo(ColumnId other) {
        return ORDER.compare(this, other);
    }
}
