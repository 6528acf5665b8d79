package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Sql;

/** Gives up on a block, which then stays opaque. */
final class NotUnderstood extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int offset;

    /** {@code what} completes "it has". */
    NotUnderstood(Syntax where, String what) {
        super(what, null, false, false);
        this.offset = where.span().start();
    }

    Obstacle in(Sql sql) {
        return new Obstacle(
                sql.originAt(offset),
                "it has " + getMessage(),
                "aggregate in a CTE of its own, and apply this to the result");
    }
}
