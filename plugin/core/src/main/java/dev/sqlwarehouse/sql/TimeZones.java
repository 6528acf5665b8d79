package dev.sqlwarehouse.sql;

import dev.sqlwarehouse.diagnostic.Spelling;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/** Knows the time zones that every engine knows, which are those with a region's name. */
public final class TimeZones {
    public static final ZoneId UTC = ZoneId.of("UTC");

    private TimeZones() {}

    /**
     * The result is empty for an unknown name, and for an offset, whose sign PostgreSQL would turn around. All names of UTC
     * give {@link #UTC}.
     */
    public static Optional<ZoneId> named(String name) {
        if (name.equals(UTC.getId())) {
            return Optional.of(UTC);
        }
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .map(zone -> zone.normalized().equals(ZoneOffset.UTC) ? UTC : zone);
    }

    public static String advice(String name) {
        return Spelling.suggest(name, ZoneId.getAvailableZoneIds(), "use a name such as Asia/Shanghai");
    }

    /** Returns the instant whose time in UTC reads as a clock in the zone does at {@code instant}. */
    public static Instant wallClock(Instant instant, ZoneId zone) {
        return LocalDateTime.ofInstant(instant, zone).toInstant(ZoneOffset.UTC);
    }
}
