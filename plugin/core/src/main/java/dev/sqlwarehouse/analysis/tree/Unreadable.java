package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;

/** A piece of a query of which nothing is known, not even what it reads. */
public interface Unreadable {
    /** The first token that made no sense. */
    Token stop();
}
