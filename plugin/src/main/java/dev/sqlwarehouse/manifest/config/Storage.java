package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Relation;

/**
 * Where a node is kept, and how. A node {@code reachesOutside} if building it changes something beyond this warehouse, so
 * it is not built automatically as a missing ancestor.
 */
public record Storage(Relation relation, boolean reachesOutside, TableOptions options, Accessories accessories) {
    public Storage with(Accessories other) {
        return new Storage(relation, reachesOutside, options, other);
    }
}
