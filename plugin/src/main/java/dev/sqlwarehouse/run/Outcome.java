package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What a node did. {@code message} explains a failure or a warning; {@code sample} holds some of a test's bad rows. */
public record Outcome(Status status, OptionalLong rows, String detail, String message, Optional<Sample> sample) {
    /** A few rows to look at. */
    public record Sample(List<Column> columns, List<Row> rows) {}

    static Outcome skipped(String why) {
        return new Outcome(Status.SKIPPED, OptionalLong.empty(), why, "", Optional.empty());
    }

    static Outcome error(String detail, String message) {
        return new Outcome(Status.ERROR, OptionalLong.empty(), detail, message, Optional.empty());
    }
}
