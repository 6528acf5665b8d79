package dev.sqlwarehouse.materialize.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Holds what a run knows of the Iceberg tables that its dynamic tables read and write. The tables are looked up many at once, and
 * each stays at the version that was first seen, until the run writes to it.
 */
public final class IcebergCache {
    private static final int LOOKED_UP_AT_ONCE = 40;

    private final Map<Relation, Optional<String>> commits = new HashMap<>();
    private final Map<Relation, Optional<IcebergLog>> logs = new HashMap<>();
    private final Map<String, List<Row>> answers = new HashMap<>();
    private final Map<String, List<Column>> columns = new HashMap<>();
    private final Map<String, List<IcebergReader.FileChange>> files = new HashMap<>();
    private final Map<IcebergVersion, Boolean> readAsTheirSnapshots = new HashMap<>();
    private final Map<Relation, Optional<String>> beforeWrites = new HashMap<>();

    /** A hook may have written anywhere. */
    public synchronized void forget() {
        commits.clear();
        logs.clear();
        answers.clear();
        columns.clear();
    }

    /** Returns those of the tables that the run has written, each with the commit that it had before, if it stood. */
    public synchronized Map<Relation, Optional<String>> writtenAmong(Collection<Relation> tables) {
        tables.forEach(this::forget);
        return tables.stream().filter(beforeWrites::containsKey).collect(toMap(table -> table, beforeWrites::get));
    }

    private void forget(Relation table) {
        commits.remove(table);
        logs.remove(table);
    }

    /** The tables that are {@code wantedSoon} are looked up together with the first that is asked for. They must be Iceberg's. */
    public Optional<Reader> reader(StagingArea staging, Supplier<Stream<Relation>> wantedSoon) {
        return staging.iceberg().map(metadata -> new Reader(staging, metadata, wantedSoon));
    }

    /** Fills the cache on one node's session. */
    public final class Reader {
        private final StagingArea staging;
        private final IcebergReader metadata;
        private final Supplier<Stream<Relation>> wantedSoon;

        private Reader(StagingArea staging, IcebergReader metadata, Supplier<Stream<Relation>> wantedSoon) {
            this.staging = staging;
            this.metadata = metadata;
            this.wantedSoon = wantedSoon;
        }

        /** Returns a table's {@link IcebergVersion#commit}. */
        public Optional<String> commitOf(Relation table) {
            synchronized (IcebergCache.this) {
                if (!commits.containsKey(table)) {
                    List<Relation> tables = Stream.concat(
                                    Stream.of(table),
                                    wantedSoon
                                            .get()
                                            .filter(other ->
                                                    !commits.containsKey(other) && !beforeWrites.containsKey(other)))
                            .distinct()
                            .limit(LOOKED_UP_AT_ONCE)
                            .toList();
                    Map<Relation, String> found = metadata.commitsOf(tables);
                    tables.forEach(each -> commits.put(each, Optional.ofNullable(found.get(each))));
                }
                return requireNonNull(commits.get(table));
            }
        }

        /** The result is empty for a relation that is no Iceberg table, which only one that is not known to be {@code aTable} may be. */
        public Optional<IcebergLog> logOf(Relation relation, boolean aTable) {
            synchronized (IcebergCache.this) {
                if (!logs.containsKey(relation)) {
                    List<Relation> table = aTable || isTable(relation) ? List.of(relation) : List.of();
                    Optional<IcebergLog> log =
                            Optional.ofNullable(metadata.logsOf(table).get(relation));
                    logs.put(relation, log);
                    commits.put(relation, log.map(found -> found.version().commit()));
                }
                return requireNonNull(logs.get(relation));
            }
        }

        public boolean isTable(Relation relation) {
            return metadata.isTable(relation);
        }

        /** Returns whether the table's rows are those of its latest snapshot. */
        public boolean readsAsItsSnapshot(Relation table, IcebergLog log) {
            synchronized (IcebergCache.this) {
                return log.endsWithItsSnapshot()
                        || readAsTheirSnapshots.computeIfAbsent(
                                log.version(), version -> metadata.readsAs(table, version.snapshot()));
            }
        }

        /** Returns whether nothing but compaction and its like has happened to a table since that version. */
        public boolean isAsLeft(Relation table, IcebergVersion left) {
            return commitOf(table).equals(Optional.of(left.commit()))
                    || logOf(table, true).filter(log -> log.hasRowsOf(left)).isPresent();
        }

        public boolean isWritten(Relation table) {
            synchronized (IcebergCache.this) {
                return beforeWrites.containsKey(table);
            }
        }

        /** Must be called before each write. Where the table {@code stands}, its next commit is then taken for this run's. */
        public void beforeWriting(Relation table, boolean stands) {
            synchronized (IcebergCache.this) {
                beforeWrites.put(table, stands ? commitOf(table) : Optional.empty());
                forget(table);
            }
        }

        public List<IcebergReader.FileChange> filesOf(Relation table, List<String> snapshots, boolean onlyAppended) {
            synchronized (IcebergCache.this) {
                return files.computeIfAbsent(
                        table + " " + snapshots, unused -> metadata.filesOf(table, snapshots, onlyAppended));
            }
        }

        public String isInFiles(Collection<String> paths) {
            return metadata.isInFiles(paths);
        }

        /** Runs a query whose answer is the same for all nodes. */
        public List<Row> queryOnce(String sql) {
            synchronized (IcebergCache.this) {
                return answers.computeIfAbsent(sql, staging::query);
            }
        }

        /** The table may be given at a snapshot. */
        public List<Column> columnsOf(String table) {
            synchronized (IcebergCache.this) {
                return columns.computeIfAbsent(table, name -> staging.describe("select * from " + name));
            }
        }
    }
}
