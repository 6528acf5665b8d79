package dev.sqlwarehouse.compile;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How a model's query is kept. */
public sealed interface Materialization {
    /** As a view. */
    record View() implements Materialization {}

    /** As a table, rebuilt on every run. */
    record Table() implements Materialization {}

    /** Nowhere: it becomes a CTE of the queries that read it. */
    record Ephemeral() implements Materialization {}

    /** As a table to which each run adds a batch. {@code fullRefresh}, where set, beats the flag. */
    record Incremental(
            Strategy strategy,
            UniqueKey key,
            OnSchemaChange onSchemaChange,
            List<String> updateColumns,
            List<String> excludeColumns,
            Optional<Boolean> fullRefresh)
            implements Materialization {}

    /** How a batch joins the table. */
    enum Strategy {
        MERGE,
        APPEND,
        DELETE_INSERT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '+');
        }
    }

    /** What to do when a batch has other columns than the table. */
    enum OnSchemaChange {
        FAIL,
        APPEND_NEW_COLUMNS,
        SYNC_ALL_COLUMNS,
        IGNORE
    }
}
