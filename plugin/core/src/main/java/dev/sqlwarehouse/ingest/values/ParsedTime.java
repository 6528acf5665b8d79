package dev.sqlwarehouse.ingest.values;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Holds a date or timestamp read from a cell. A zoned one has been moved to UTC. */
public record ParsedTime(LocalDateTime value, Kind kind) {
    /** Says what the cell gave: a date, a time as well, or an offset too. */
    public enum Kind {
        DATE,
        LOCAL,
        ZONED
    }

    /** Returns null outside the years that every engine reads. */
    static @Nullable ParsedTime of(LocalDateTime value, Kind kind) {
        return value.getYear() >= 1 && value.getYear() <= 9999 ? new ParsedTime(value, kind) : null;
    }

    /** Returns the digits after the second, less trailing zeros. */
    public int fractionDigits() {
        int nanos = nanos();
        int digits = nanos == 0 ? 0 : 9;
        for (; digits > 0 && nanos % 10 == 0; nanos /= 10) {
            digits--;
        }
        return digits;
    }

    private int nanos() {
        return value.get(ChronoField.NANO_OF_SECOND);
    }

    boolean isMidnight() {
        return value.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    String dateText() {
        return value.toLocalDate().toString();
    }

    String timestampText(boolean zoned) {
        var text = new StringBuilder(35).append(value.toLocalDate());
        appendTwoDigits(text.append(' '), value.getHour());
        appendTwoDigits(text.append(':'), value.getMinute());
        appendTwoDigits(text.append(':'), value.getSecond());
        if (nanos() > 0) {
            text.append('.').append(Integer.toString(1_000_000_000 + nanos()), 1, 1 + fractionDigits());
        }
        return (zoned ? text.append("+00:00") : text).toString();
    }

    private static void appendTwoDigits(StringBuilder text, int number) {
        text.append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
    }
}
