package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.CsvOptions;

/** Says where a pipe's records come from. */
public sealed interface PipeInput permits FileInput, KafkaInput {
    Location location();

    /** Returns how its values are spelled and, for CSV, laid out. */
    CsvOptions text();
}
