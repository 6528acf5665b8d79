package dev.sqlwarehouse.ingest.values;

import org.jspecify.annotations.Nullable;

/** Represents one way to read dates and timestamps. */
public sealed interface DateSpelling permits CommonDates, DatePattern {
    /** Returns null if the text is not a real date in this spelling. */
    @Nullable
    ParsedTime parse(String text);
}
