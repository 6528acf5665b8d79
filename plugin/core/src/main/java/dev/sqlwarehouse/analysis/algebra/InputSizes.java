package dev.sqlwarehouse.analysis.algebra;

import java.util.Map;
import java.util.Set;

/**
 * Holds what the design of a refresh needs to know of the inputs.
 *
 * @param compared those that give no delta by themselves
 * @param large from how many rows on an input counts as large
 */
public record InputSizes(Map<String, Long> rows, Set<String> compared, long large) {
    /** So many changed rows are never too many to follow. */
    public static final long FEW_CHANGES = 25_000;

    /** Returns the first of the largest, or empty if there is no input. */
    public String largest() {
        return rows.keySet().stream()
                .reduce((one, other) -> rowsOf(other) > rowsOf(one) ? other : one)
                .orElse("");
    }

    public long rowsOf(String input) {
        return rows.getOrDefault(input, 0L);
    }

    /** Returns whether reading it whole, or keeping a copy, costs little beside the query. */
    public boolean isSmall(String input) {
        return rowsOf(input) < large || rowsOf(input) <= rowsOf(largest()) / 8;
    }

    public boolean isLargeAndCompared(String input) {
        return compared.contains(input) && !isSmall(input);
    }

    /** Returns whether reading it whole takes no longer than the statements that would follow its changes. */
    public boolean isTiny(String input) {
        return !isSmall(largest()) && rowsOf(input) <= rowsOf(largest()) / 200;
    }

    /** Returns how many rows of an auxiliary table are read about as soon as one of them. */
    public long few() {
        return large / 20;
    }
}
