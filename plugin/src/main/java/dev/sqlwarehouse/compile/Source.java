package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.sql.Relation;

/** A table that the project reads. */
public record Source(NodeInfo info, String sourceName, Relation relation) implements Node {
    @Override
    public String kind() {
        return "source";
    }

    @Override
    public String name() {
        return sourceName + "." + info.name();
    }
}
