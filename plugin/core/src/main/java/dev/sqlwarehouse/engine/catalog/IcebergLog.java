package dev.sqlwarehouse.engine.catalog;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds the history of an Iceberg table, as far as it has not expired.
 *
 * @param commits the latest, oldest first
 * @param snapshots by id
 */
public record IcebergLog(List<IcebergVersion> commits, Map<String, Snapshot> snapshots) {
    /** Says what a snapshot did to its parent's rows. */
    public enum Operation {
        APPEND,
        /** It moved rows to other files, and changed none. Iceberg calls that replace. */
        COMPACTION,
        /** It may have removed or changed rows. */
        REWRITE
    }

    /** Describes a snapshot. The one that creates or replaces a table has no parent, and {@code rows} may be a little too few. */
    public record Snapshot(
            String id, Optional<String> parent, Operation operation, long rows, long addedRows, Instant committed) {}

    public IcebergVersion version() {
        return commits.get(commits.size() - 1);
    }

    public Snapshot head() {
        return requireNonNull(snapshots.get(version().snapshot()));
    }

    /** Changing columns makes no snapshot, so after any commit without one the table may not read as its snapshot does. */
    public boolean endsWithItsSnapshot() {
        return commits.stream()
                                .filter(commit ->
                                        commit.snapshot().equals(version().snapshot()))
                                .count()
                        == 1
                && (commits.size() > 1 || snapshots.size() == 1);
    }

    /** Returns the snapshots that lead from this one to the head, oldest first. The result is empty if none do, as after a rollback. */
    public Optional<List<Snapshot>> since(String snapshot) {
        List<Snapshot> line = ancestry()
                .takeWhile(step -> !step.id().equals(snapshot))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(line);
        return line.isEmpty() || line.get(0).parent().equals(Optional.of(snapshot))
                ? Optional.of(line)
                : Optional.empty();
    }

    /** Returns whether the table has the rows that it had then. */
    public boolean hasRowsOf(IcebergVersion earlier) {
        return earlier.schema().equals(version().schema())
                && since(earlier.snapshot())
                        .filter(line -> line.stream().noneMatch(IcebergLog::writes))
                        .isPresent();
    }

    /** Returns whether the rows were written at most once after a commit, or without one, only as the table was made. */
    public boolean wasWrittenOnceAfter(Optional<String> commit) {
        if (commit.isEmpty()) {
            return ancestry().filter(IcebergLog::writes).count() == 1;
        }
        List<String> states = commits.stream()
                .dropWhile(each -> !each.commit().equals(commit.get()))
                .map(IcebergVersion::snapshot)
                .toList();
        return !states.isEmpty()
                && IntStream.range(1, states.size())
                                .filter(index -> !states.get(index).equals(states.get(index - 1)))
                                .mapToObj(index -> snapshots.get(states.get(index)))
                                .filter(snapshot -> snapshot == null || writes(snapshot))
                                .count()
                        <= 1;
    }

    /** Returns the last snapshot that wrote rows, unless it has expired. */
    public Optional<Snapshot> lastWrite() {
        return ancestry().filter(IcebergLog::writes).findFirst();
    }

    /** Counts the writes since the table was made or last compacted. */
    public long writesSinceCompaction() {
        return ancestry().takeWhile(IcebergLog::writes).count();
    }

    private Stream<Snapshot> ancestry() {
        return Stream.iterate(
                        Optional.of(head()),
                        Optional::isPresent,
                        step -> step.flatMap(Snapshot::parent).map(snapshots::get))
                .flatMap(Optional::stream);
    }

    private static boolean writes(Snapshot snapshot) {
        return snapshot.operation() != Operation.COMPACTION;
    }
}
