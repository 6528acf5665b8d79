package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;

/** Represents a piece of a query of which nothing is known, not even what it reads. */
public interface Unreadable {
    /** Returns the first token that made no sense. */
    Token stop();
}
