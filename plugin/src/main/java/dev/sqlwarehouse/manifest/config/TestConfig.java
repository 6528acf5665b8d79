package dev.sqlwarehouse.manifest.config;

/** When a test's bad rows make it fail or warn. */
public record TestConfig(Severity severity, Threshold errorIf, Threshold warnIf) {

    /** The worst that a test can end in. */
    public enum Severity {
        ERROR,
        WARN
    }

    /** A condition on the number of bad rows, such as {@code >10}. */
    public record Threshold(String operator, long bound) {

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
    }

    public boolean blocks() {
        return severity == Severity.ERROR;
    }
}
