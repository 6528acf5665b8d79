package dev.sqlwarehouse.ingest.records;

import org.jspecify.annotations.Nullable;

/** Takes every record that a reader meets. A position is a line, a row number or an offset. */
public interface RecordSink {
    /** The cells are as a {@code RowSource} gives them, one for each column of the {@link RecordShape}. */
    void accept(long position, @Nullable String[] cells);

    /** Takes a record that cannot be landed, with its text. */
    void reject(long position, String record, BadRecord why);
}
