package dev.sqlwarehouse.run;

import java.util.Locale;

/** How a node ended. The words are dbt's. */
public enum Status {
    SUCCESS,
    PASS,
    WARN,
    FAIL,
    ERROR,
    SKIPPED;

    public static Status of(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    public boolean isFailure() {
        return this == FAIL || this == ERROR;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
