package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Says what a node did. {@code message} explains a failure or a warning; {@code sample} holds some of a test's bad rows, and {@code newestRow} the time of a source's. */
public record Outcome(
        Status status,
        OptionalLong rows,
        String detail,
        String message,
        Optional<Sample> sample,
        Optional<Instant> newestRow) {
    public Outcome(Status status, OptionalLong rows, String detail, String message, Optional<Sample> sample) {
        this(status, rows, detail, message, sample, Optional.empty());
    }

    public Outcome findingNewest(Optional<Instant> row) {
        return new Outcome(status, rows, detail, message, sample, row);
    }
    /** Holds a few rows to look at. */
    public record Sample(List<Column> columns, List<Row> rows) {}

    public static Outcome of(Status status, String detail, String message) {
        return new Outcome(status, OptionalLong.empty(), detail, message, Optional.empty());
    }

    public static Outcome skipped(String why) {
        return of(Status.SKIPPED, why, "");
    }

    static Outcome error(String detail, String message) {
        return of(Status.ERROR, detail, message);
    }

    Outcome noting(String moreDetail, String moreMessage) {
        return new Outcome(status, rows, joined("; ", moreDetail, detail), joined("\n", message, moreMessage), sample);
    }

    Outcome followedBy(String moreDetail) {
        return new Outcome(status, rows, joined("; ", detail, moreDetail), message, sample);
    }

    private static String joined(String separator, String one, String other) {
        return one.isEmpty() || other.isEmpty() ? one + other : one + separator + other;
    }
}
