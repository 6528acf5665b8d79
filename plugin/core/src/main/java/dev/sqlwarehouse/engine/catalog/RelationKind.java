package dev.sqlwarehouse.engine.catalog;

import java.util.Locale;

/** Says what a name in the catalog stands for. */
public enum RelationKind {
    TABLE,
    VIEW,
    /** The plugin replaces only one that a script of the project has made. */
    MATERIALIZED_VIEW,
    /** Stands for a foreign table or the like, which the plugin never replaces. */
    OTHER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
