package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.sql.Relation;
import java.util.Map;

/**
 * A way to refresh a query in parts: its rows with one value of {@code column} depend only on the rows of each keyed input
 * that have this value, and on all rows of the other inputs. It is {@code structural} if the query groups or partitions by it.
 */
public record Split(String column, Map<Relation, InputKey> keyed, boolean structural) {
    /** How to compute the key from a row of an input. */
    public record InputKey(String column, Formula formula) {}
}
