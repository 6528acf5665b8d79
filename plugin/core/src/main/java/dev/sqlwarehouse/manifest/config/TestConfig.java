package dev.sqlwarehouse.manifest.config;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * Says when a test's bad rows make it fail or warn. The thresholds judge {@code failCalc} over the first {@code limit} of them,
 * or else their count.
 */
public record TestConfig(
        Severity severity,
        Threshold errorIf,
        Threshold warnIf,
        Optional<Integer> limit,
        Optional<String> failCalc,
        FailureStore store,
        boolean warningFails) {
    /** Says how the bad rows are kept. */
    public enum FailureStore {
        EPHEMERAL,
        TABLE,
        VIEW
    }

    /** Names the worst that a test can end in. */
    public enum Severity {
        ERROR,
        WARN
    }

    /** Holds a condition on the number of bad rows, such as {@code >10}. */
    public record Threshold(String operator, long bound) {

        public boolean holdsFor(BigDecimal failures) {
            int order = failures.compareTo(BigDecimal.valueOf(bound));
            return switch (operator) {
                case ">" -> order > 0;
                case ">=" -> order >= 0;
                case "<" -> order < 0;
                case "<=" -> order <= 0;
                case "=", "==" -> order == 0;
                default -> order != 0;
            };
        }
    }

    public boolean blocks() {
        return severity == Severity.ERROR || warningFails;
    }

    /** Returns whether the limit keeps the count from ever reaching {@code error_if}. */
    public boolean limitHidesErrors() {
        return severity == Severity.ERROR
                && !warningFails
                && failCalc.isEmpty()
                && limit.filter(most -> !errorIf.holdsFor(BigDecimal.valueOf(most))
                                && errorIf.holdsFor(BigDecimal.valueOf(Long.MAX_VALUE)))
                        .isPresent();
    }
}
