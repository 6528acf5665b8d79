package dev.sqlwarehouse.change;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says how a sandbox's relation differs from the base's.
 *
 * @param base empty for a node that the base lacks, all of whose rows are added
 * @param key empty where rows are compared whole
 * @param changedByColumn how many of the changed rows differ in each column, where any do
 */
public record TableDiff(
        Buildable node,
        Optional<Relation> base,
        List<ColumnChange> columnChanges,
        List<String> key,
        List<String> compared,
        long added,
        long removed,
        long changed,
        Map<String, Long> changedByColumn,
        List<Sample> samples) {
    /** Represents one row, in the {@code compared} columns. An added one has nothing before, and a removed one nothing after. */
    public record Sample(Optional<Row> before, Optional<Row> after, List<String> changedColumns) {}

    public boolean isEmpty() {
        return added + removed + changed == 0 && columnChanges.isEmpty() && base.isPresent();
    }
}
