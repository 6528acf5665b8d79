package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.sql.Relation;
import java.util.IdentityHashMap;
import java.util.List;

/** Decides whether each row of a table goes through a query on its own, meeting no other row of that table. */
final class RowWise {
    private final Relation table;
    private final IdentityHashMap<Shape, Boolean> reads = new IdentityHashMap<>();

    RowWise(Relation table) {
        this.table = table;
    }

    boolean holdsFor(Shape shape) {
        List<Shape> reading = shape.parts().stream().filter(this::readsTable).toList();
        if (reading.isEmpty()) {
            return true;
        }
        if (shape instanceof Shape.Block block) {
            return !block.collapses()
                    && block.obstacle().isEmpty()
                    && reading.size() == 1
                    && block.inputs().stream().anyMatch(input -> !input.optional() && readsTable(input.shape()))
                    && holdsFor(reading.get(0));
        }
        return shape instanceof Shape.Combination union
                && union.keepsAll()
                && reading.stream().allMatch(this::holdsFor);
    }

    private boolean readsTable(Shape shape) {
        Boolean known = reads.get(shape);
        if (known == null) {
            known = shape instanceof Shape.Table own
                    ? own.relation().equals(table)
                    : shape.parts().stream().anyMatch(this::readsTable);
            reads.put(shape, known);
        }
        return known;
    }
}
