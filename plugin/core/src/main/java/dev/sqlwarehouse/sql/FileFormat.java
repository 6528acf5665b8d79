package dev.sqlwarehouse.sql;

import java.util.Optional;
import java.util.stream.Stream;

/** Lists the formats in which rows are written to a file, or read where they lie. */
public enum FileFormat {
    PARQUET("parquet"),
    CSV("csv"),
    JSONL("jsonl|ndjson"),
    JSON("json");

    public static final String ENDINGS = ".parquet, .csv, .jsonl or .json";

    private final String endings;

    FileFormat(String endings) {
        this.endings = endings;
    }

    public static Optional<FileFormat> ofName(String file) {
        return Stream.of(values())
                .filter(format -> file.matches("(?is).*\\.(" + format.endings + ")"))
                .findFirst();
    }
}
