package dev.sqlwarehouse.materialize.lake;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergLog.Operation;
import dev.sqlwarehouse.engine.catalog.IcebergLog.Snapshot;
import dev.sqlwarehouse.engine.catalog.IcebergReader.FileChange;
import dev.sqlwarehouse.engine.catalog.IcebergReader.FileChange.Kind;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Finds what changed in an Iceberg table between two snapshots. It reads the files that they do not share, as each snapshot sees
 * them, and all of both where those cannot be told.
 */
public record IcebergDelta(IcebergCache.Reader iceberg, Dialect dialect, Node input, IcebergLog log) {
    /** A statement holds 1,000,000 characters. */
    private static final int MOST_CHARACTERS = 600_000;

    /** Holds a delta, and how many rows it reads. */
    private record Part(Delta delta, long rows) {}

    public TableChange since(IcebergVersion from, long rowsThen) {
        if (log.hasRowsOf(from)) {
            return TableChange.NONE;
        }
        Optional<List<Part>> byFiles = log.since(from.snapshot())
                .filter(line -> from.schema().equals(log.version().schema()))
                .flatMap(this::byFiles)
                .filter(parts -> parts.stream()
                                .mapToInt(part -> part.delta().query().length())
                                .sum()
                        <= MOST_CHARACTERS);
        if (byFiles.isEmpty() && !log.snapshots().containsKey(from.snapshot())) {
            return new TableChange.Unknown(RebuildReason.Event.SNAPSHOT_GONE.of(input.name()));
        }
        List<Part> parts = byFiles.orElseGet(() -> List.of(
                new Part(
                        Delta.added(rowsAt(log.version().snapshot())),
                        log.head().rows()),
                new Part(Delta.removed(rowsAt(from.snapshot())), rowsThen)));
        return Delta.union(parts.stream().map(Part::delta).toList())
                .<TableChange>map(delta -> new TableChange.Rows(
                        delta, parts.stream().mapToLong(Part::rows).sum(), !delta.onlyAdds()))
                .orElse(TableChange.NONE);
    }

    /** A compaction renames the files, so the writes before it and those after it are read apart. */
    private Optional<List<Part>> byFiles(List<Snapshot> line) {
        List<FileChange> changes = iceberg.filesOf(
                Planning.relationOf(input),
                line.stream()
                        .filter(step -> step.operation() != Operation.COMPACTION)
                        .map(Snapshot::id)
                        .toList(),
                line.stream().allMatch(step -> step.operation() == Operation.APPEND));
        List<Part> parts = new ArrayList<>();
        for (int start = 0; start < line.size(); start++) {
            List<Snapshot> writes = line.stream()
                    .skip(start)
                    .takeWhile(step -> step.operation() != Operation.COMPACTION)
                    .toList();
            Set<String> ids = writes.stream().map(Snapshot::id).collect(toSet());
            List<FileChange> own = changes.stream()
                    .filter(change -> ids.contains(change.snapshot()))
                    .toList();
            if (!writes.isEmpty()) {
                if (!accountsFor(writes, own)) {
                    return Optional.empty();
                }
                Snapshot last = writes.get(writes.size() - 1);
                part(last.id(), own, Kind.ADDED, Delta::added).ifPresent(parts::add);
                part(writes.get(0).parent().orElseThrow(), own, Kind.REMOVED, Delta::removed)
                        .ifPresent(parts::add);
            }
            start += writes.size();
        }
        return Optional.of(parts);
    }

    /** Equality deletes name no file, and removed rows can be read only while the snapshot before them is kept. */
    private boolean accountsFor(List<Snapshot> writes, List<FileChange> changes) {
        return changes.stream().allMatch(change -> change.path().isPresent())
                && changes.stream()
                                .filter(change -> change.kind() == Kind.ADDED)
                                .mapToLong(FileChange::rows)
                                .sum()
                        == writes.stream().mapToLong(Snapshot::addedRows).sum()
                && (writes.stream().allMatch(step -> step.operation() == Operation.APPEND)
                        || log.snapshots().containsKey(writes.get(0).parent().orElseThrow()));
    }

    /** A file with deleted rows is read on both sides. */
    private Optional<Part> part(String snapshot, List<FileChange> changes, Kind side, Function<String, Delta> signed) {
        Map<String, Long> rows = new TreeMap<>();
        changes.stream()
                .filter(change -> change.kind() == side || change.kind() == Kind.MARKED)
                .forEach(change -> rows.put(change.path().orElseThrow(), change.rows()));
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Part(
                        signed.apply(rowsAt(snapshot) + " where " + iceberg.isInFiles(rows.keySet())),
                        rows.values().stream().mapToLong(Long::longValue).sum()));
    }

    private String rowsAt(String snapshot) {
        return "select * from " + dialect.atSnapshot(Planning.relationOf(input), snapshot);
    }
}
