package dev.sqlwarehouse.api;

import java.util.stream.Stream;

/** Says how a node ended. The words are dbt's. */
public enum Status {
    SUCCESS("success"),
    PASS("pass"),
    WARN("warn"),
    FAIL("fail"),
    ERROR("error"),
    SKIPPED("skipped");

    private final String word;

    Status(String word) {
        this.word = word;
    }

    public static Status of(String word) {
        return Stream.of(values())
                .filter(status -> status.word.equals(word))
                .findFirst()
                .orElseThrow();
    }

    public String word() {
        return word;
    }

    /** Returns whether the node did its work. */
    public boolean isSuccess() {
        return !isFailure() && this != SKIPPED;
    }

    public boolean isFailure() {
        return this == FAIL || this == ERROR;
    }

    @Override
    public String toString() {
        return word;
    }
}
