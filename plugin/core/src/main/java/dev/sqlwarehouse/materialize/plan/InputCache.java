package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Caches what a run has found out about the inputs of its dynamic tables, so that each is queried once and not once a reader. */
public final class InputCache {
    private record Found(
            Map<String, List<Row>> answers, Map<String, List<Column>> columns, Set<Relation> installedLogs) {

        Found() {
            this(new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet());
        }
    }

    private final BooleanSupplier isAlone;
    private volatile Found shared = new Found();
    private final IcebergCache iceberg = new IcebergCache();

    /** {@code isAlone} says whether the run has had the warehouse to itself so far. */
    public InputCache(BooleanSupplier isAlone) {
        this.isAlone = isAlone;
    }

    /** Returns a reader that shares no answers. */
    public static Reader unshared(StagingArea staging) {
        return new Reader(staging, new Found(), () -> true);
    }

    /** Has a log installed, unless that has been done in this run. Each reader still checks that it is whole. */
    public void installOnce(Relation log, Runnable install) {
        Set<Relation> installed = shared.installedLogs();
        if (!installed.contains(log)) {
            install.run();
            installed.add(log);
        }
    }

    /** A hook may have written anywhere. */
    public void forget() {
        shared = new Found();
        iceberg.forget();
    }

    public IcebergCache iceberg() {
        return iceberg;
    }

    /** Must be called before the reader's snapshot is taken, so that it is never told of rows that it cannot see. */
    public Reader reader(StagingArea staging) {
        return new Reader(staging, shared, isAlone);
    }

    /** Gives one dynamic table the cached answers that agree with its own snapshot. */
    public static final class Reader {
        private final StagingArea staging;
        private final Found shared;
        private final Map<String, List<Row>> earlier;
        private final Map<String, List<Row>> own = new HashMap<>();
        private final Map<Relation, TableVersion> ownVersions = new HashMap<>();
        private boolean trustsOthers = true;

        private final BooleanSupplier isAlone;

        private Reader(StagingArea staging, Found shared, BooleanSupplier isAlone) {
            this.isAlone = isAlone;
            this.staging = staging;
            this.shared = shared;
            this.earlier = new HashMap<>(shared.answers());
        }

        /** Is called once the snapshot has been taken. Where only runs can write, answers are not checked again, so they hold only for a run that is alone. */
        public Reader inSnapshot() {
            return staging.dialect().hasOtherWriters() || isAlone.getAsBoolean() ? this : unshared(staging);
        }

        /** An answer holds only for the table {@code storage} that it was given for. */
        public List<Row> query(String sql, String storage) {
            String key = storage + " " + sql;
            List<Row> rows = own.getOrDefault(key, trustsOthers ? earlier.get(key) : null);
            if (rows == null) {
                rows = staging.query(sql);
                own.put(key, rows);
                shared.answers().put(key, rows);
            }
            return rows;
        }

        /** Asks a question whose answer may be older than the reader's snapshot, and is costly enough to be put once a run. */
        public List<Row> queryOnce(String sql, String storage) {
            return Optional.ofNullable(earlier.get(storage + " " + sql)).orElseGet(() -> query(sql, storage));
        }

        public List<Column> columnsOf(String table) {
            Function<String, List<Column>> describe = name -> staging.describe("select * from " + name);
            return staging.dialect().hasOtherWriters()
                    ? describe.apply(table)
                    : shared.columns().computeIfAbsent(table, describe);
        }

        /** From now on, answers are as of this reader's own snapshot. */
        public void distrustOthers() {
            trustsOthers = false;
        }

        /** Returns another reader's answer that is no longer trusted, unless this one has its own. */
        public Optional<List<Row>> distrusted(String sql, String storage) {
            String key = storage + " " + sql;
            return trustsOthers || own.containsKey(key) ? Optional.empty() : Optional.ofNullable(earlier.get(key));
        }

        public TableVersion versionOf(Relation table) {
            return ownVersions.computeIfAbsent(table, staging::versionOf);
        }
    }
}
