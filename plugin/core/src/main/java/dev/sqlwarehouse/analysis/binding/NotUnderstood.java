package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Sql;

/** Gives up on a block, which then stays opaque. */
final class NotUnderstood extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int offset;
    private final String advice;

    /** {@code what} completes "it has". */
    NotUnderstood(Syntax where, String what) {
        this(where, what, "aggregate in a CTE of its own, and apply this to the result");
    }

    NotUnderstood(Syntax where, String what, String advice) {
        super(what, null, false, false);
        this.advice = advice;
        this.offset = where.span().start();
    }

    Obstacle in(Sql sql) {
        return new Obstacle(sql.originAt(offset), "it has " + getMessage(), advice);
    }
}
