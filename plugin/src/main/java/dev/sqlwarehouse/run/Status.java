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

    public boolean isFailure() {
        return this == FAIL || this == ERROR;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
