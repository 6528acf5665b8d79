package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.diagnostic.Location;

/** Holds what keeps a part of a query from being refreshed by its changes, and what to write instead. */
public record Obstacle(Location location, String cause, String advice) {
    @Override
    public String toString() {
        return cause + (location.line() > 0 ? " at " + location : "");
    }
}
