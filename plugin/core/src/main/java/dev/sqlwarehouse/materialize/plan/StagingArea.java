package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Offers all that a planner may do before it publishes: read, and fill scratch tables, which closing drops. */
public interface StagingArea extends AutoCloseable {
    Dialect dialect();

    List<Column> describe(String query);

    /** Runs a query whose result is small. */
    List<Row> query(String sql);

    /** Keeps a query's rows for the planner's own use. */
    Staged stage(String query);

    /** Keeps a query's rows in a table that can take the name of one of the plugin's own. */
    Staged stageBeside(Relation own, String query);

    /** Makes staged rows quick to look up by these columns. */
    default void index(Staged rows, List<Column> columns) {}

    /** Runs work that wants the rows of a few keys from large tables. */
    default <T> T preferringIndexes(Supplier<T> work) {
        return work.get();
    }

    default TableVersion versionOf(Relation table) {
        return TableVersion.UNKNOWN;
    }

    /** The result is empty on other engines, and in a dry run, whose stand-ins have no snapshots. */
    default Optional<IcebergReader> iceberg() {
        return Optional.empty();
    }

    /** Returns whether a table has just so many rows. */
    default boolean hasRows(Relation table, long rows) {
        return count(dialect().name(table)) == rows;
    }

    /** Counts the rows of a table or of a query in parentheses. */
    default long count(String rows) {
        return query("select count(*) from " + rows + " as r").get(0).count(0);
    }

    /** Makes a dry run read a relation as empty, with these columns. A real run reads the relation itself. */
    default void assume(Relation relation, List<Column> columns) {}

    /** Has a dry run bind the statements of some work, and leave them out of those that it lists. */
    default void bindWithoutListing(Runnable work) {}

    /** Returns whether the real table has any row, in a dry run too. */
    default boolean holdsRows(Relation table) {
        return anyRow(dialect().name(table), "true");
    }

    /** Tells the reader of a dry run. */
    default void explain(String note) {}

    /** Keeps a query's rows in a table that can take the target's place. */
    Staged stageReplacement(String query);

    Staged stageReplacement(List<Column> columns, RowSource rows, long rowCount);

    /** Streams any number of rows, which the caller has checked, into a staged table that is empty. A dry run reads none. */
    default Staged fill(Staged empty, List<Column> columns, RowSource rows) {
        return empty;
    }

    /** Runs work whose reads must agree with each other. */
    <T> T atOneInstant(List<Relation> inputs, Supplier<T> work);

    /** Runs statements of the planner's own, whose joins must take linear time whatever the statistics say. */
    default <T> T hashingJoins(Supplier<T> work) {
        return work.get();
    }

    /** Applies a plan to a table that no user reads. A dry run has none to apply it to. */
    default void apply(Plan plan, Relation scratch) {
        throw new UnsupportedOperationException();
    }

    /** Drops staged rows before the staging area closes. */
    default void discard(Staged rows) {}

    /** Returns a name beside the target that nothing uses. */
    Relation spareName();

    /** In a dry run every table reads as empty, though a real run may find rows in it. */
    default boolean isDryRun() {
        return false;
    }

    /** Returns whether a step that would write this many rows can be left out. */
    default boolean isNothing(long rows) {
        return rows == 0 && !isDryRun();
    }

    default boolean anyRow(String from, String condition) {
        return !query("select 1 from " + from + " as t where " + condition + " limit 1")
                .isEmpty();
    }

    @Override
    void close();
}
