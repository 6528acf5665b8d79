package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;

/** Where a pipe's records come from. */
public sealed interface PipeInput permits FileInput, KafkaInput {
    Location location();

    /** How its values are spelled and, for CSV, laid out. */
    CsvOptions text();
}
