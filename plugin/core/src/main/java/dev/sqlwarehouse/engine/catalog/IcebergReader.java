package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.sql.Relation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the metadata of Iceberg tables. Statements are what costs there, so commits and logs are read for many tables in one. */
public interface IcebergReader {
    /** Represents a data file whose rows a snapshot added, removed or marked as deleted. {@code rows} are all that it holds. */
    record FileChange(String snapshot, Kind kind, Optional<String> path, long rows) {
        /** Says what became of the file. */
        public enum Kind {
            ADDED,
            REMOVED,
            /** Some of its rows were deleted. Without a path, they may lie in any file. */
            MARKED
        }
    }

    /** Returns whether this is an Iceberg table, and neither a view nor another connector's. */
    boolean isTable(Relation relation);

    /** Returns each table's {@link IcebergVersion#commit}, and leaves out what has none. */
    Map<Relation, String> commitsOf(List<Relation> tables);

    /** Leaves out what has no snapshot. */
    Map<Relation, IcebergLog> logsOf(List<Relation> tables);

    /** Returns whether a table reads as its latest snapshot does, though its metadata has changed since. */
    boolean readsAs(Relation table, String snapshot);

    /** Lists what these snapshots did. Where {@code onlyAppended}, nothing else has happened to the table since the first. */
    List<FileChange> filesOf(Relation table, List<String> snapshots, boolean onlyAppended);

    /** Returns a digest of the values that some rows have in these columns, whatever their order. */
    String checksum(List<String> columns, String rows);

    /** Returns the condition that a row lies in one of these files. */
    String isInFiles(Collection<String> paths);
}
