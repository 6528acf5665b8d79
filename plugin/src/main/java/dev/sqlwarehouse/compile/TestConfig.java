package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.project.Mapping;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a test's bad rows make it fail or warn. */
public record TestConfig(Severity severity, Threshold errorIf, Threshold warnIf) {
    static final List<String> KEYS = List.of("severity", "where", "error_if", "warn_if", "store_failures");

    /** The worst that a test can end in. */
    public enum Severity {
        ERROR,
        WARN
    }

    /** A condition on the number of bad rows, such as {@code >10}. */
    public record Threshold(String operator, long bound) {
        private static final Pattern WRITTEN = Pattern.compile("\\s*(>=|<=|!=|<>|==?|>|<)\\s*(\\d{1,18})\\s*");

        public boolean holdsFor(long badRows) {
            return switch (operator) {
                case ">" -> badRows > bound;
                case ">=" -> badRows >= bound;
                case "<" -> badRows < bound;
                case "<=" -> badRows <= bound;
                case "=", "==" -> badRows == bound;
                default -> badRows != bound;
            };
        }

        private static Threshold of(Mapping config, String key) {
            Matcher written = WRITTEN.matcher(config.text(key).orElse("!=0"));
            if (!written.matches()) {
                throw config.invalid(key, "compare the number of bad rows, in quotes: \">10\"");
            }
            return new Threshold(written.group(1), Long.parseLong(written.group(2)));
        }
    }

    static TestConfig read(Mapping config) {
        return new TestConfig(
                config.choice("severity", Severity.class).orElse(Severity.ERROR),
                Threshold.of(config, "error_if"),
                Threshold.of(config, "warn_if"));
    }

    public boolean blocks() {
        return severity == Severity.ERROR;
    }
}
