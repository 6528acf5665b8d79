package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.project.CsvOptions;

/** Says where a pipe gets records that it appends, and whose values it has to read from text. */
public sealed interface RecordInput extends PipeInput permits FileInput, KafkaInput {
    /** Returns how its values are spelled and, for CSV, laid out. */
    CsvOptions text();
}
