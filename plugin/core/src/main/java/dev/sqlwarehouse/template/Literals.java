package dev.sqlwarehouse.template;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Writes a template's values as SQL. */
record Literals(Dialect dialect, ZoneId zone) {
    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int MICROSECOND_LENGTH = "2024-01-31 06:00:00.000000".length();

    String of(Call call) {
        return call.arguments()
                .temporal(0)
                .map(time -> time instanceof Instant instant ? SqlText.literal(instant) : "date '" + time + "'")
                .orElseGet(() -> call.lacksAnswers() && call.value(0).asList().isEmpty() ? "null" : of(call.value(0)));
    }

    String of(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return switch (scalar.kind()) {
                case TEXT -> SqlText.literal(scalar.text());
                case DATED -> dated(scalar.text());
                case REAL -> dialect.cast(SqlText.literal(scalar.text()), new SqlType.Floating(Float.SIZE));
                case DOUBLE -> dialect.cast(SqlText.literal(scalar.text()), SqlType.DOUBLE);
                // After a minus sign, a bare negative number would start a comment.
                case NUMBER, BOOLEAN -> scalar.text().startsWith("-") ? "(" + scalar.text() + ")" : scalar.text();
            };
        }
        if (value instanceof Mapping) {
            throw new WarehouseException("literal cannot write a map as SQL", "pass one of its values");
        }
        if (value instanceof Value.Sequence list && list.items().isEmpty()) {
            throw new WarehouseException("literal cannot write an empty list as SQL", "test for it with ?has_content");
        }
        return value instanceof Value.Null
                ? "null"
                : value.asList().stream().map(this::of).collect(joining(", "));
    }

    private String dated(String text) {
        String local = text.replace("+00:00", "");
        // In a session in UTC, an instant needs no offset.
        if (!local.equals(text) && !zone.equals(TimeZones.UTC)) {
            return dialect.instant(LocalDateTime.parse(local.replace(' ', 'T')).toInstant(ZoneOffset.UTC), zone);
        }
        return local.length() > MICROSECOND_LENGTH
                ? dialect.cast(SqlText.literal(local), new SqlType.Timestamp(9, false))
                : (local.length() == DATE_LENGTH ? "date " : "timestamp ") + SqlText.literal(local);
    }
}
