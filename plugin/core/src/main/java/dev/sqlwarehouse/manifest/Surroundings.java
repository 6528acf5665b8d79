package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.TimeZones;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds what decides a node's rows, though its own SQL and config do not show it.
 *
 * @param zone the time zone of its session
 * @param zoneIsSet whether {@code warehouse.timeZone} gave that, and not a default
 * @param startStatements the digests of the statements of {@code on-run-start} that it relies on
 * @param macros a digest of what its template can reach by a computed name; else empty
 */
public record Surroundings(ZoneId zone, boolean zoneIsSet, List<String> startStatements, String macros) {
    public static final Surroundings NONE = new Surroundings(TimeZones.UTC, false, List.of(), "");

    // These keys of described() are stored, and a plan shows them beside the config.
    public static final String TIME_ZONE = "warehouse.timeZone";
    public static final String START_STATEMENTS = "on-run-start";
    private static final String MACROS = "macros by computed name";
    public static final List<String> KEYS = List.of(TIME_ZONE, START_STATEMENTS, MACROS);

    /** Returns each part that is not the default, under its key. */
    public Map<String, String> described() {
        Map<String, String> parts = new TreeMap<>(Map.of(
                TIME_ZONE,
                zone.equals(TimeZones.UTC) ? "" : zone.getId(),
                START_STATEMENTS,
                String.join(" ", startStatements),
                MACROS,
                macros));
        parts.values().removeIf(String::isEmpty);
        return parts;
    }

    /** Returns whether a build that recorded no surroundings may be taken to have had these. No such build knew the setting. */
    public boolean mayBeAssumed() {
        return !zoneIsSet || zone.equals(TimeZones.UTC);
    }
}
