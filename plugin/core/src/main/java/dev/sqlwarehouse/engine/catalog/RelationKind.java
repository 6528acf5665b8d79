package dev.sqlwarehouse.engine.catalog;

import java.util.Locale;

/** Says what a name in the catalog stands for. */
public enum RelationKind {
    TABLE,
    VIEW,
    /** Stands for a materialized view, a foreign table or the like, which the plugin never replaces. */
    OTHER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
