package dev.sqlwarehouse.engine.catalog;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Says which of PostgreSQL's transactions had ended when a snapshot was taken: those below {@code next} that were not {@code running}. */
public record TransactionSnapshot(long next, Set<Long> running) {
    /** Puts the snapshots of one server in the order in which they were taken. */
    public static final Comparator<TransactionSnapshot> IN_TIME =
            Comparator.comparingLong(TransactionSnapshot::next).thenComparing(snapshot -> -snapshot.running.size());

    public static TransactionSnapshot parse(String text) {
        List<String> parts = List.of(text.split(":", -1));
        return new TransactionSnapshot(
                Long.parseLong(parts.get(1)),
                Stream.of(parts.get(2).split(",", -1))
                        .filter(id -> !id.isEmpty())
                        .map(Long::valueOf)
                        .collect(toSet()));
    }

    /** The log has only the low half of an id, which wraps around. */
    public boolean sees(int transaction) {
        int distance = transaction - (int) next;
        return distance < 0 && !running.contains(next + distance);
    }
}
