package dev.sqlwarehouse.ingest;

import org.jspecify.annotations.Nullable;

/** One way to read dates and timestamps. */
sealed interface DateSpelling permits CommonDates, DatePattern {
    /** Returns null if the text is not a real date in this spelling. */
    @Nullable
    Moment parse(String text);
}
