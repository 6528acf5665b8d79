package dev.sqlwarehouse.sql;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Turns values into SQL that keeps them what they are. */
public final class SqlText {
    private static final DateTimeFormatter MICROS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private SqlText() {}

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Returns a timestamp without zone, in UTC. */
    public static String literal(Instant instant) {
        return "timestamp '" + timestamp(instant) + "'";
    }

    /** Returns the text of a timestamp without zone, in UTC. */
    public static String timestamp(Instant instant) {
        return MICROS.format(instant);
    }

    /** Returns a user's query in parentheses, on lines of its own because it may end in a comment. */
    public static String nested(String query) {
        return "(\n" + query + "\n)";
    }
}
