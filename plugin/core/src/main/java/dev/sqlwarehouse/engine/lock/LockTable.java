package dev.sqlwarehouse.engine.lock;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Lists what each run holds, as one value that an engine without locks of its own can replace atomically.
 *
 * @param arrivals how many runs have come since the table was made
 */
public record LockTable(long arrivals, List<Hold> holds) {
    public static final LockTable EMPTY = new LockTable(0, List.of());
    private static final String MARK = "runs ";

    /** Holds one claim of a run, which is to the whole warehouse where it has no {@code keys}. */
    public record Hold(String run, String holder, Optional<LockKeys> keys, Instant expiry) {
        private boolean clashesWith(Hold other) {
            return !run.equals(other.run)
                    && (keys.isEmpty() || other.keys.isEmpty() || keys.get().clashesWith(other.keys.get()));
        }

        private String encode() {
            return String.join(
                    "\t",
                    run,
                    holder.replaceAll("\\s", " "),
                    expiry.toString(),
                    keys.map(some -> String.join(",", some.exclusive()) + "\t" + String.join(",", some.shared()))
                            .orElse("all"));
        }

        private static Hold decode(String line) {
            List<String> fields = List.of(line.split("\t", -1));
            return new Hold(
                    fields.get(0),
                    fields.get(1),
                    fields.size() > 4
                            ? Optional.of(new LockKeys(keysIn(fields.get(3)), keysIn(fields.get(4))))
                            : Optional.empty(),
                    Instant.parse(fields.get(2)));
        }

        private static Set<String> keysIn(String field) {
            return field.isEmpty() ? Set.of() : Set.of(field.split(",", -1));
        }
    }

    /** A text of another form is the token of a released plugin's run, which holds everything. */
    public static LockTable decode(String text, String holder, Instant expiry) {
        List<String> lines = text.lines().toList();
        return text.startsWith(MARK)
                ? new LockTable(
                        Long.parseLong(lines.get(0).substring(MARK.length())),
                        lines.stream().skip(1).map(Hold::decode).toList())
                : new LockTable(1, List.of(new Hold(text, holder, Optional.empty(), expiry)));
    }

    public String encode() {
        return holds.stream().map(hold -> "\n" + hold.encode()).collect(joining("", MARK + arrivals, ""));
    }

    Optional<Hold> inTheWayOf(Hold wanted) {
        return holds.stream().filter(wanted::clashesWith).findFirst();
    }

    public boolean has(String run) {
        return holds.stream().anyMatch(hold -> hold.run.equals(run));
    }

    public boolean hasOnly(String run) {
        return holds.stream().allMatch(hold -> hold.run.equals(run));
    }

    LockTable with(Hold hold) {
        return new LockTable(
                arrivals + (has(hold.run) ? 0 : 1),
                Stream.concat(holds.stream(), Stream.of(hold)).toList());
    }

    public LockTable without(Predicate<Hold> gone) {
        return new LockTable(arrivals, holds.stream().filter(gone.negate()).toList());
    }

    /** Two of a run's threads may share the same keys, so only one such hold goes. */
    LockTable withoutOne(String run, LockKeys keys) {
        List<Hold> left = new ArrayList<>(holds);
        holds.stream()
                .filter(hold -> hold.run.equals(run) && hold.keys.equals(Optional.of(keys)))
                .findFirst()
                .ifPresent(left::remove);
        return new LockTable(arrivals, left);
    }

    public LockTable map(UnaryOperator<Hold> change) {
        return new LockTable(arrivals, holds.stream().map(change).toList());
    }
}
